"""Each assistant's rates and verdicts, and how far exclusions and repeats could move them."""

from collections.abc import Iterator, Mapping

from answerprobe.questions.findings.figures import TITLES
from answerprobe.questions.findings.model import AssistantFindings, StudyFindings
from answerprobe.questions.report.cells import count_cell, excluded_cell, rates_cell
from answerprobe.questions.report.links import link
from answerprobe.questions.report.wording import (
    EXCLUSIONS,
    MEANINGS,
    TONES,
    labels_of,
    quoted,
    rate_cell,
    rate_line,
    span_text,
)
from answerprobe.rendering.document import (
    Block,
    Cell,
    Fields,
    Filter,
    Line,
    Paragraph,
    Plot,
    Plots,
    Section,
    Segment,
    Table,
)
from answerprobe.rendering.wording import counts_text, heading, spaced
from answerprobe.terminal import counted

REPEATABILITY = "pairs of repeats of one question with the same result, of all such pairs"

_TALLIES = (
    ("answer", "result", "results", "One incorrect or invented claim decides an answer's result."),
    ("claim", "verdict", "claims", "Every checkable statement, whether it was asked for or not."),
)


def sections(findings: StudyFindings) -> Iterator[Section]:
    if findings.subjects:
        yield Section("Rates", list(_rates(findings)))
        yield Section("Verdicts", list(_verdicts(findings)))
    yield Section("Exclusions", list(_exclusions(findings)))


def _rates(findings: StudyFindings) -> Iterator[Block]:
    labels = labels_of(findings)
    rows = [
        [
            Cell(labels[each.id]),
            *(rates_cell(each, name, {"assistant": each.id}) for name in MEANINGS),
            excluded_cell(each.slots, {"assistant": each.id}, each.unscored),
        ]
        for each in findings.assistants.values()
    ]
    yield Paragraph(
        "Each rate stands with its 95% interval and its counts. Read them together: an assistant "
        "that says little can be very accurate, and one that guesses can get many facts right."
    )
    yield Table(
        "Rates by assistant", ["Assistant", *(TITLES[name] for name in MEANINGS), "Excluded"], rows
    )
    yield Fields([(TITLES[name], meaning) for name, meaning in MEANINGS.items()])


def _verdicts(findings: StudyFindings) -> Iterator[Block]:
    labels, every = labels_of(findings), findings.assistants.values()
    plots, tables = [], []
    for noun, tag, field, caption in _TALLIES:
        counts = {each.id: dict(getattr(each, field)) for each in every}
        names = list(next(iter(counts.values())))
        lines = [_stack(labels[e.id], e, noun, counts[e.id]) for e in every]
        legend = [(spaced(name), TONES[name]) for name in names]
        title = f"{noun.capitalize()}s by {tag}"
        plots.append(Plot(title, caption, lines, legend))
        rows = [
            [
                Cell(labels[e.id]),
                *(count_cell(n, _link(e, noun, name)) for name, n in counts[e.id].items()),
                count_cell(sum(counts[e.id].values()), _link(e, noun, *names)),
            ]
            for e in every
        ]
        tables.append(Table(title, ["Assistant", *map(heading, names), "All"], rows, folded=True))
    if findings.repeats > 1:
        picks = {each.id: link("repeatability", assistant=each.id) for each in every}
        lines = [rate_line(labels[e.id], e.repeatability, picks[e.id]) for e in every]
        rows = [[Cell(labels[e.id]), rate_cell(e.repeatability, picks[e.id])] for e in every]
        meaning = REPEATABILITY.capitalize()
        plots.append(Plot(TITLES["repeatability"], f"{meaning}, with the 95% interval.", lines))
        tables.append(Table(TITLES["repeatability"], ["Assistant", meaning], rows, folded=True))
    yield Plots(plots, in_text=True)
    yield from tables


def _link(each: AssistantFindings, noun: str, *names: str) -> Filter:
    if noun == "answer":
        return link("planned", assistant=each.id, result=names)
    return link("claims", *(names if len(names) == 1 else ()), assistant=each.id)


def _stack(label: str, each: AssistantFindings, noun: str, counts: Mapping[str, int]) -> Line:
    counts = {name: n for name, n in counts.items() if n}
    total = sum(counts.values())
    return Line(
        label=label,
        value=counted(total, noun),
        note=counts_text(counts.items()),
        stack=[
            Segment(spaced(name), TONES[name], n / total, _link(each, noun, name))
            for name, n in counts.items()
        ],
    )


def _exclusions(findings: StudyFindings) -> Iterator[Block]:
    labels, outcomes = labels_of(findings), ("observed", *EXCLUSIONS, "not_run")
    head = ["Assistant", "Planned", *map(heading, outcomes)]
    any_unscored = any(each.unscored for each in findings.assistants.values())
    if any_unscored:
        head.append("Observed, but unscored")
    words = "Refusals, cut-off replies, time-outs and failed calls are in no rate."
    if findings.subjects:
        head.append(f"Range of {quoted('asked')}")
        words += (
            " They can still bias one, if hard questions fail more often. The range shows where "
            f"{quoted('asked')} would lie had every excluded, unrun, unscored or undecided answer "
            "been wrong, and had every one been right."
        )
    rows = []
    for each in findings.assistants.values():
        planned = link("planned", assistant=each.id)
        row = [Cell(labels[each.id], "left out far more often" if each.uneven_exclusions else "")]
        row.append(count_cell(each.slots.planned, planned))
        row += [count_cell(getattr(each.slots, n), {**planned, "outcome": n}) for n in outcomes]
        if any_unscored:
            row.append(count_cell(each.unscored, {**planned, "result": "unscored"}))
        if findings.subjects:
            span = each.asked_span if each.asked.total else None
            evidence = link("asked_span", assistant=each.id) if span else None
            row.append(Cell(span_text(span), "", evidence))
        rows.append(row)
    yield Paragraph(words)
    yield Table("What became of the planned answers", head, rows)
