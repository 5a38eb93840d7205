"""The first screen: who is more accurate, how sure that is, and who checked the verdicts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from answerprobe.questions.findings.agreement import Agreement
from answerprobe.questions.findings.figures import TITLES, Corrected
from answerprobe.questions.findings.model import AssistantFindings, StudyFindings
from answerprobe.questions.findings.names import language_name
from answerprobe.questions.report.links import link
from answerprobe.questions.report.sections import (
    amendments,
    changes,
    corrected,
    pilots,
    reviews,
    rounds,
    scoring,
    sources,
)
from answerprobe.questions.report.sections.standings import Standings
from answerprobe.questions.report.wording import (
    EXCLUSIONS,
    LEADING,
    few,
    labels_of,
    line_of,
)
from answerprobe.rendering.document import (
    Block,
    Bullets,
    Line,
    Paragraph,
    Plot,
    Plots,
    Section,
    Segment,
)
from answerprobe.rendering.wording import counts_text, joined
from answerprobe.terminal import counted

_CAPTIONS = {
    "asked": "Of all facts that were asked for, with the 95% interval.",
    "accuracy": (
        "Of the facts that it got right or wrong, with the 95% interval. Rightly saying “not "
        "published” is correct. Invented values are left out, and counted apart."
    ),
    "invented": "Of those on a fact that is not published, with the 95% interval.",
}
_MOST_REVIEWERS = 3
_UNCHECKED = "so the intervals do not allow for mistakes in them"


def sections(findings: StudyFindings) -> Iterator[Section]:
    labels = labels_of(findings)
    leading = _leading_plots(findings) if findings.subjects else sources.leading_plots(findings)
    changed = findings.author_changes.assistants if findings.author_changes else ()
    withdrawn = {each.id: each.withdrawn for each in changed}
    left_out = Plot(
        "Left out",
        "Planned answers that were excluded, not run or not scored, and so are in no rate.",
        [
            _left_out(labels[each.id], each, withdrawn.get(each.id, 0))
            for each in findings.assistants.values()
        ],
    )
    blocks: list[Block] = [Paragraph(" ".join(_scope(findings))), *_answers(findings)]
    if changed:
        blocks.append(Paragraph(" ".join(changes.in_brief(findings)), "What was changed?"))
    if findings.rounds:
        blocks.append(Paragraph(" ".join(rounds.in_brief(findings)), "What about other rounds?"))
    blocks += [Plots([*corrected.plots(findings), *leading, left_out]), *corrected.tables(findings)]
    blocks += changes.tables(findings) if changed else ()
    yield Section("Summary", [*blocks, *rounds.blocks(findings)])
    if findings.notes:
        yield Section("Notes", [Bullets(findings.notes)])


def _scope(findings: StudyFindings) -> Iterator[str]:
    questions = counted(sum(each.questions for each in findings.questionsets), "question")
    about = f" about {counted(findings.subjects, 'subject')}" if findings.subjects else ""
    tags = list(dict.fromkeys(each.language for each in findings.questionsets))
    languages = f"{len(tags):,} languages" if len(tags) > 1 else language_name(tags[0])
    times = {1: "once", 2: "twice"}.get(findings.repeats, f"{findings.repeats:,} times")
    if findings.pilot and findings.repeats > 1:
        times = f"up to {times}"
    yield (
        f"This study puts {questions}{about} in {languages} to "
        f"{counted(len(findings.assistants), 'assistant')}, {times} each."
    )
    yield from pilots.in_brief(findings)
    told = findings.author_changes.amendments if findings.author_changes else 0
    if len(findings.amendments) > told:
        yield amendments.in_brief(findings)


def _answers(findings: StudyFindings) -> Iterator[Paragraph]:
    """Answer what a reader asks first."""
    if is_rated := any(each.asked.total for each in findings.assistants.values()):
        standings = Standings(findings)
        who, sure = list(standings.who()), list(standings.how_sure())
        if findings.pilot:
            who.insert(0, "This is only a pilot, so what follows is no result.")
    else:
        who, sure = [_why_no_rate(findings)], []
        if not findings.subjects:
            sure.append("Each rate stands with its 95% interval, and no assistant is ranked.")
    alone = len(findings.assistants) == 1
    yield Paragraph(" ".join(who), "How accurate is it?" if alone else "Who is more accurate?")
    asked = "How sure is that?" if is_rated else "How sure are the figures?"
    yield Paragraph(" ".join([*sure, *_gaps(findings)]), asked)
    checks = [*_checks(findings)] if findings.subjects or is_rated else []
    if checks := [*checks, *corrected.caveats(findings), *reviews.in_brief(findings)]:
        yield Paragraph(" ".join(checks), "Who checked the verdicts?")


def _why_no_rate(findings: StudyFindings) -> str:
    if findings.subjects:
        return "The study cannot say, as no answer that was asked for a fact has been scored."
    if any(each.mentions for each in findings.assistants.values()):
        looks = "whom the assistants name and what they cite. It rates no business"
    else:
        looks = "the pages behind the answers, and not at whether those are right"
    return f"This study does not say. It looks at {looks}."


def _gaps(findings: StudyFindings) -> Iterator[str]:
    """Say what the figures lack."""
    labels, every = labels_of(findings), findings.assistants.values()
    gone = {
        "excluded": sum(each.slots.excluded for each in every),
        "not run": sum(each.slots.not_run for each in every),
        "not scored": sum(each.unscored for each in every),
    }
    parts = [f"{n:,} {'was' if n == 1 else 'were'} {why}" for why, n in gone.items() if n]
    planned = counted(sum(each.slots.planned for each in every), "planned answer")
    if findings.withdrawn:
        rest = f"; of the {planned} that remain, {joined(parts)}" if parts else ""
        if findings.withdrawn_unanswered:
            rest = f", and {findings.withdrawn_unanswered:,} more not yet collected{rest}"
        yield f"Amendments withdrew {counted(findings.withdrawn, 'answer')}{rest}."
    else:
        yield f"Of {planned}, {joined(parts) or 'none was left out'}."
    if len(labels) > 1 and (waiting := [each for each in every if each.slots.not_run]):
        whose = few([f"{each.slots.not_run:,} for {labels[each.id]}" for each in waiting])
        yield f"Not run: {whose}."
    if uneven := [labels[each.id] for each in every if each.uneven_exclusions]:
        yield f"Exclusions were far more frequent for {few(uneven)}, which may bias the figures."
    if findings.subjects and findings.uncovered_languages and findings.rules.get("judge") != "1":
        names = joined([language_name(each) for each in findings.uncovered_languages])
        yield f"Answers in {names} could be checked only in part, so errors there can be missed."


def _checks(findings: StudyFindings) -> Iterator[str]:
    labels, every = labels_of(findings), findings.assistants.values()
    samples = {labels[each.id]: each.corrected for each in every if each.corrected}
    if samples:
        yield _corrected_by(samples, findings.reviews)
        if rest := [labels[each.id] for each in every if not each.corrected]:
            yield f"The figures of {few(rest)} are not corrected."
    elif findings.reviews:
        yield from map(_agreement, findings.reviews[:_MOST_REVIEWERS])
        if (more := len(findings.reviews) - _MOST_REVIEWERS) > 0:
            yield f"Second scoring, below, lists {counted(more, 'more reviewer')}."
        yield f"No review corrects the verdicts, {_UNCHECKED}."
    else:
        apart = " beyond those that were adjudicated" if findings.adjudications else ""
        yield f"Nobody has checked the verdicts{apart}, {_UNCHECKED}."
    yield from scoring.in_brief(findings)


def _corrected_by(samples: Mapping[str, Corrected], every: Sequence[Agreement]) -> str:
    kinds = {own.by for own in samples.values()}
    by = joined([word for by, word in (("person", "people"), ("model", "a model")) if by in kinds])
    teams = defaultdict(list)
    for label, own in samples.items():
        teams[joined(own.reviewers)].append(label)
    names = "; ".join(
        f"{team} for {few(own)}" if len(teams) > 1 else team for team, own in teams.items()
    )
    reviewed = counted(sum(own.reviewed for own in samples.values()), "answer")
    by_anyone = kinds | {each.reviewer.by for each in every}
    only = "" if "person" in by_anyone else ", and no person did"
    return f"{by.capitalize()} ({names}) reviewed {reviewed}{only}."


def _agreement(review: Agreement) -> str:
    rate = review.agreement
    checked = counted(rate.total, "answer")
    return f"{review.reviewer} checked {checked} and agreed on {rate.hits:,}."


def _leading_plots(findings: StudyFindings) -> list[Plot]:
    labels = labels_of(findings)
    return [
        Plot(
            TITLES[name],
            _CAPTIONS[name],
            [
                line_of(labels[each.id], each, name, link(name, assistant=each.id))
                for each in findings.assistants.values()
            ],
        )
        for name in LEADING
    ]


def _left_out(label: str, each: AssistantFindings, withdrawn: int) -> Line:
    counts = {name: getattr(each.slots, name) for name in (*EXCLUSIONS, "not_run")}
    counts = {name: n for name, n in (counts | {"unscored": each.unscored}).items() if n}
    total = sum(counts.values())
    notes = counts_text(counts.items()), f"{withdrawn:,} more withdrawn" if withdrawn else ""
    return Line(
        label=label,
        value=f"{total:,} of {each.slots.planned:,}",
        note=", ".join(filter(None, notes)) or "none",
        evidence=link("left_out", assistant=each.id) if total else None,
        stack=[Segment("left out", "gone", total / each.slots.planned)],
    )
