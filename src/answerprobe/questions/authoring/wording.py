"""What `questionset check` and `questionset list` print."""

from collections.abc import Iterator, Sequence

from answerprobe.questions.authoring.draft import Draft, read_draft
from answerprobe.questions.authoring.hints import language_name
from answerprobe.questions.authoring.samples import Sample, standing_by
from answerprobe.questions.plan import shipped
from answerprobe.questions.plan.questionsets import Provenance
from answerprobe.questions.scoring.standing import STANDARD
from answerprobe.terminal import counted, one_line


def check_lines(draft: Draft, hints: Sequence[str], samples: Sequence[Sample]) -> Iterator[str]:
    yield f"{draft.path}: {_size(draft)}"
    yield from _credits(draft)
    if draft.references:
        yield f"  {counted(len(draft.facts), 'fact')} in {' and '.join(map(str, draft.references))}"
    if draft.notes:
        yield f"  columns taken as your own notes: {one_line(', '.join(draft.notes), 200)}"
    yield ""
    yield from (f"Warning: {hint}" for hint in hints)
    missed = [sample for sample in samples if sample.result != sample.expected]
    for sample in missed:
        yield f"Sample: {sample.place}: expected {sample.expected}, and got {sample.result}"
        yield f'  "{one_line(sample.text, 200)}"'
        for claim in sample.assessment.claims:
            yield f'  read "{one_line(claim.quote, 60)}" as {claim.verdict}: {claim.reason}'
        if not sample.assessment.claims:
            yield "  the rules found no claim in it"
    if draft.language_file and any(not sample.assessment.claims for sample in missed):
        yield (
            "If a currency, weekday or unit went unread, add that form of the word to the language "
            "file, under `currencies`, `days` or `units`."
        )
    if hints or missed:
        yield ""
    scored = f"{len(samples) - len(missed)} of {counted(len(samples), 'sample answer')}"
    yield f"No mistakes, {counted(len(hints), 'warning')}. " + (
        f"{scored} scored as expected."
        if samples
        else "Add a sample_correct answer to see whether the rules can read your language."
    )
    if draft.language_file:
        name, standing = language_name(draft.questionset.language), standing_by(draft, samples)
        if short := standing.shortfalls():
            columns = ", ".join(f"sample_{kind}" for kind in short)
            yield f"Reports will not trust the rules in {name} yet: {STANDARD}. Short: {columns}."
        else:
            yield f"Reports will trust the rules in {name}, and say that {standing.in_words()}."
    yield "No check can tell whether the questions sound native; only a native reader can."


def shipped_lines() -> Iterator[str]:
    for name in shipped.files_in("questionsets"):
        draft = read_draft(name)
        yield f"{name}: {_size(draft)}"
        yield from _credits(draft)
        if draft.references:
            names = (f'"{shipped.PREFIX}{file.stem}"' for file in draft.references)
            yield f"  references = [{', '.join(names)}]"


def _size(draft: Draft) -> str:
    tag = draft.questionset.language
    return f"{counted(len(draft.questions), 'question')} in {language_name(tag)} ({tag})"


def _credits(draft: Draft) -> Iterator[str]:
    yield f"  written by {'; '.join(map(_credit, draft.questionset.written))}"
    yield f"  checked by {'; '.join(map(_credit, draft.questionset.checked))}"


def _credit(credit: Provenance) -> str:
    native = {True: ", native", False: ", not native", None: ""}[credit.native]
    return f"{one_line(credit.name, 100)}, a {credit.by}{native}" if credit.name else credit.by
