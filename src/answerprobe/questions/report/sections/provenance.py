"""What every report states, in every format: who asked what, when and how, and the limits."""

from collections.abc import Iterable, Iterator

from answerprobe.lifecycle.about import about_sections
from answerprobe.questions.findings.model import (
    AssistantFindings,
    Cost,
    ReturnedModel,
    StudyFindings,
)
from answerprobe.questions.findings.names import language_name
from answerprobe.questions.plan.questionsets import Provenance
from answerprobe.questions.report.sections import amendments, pilots, scoring
from answerprobe.questions.report.wording import (
    conditions_text,
    dollars,
    labels_of,
    sent_text,
)
from answerprobe.rendering.document import Bullets, Cell, Fields, Section, Table
from answerprobe.rendering.layout import moment
from answerprobe.terminal import counted, one_line


def sections(findings: StudyFindings) -> Iterator[Section]:
    labels = labels_of(findings)
    rows = [
        [
            Cell(labels[each.id], each.id * (each.id != labels[each.id])),
            Cell(conditions_text(each.conditions), _system(each)),
            Cell(
                "\n".join(sent_text(sent, each.conditions.model) for sent in each.sent)
                or _nothing_sent(each)
            ),
            Cell("\n".join(map(_returned, each.models)) or "no answer"),
        ]
        for each in findings.assistants.values()
    ]
    head = ["Assistant", "As registered", "As sent", "Model as returned"]
    fields = [
        *((name.capitalize(), text) for name, text in _record(findings)),
        *(
            (f"Questions in {language_name(language)}", text)
            for language, text in _credits(findings)
        ),
        *((name.capitalize(), text) for name, text in _scoring(findings)),
        ("To check", "Run “answerprobe verify BUNDLE --seal SEAL” on the study's bundle."),
    ]
    yield Section("Method", [Table("Conditions", head, rows, prose=True), Fields(fields)])
    yield from about_sections(findings, "answer")
    yield Section("Limits", [Bullets(findings.limits)])


def dates_text(findings: StudyFindings) -> str:
    if findings.first_collected is None or findings.last_collected is None:
        return "No answer has been collected"
    times = findings.first_collected, findings.last_collected
    days = dict.fromkeys(f"{at:%Y-%m-%d}" for at in times)
    return f"Collected {' to '.join(days)} (UTC)"


def _record(findings: StudyFindings) -> Iterator[tuple[str, str]]:
    repeats = counted(findings.repeats, "repeat")
    yield (
        "pilot begun" if findings.pilot else "registered",
        f"{moment(findings.registered_at)}, {repeats}",
    )
    yield "plan", findings.registration_seal
    yield from pilots.fields(findings)
    times = (findings.first_collected, findings.last_collected)
    yield "collected", " to ".join(dict.fromkeys(moment(at) for at in times if at)) or "nothing yet"
    yield "amendments", amendments.in_brief(findings) or "none"
    yield "seal", findings.seal
    yield "cost", _cost(findings.cost)
    yield "corrections", findings.contact or "the study names no contact"


def _credits(findings: StudyFindings) -> Iterator[tuple[str, str]]:
    for each in findings.questionsets:
        yield (
            each.language,
            f"{counted(each.questions, 'question')}. Written by {_names(each.written)}. "
            f"Checked by {_names(each.checked)}.",
        )


def _scoring(findings: StudyFindings) -> Iterator[tuple[str, str]]:
    every = findings.assistants.values()
    versions = ", ".join(f"{name} {version}" for name, version in findings.rules.items())
    versions += f", statistics {findings.statistics}"
    yield "scorers", scoring.scorers_text(findings)
    if findings.judge:
        settings = findings.judge.payload()
        options = "".join(f", {name} {settings[name]}" for name in settings if name != "model")
        judged = counted(sum(each.judged_claims for each in every), "claim")
        measured = "" if findings.reviews else " Nobody has reviewed its verdicts on this study."
        yield "judge", f"{findings.judge.model}{options}. It decided {judged}.{measured}"
    yield "rules", f"versions: {versions}"
    yield (
        "intervals",
        f"{next(iter(every)).asked.method}, clustered by subject, and by question where there is "
        "no subject or just one",
    )


def _returned(returned: ReturnedModel) -> str:
    dates = " to ".join(dict.fromkeys(map(moment, (returned.first, returned.last))))
    model = one_line(returned.model or "no model named", 200)
    return f"{model} for {counted(returned.answers, 'answer')}, {dates}"


def _system(each: AssistantFindings) -> str:
    return f"System prompt: {each.conditions.system}" if each.conditions.system else ""


def _nothing_sent(each: AssistantFindings) -> str:
    return "imported" if each.conditions.access == "manual" else "nothing"


def _names(people: Iterable[Provenance]) -> str:
    def credit(each: Provenance) -> str:
        if each.by == "nobody":
            return "nobody"
        if each.by == "unknown":
            return f"an unknown party ({each.how or 'not recorded'})"
        native = {True: "native", False: "not native", None: None}[each.native]
        return f"{each.name} ({'; '.join(filter(None, (f'a {each.by}', native, each.how)))})"

    return " and ".join(map(credit, people))


def _cost(cost: Cost) -> str:
    known = cost.dollars - cost.reserved
    text = f"about {dollars(known)}" if known else "none recorded"
    if cost.unknown_calls:
        unknown = f"unknown for {counted(cost.unknown_calls, 'call')}"
        text = f"{text} as far as known, and {unknown}" if known else unknown
    if cost.reserved:
        text += f"; counting at most what was reserved for each, the sum is {dollars(cost.dollars)}"
    return text + (f", of a budget of {dollars(cost.budget)}" if cost.budget is not None else "")
