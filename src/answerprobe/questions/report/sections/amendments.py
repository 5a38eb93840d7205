"""The amendments, and the figures as amended beside those as registered."""

from collections.abc import Iterator

from answerprobe.lifecycle.state import timing_text
from answerprobe.questions.findings.changes import AmendmentSummary
from answerprobe.questions.findings.figures import TITLES
from answerprobe.questions.findings.model import AssistantFindings, StudyFindings
from answerprobe.questions.report.cells import count_cell, rates_cell
from answerprobe.questions.report.links import NOW, REGISTERED, link
from answerprobe.questions.report.wording import LEADING, NO_FIGURE, labels_of, rate_cell
from answerprobe.rendering.document import Cell, Paragraph, Section, Table
from answerprobe.rendering.layout import moment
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
    names = ("Observed", *(TITLES[name] for name in _leading(findings)))
    labels = {id: each.name for id, each in findings.as_registered.items()} | labels_of(findings)
    rows = []
    for id, label in labels.items():
        for plan, view, figures in (
            ("amended", NOW, findings.assistants),
            ("registered", REGISTERED, findings.as_registered),
        ):
            own, absent = figures.get(id), [Cell("", "not in this plan") for _ in names]
            rows.append(
                [Cell(label, f"as {plan}"), *(_cells(own, findings, view) if own else absent)]
            )
    yield Section(
        "Amendments",
        [
            Paragraph(
                f"{in_brief(findings)} The figures as registered are without amendments "
                "and adjudications. Every other part of this report is as amended."
            ),
            table,
            Table("As amended and as registered", ["Assistant", *names], rows),
            *_withdrawn(findings),
        ],
    )


def _withdrawn(findings: StudyFindings) -> Iterator[Table]:
    if findings.withdrawn:
        row = [Cell("All assistants"), count_cell(findings.withdrawn, link("withdrawn"))]
        yield Table(
            "Withdrawn answers, which are in no figure as amended", ["Of", "Answers"], [row]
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


def _cells(each: AssistantFindings, findings: StudyFindings, view: str) -> list[Cell]:
    left_out = f"{each.slots.excluded:,} excluded"
    if each.unscored:
        left_out += f", {each.unscored:,} unscored"
    observed = link("observed", view=view, assistant=each.id)
    return [
        Cell(f"{each.slots.observed:,} of {each.slots.planned:,}", left_out, observed),
        *(_cell(each, name, view) for name in _leading(findings)),
    ]


def _cell(each: AssistantFindings, name: str, view: str) -> Cell:
    if name != "cited":
        return rates_cell(each, name, {"assistant": each.id}, view=view)
    cited = link("cited", view=view, assistant=each.id)
    return rate_cell(each.sources.cited, cited) if each.sources else Cell("", NO_FIGURE)
