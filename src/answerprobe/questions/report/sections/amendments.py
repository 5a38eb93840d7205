"""The amendments, and the figures as amended beside those as registered."""

from collections.abc import Iterator

from answerprobe.questions.findings.changes import AmendmentSummary
from answerprobe.questions.findings.model import AssistantFindings, Findings
from answerprobe.questions.report.wording import LEADING, heading, labels_of, rate_cell
from answerprobe.rendering.document import Cell, Paragraph, Section, Table
from answerprobe.rendering.layout import moment
from answerprobe.stats import Rate
from answerprobe.terminal import counted, one_line

_MOST_CHANGES = 10


def sections(findings: Findings) -> Iterator[Section]:
    if findings.as_registered is None:
        return
    listed = [
        [
            Cell(str(each.number), moment(each.at)),
            Cell(timing_text(each), strong=each.answers_seen > 0),
            Cell(each.reason),
            Cell("\n".join(changes_of(each)), effect_text(each)),
        ]
        for each in findings.amendments
    ]
    names = ("observed", *leading_of(findings))
    rows = []
    for id, label in (dict.fromkeys(findings.as_registered) | labels_of(findings)).items():
        for plan, figures in (
            ("amended", findings.assistants),
            ("registered", findings.as_registered),
        ):
            own = figures.get(id)
            cells = _cells(own, findings) if own else [Cell("", "not in this plan") for _ in names]
            rows.append([Cell(label or id, f"as {plan}"), *cells])
    yield Section(
        "Amendments",
        [
            Paragraph(f"{in_brief(findings)} Every other part of this report is as amended."),
            Table("Amendments", ["Number", "Made", "Reason", "Change"], listed, prose=True),
            Table("As amended and as registered", ["Assistant", *map(heading, names)], rows),
        ],
    )


def in_brief(findings: Findings) -> str:
    if not findings.amendments:
        return ""
    count = len(findings.amendments)
    late = sum(each.answers_seen > 0 for each in findings.amendments)
    made = "made" if late == count else f"{late:,} of them made"
    when = f"{made} after answers were in" if late else "made before any answer"
    gone = f", and so leaves out {counted(findings.withdrawn, 'answer')}" * bool(findings.withdrawn)
    return f"The plan has {counted(count, 'amendment')}, {when}{gone}."


def timing_text(each: AmendmentSummary) -> str:
    if not each.answers_seen:
        return "before any answer"
    were = "were" if each.answers_seen > 1 else "was"
    return f"after {counted(each.answers_seen, 'answer')} {were} in"


def changes_of(each: AmendmentSummary) -> list[str]:
    more = len(each.changes) - _MOST_CHANGES
    shown = [one_line(change, 300) for change in each.changes[:_MOST_CHANGES]]
    return shown + [f"and {more:,} more, listed in the JSON report"] * (more > 0)


def effect_text(each: AmendmentSummary) -> str:
    return (
        f"{counted(each.new_slots, 'new slot')}, {counted(each.rescored, 'answer')} scored again, "
        f"{each.withdrawn:,} withdrawn"
    )


def leading_of(findings: Findings) -> tuple[str, ...]:
    both = (*findings.assistants.values(), *(findings.as_registered or {}).values())
    return LEADING if findings.subjects or any(each.asked.total for each in both) else ("cited",)


def rate_named(each: AssistantFindings, name: str) -> Rate | None:
    if name == "cited":
        return each.sources.cited if each.sources else None
    rate: Rate = getattr(each, name)
    return rate


def _cells(each: AssistantFindings, findings: Findings) -> list[Cell]:
    left_out = f"{each.slots.excluded:,} excluded" + f", {each.unscored:,} unscored" * bool(
        each.unscored
    )
    rates = (rate_named(each, name) for name in leading_of(findings))
    return [
        Cell(f"{each.slots.observed:,} of {each.slots.planned:,}", left_out),
        *(rate_cell(rate, None) if rate else Cell("", "no figure") for rate in rates),
    ]
