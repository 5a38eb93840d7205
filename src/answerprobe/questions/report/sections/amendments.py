"""The amendments, and the figures as amended beside those as registered."""

from collections.abc import Iterator

from answerprobe.lifecycle.state import timing_text
from answerprobe.questions.findings.changes import AmendmentSummary
from answerprobe.questions.findings.model import AssistantFindings, StudyFindings
from answerprobe.questions.report.wording import LEADING, NO_FIGURE, cell_of, labels_of, rate_cell
from answerprobe.rendering.document import Cell, Paragraph, Section, Table
from answerprobe.rendering.layout import moment
from answerprobe.rendering.wording import heading
from answerprobe.terminal import counted, one_line

_MOST_CHANGES = 10


def sections(findings: StudyFindings) -> Iterator[Section]:
    if not findings.amendments:
        return
    listed = [
        [
            Cell(str(each.number), moment(each.at)),
            Cell(timing_text(each.answers_seen, "answer"), strong=each.answers_seen > 0),
            Cell(each.reason),
            Cell("\n".join(_changes(each)), _effect(each)),
        ]
        for each in findings.amendments
    ]
    table = Table("Amendments", ["Number", "Made", "Reason", "Change"], listed, prose=True)
    if findings.as_registered is None:  # they all came before this round
        yield Section("Amendments", [Paragraph(in_brief(findings)), table])
        return
    names = ("observed", *_leading(findings))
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
            Paragraph(
                f"{in_brief(findings)} The figures as registered are without amendments "
                "and adjudications. Every other part of this report is as amended."
            ),
            table,
            Table("As amended and as registered", ["Assistant", *map(heading, names)], rows),
        ],
    )


def in_brief(findings: StudyFindings) -> str:
    if not findings.amendments:
        return ""
    count = len(findings.amendments)
    late = sum(each.answers_seen > 0 for each in findings.amendments)
    made = "made" if late == count else f"{late:,} of them made"
    when = f"{made} after answers were in" if late else "made before any answer"
    gone = f", and so leaves out {counted(findings.withdrawn, 'answer')}" * bool(findings.withdrawn)
    return f"The plan has {counted(count, 'amendment')}, {when}{gone}."


def _changes(each: AmendmentSummary) -> list[str]:
    more = len(each.changes) - _MOST_CHANGES
    shown = [one_line(change, 300) for change in each.changes[:_MOST_CHANGES]]
    return shown + [f"and {more:,} more, listed in the JSON report"] * (more > 0)


def _effect(each: AmendmentSummary) -> str:
    return (
        f"{counted(each.new_slots, 'new slot')}, {counted(each.rescored, 'answer')} to score "
        f"again, {each.withdrawn:,} withdrawn"
    )


def _leading(findings: StudyFindings) -> tuple[str, ...]:
    both = (*findings.assistants.values(), *(findings.as_registered or {}).values())
    return LEADING if findings.subjects or any(each.asked.total for each in both) else ("cited",)


def _cells(each: AssistantFindings, findings: StudyFindings) -> list[Cell]:
    left_out = f"{each.slots.excluded:,} excluded" + f", {each.unscored:,} unscored" * bool(
        each.unscored
    )
    return [
        Cell(f"{each.slots.observed:,} of {each.slots.planned:,}", left_out),
        *(_cell(each, name) for name in _leading(findings)),
    ]


def _cell(each: AssistantFindings, name: str) -> Cell:
    if name != "cited":
        return cell_of(each, name, None)
    return rate_cell(each.sources.cited, None) if each.sources else Cell("", NO_FIGURE)
