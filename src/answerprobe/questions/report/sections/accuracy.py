"""Each assistant's rates and verdicts, and how far exclusions and repeats could move them."""

from collections.abc import Iterator, Mapping

from answerprobe.questions.findings.model import AssistantFindings, StudyFindings
from answerprobe.questions.report.wording import (
    EXCLUSIONS,
    MEANINGS,
    TONES,
    cell_of,
    count_cell,
    excluded_cell,
    labels_of,
    rate_cell,
    rate_line,
    span_text,
)
from answerprobe.rendering.document import (
    Block,
    Cell,
    Fields,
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
            *(cell_of(each, name, {"assistant": each.id, "counted in": name}) for name in MEANINGS),
            excluded_cell(each.slots, {"assistant": each.id}, each.unscored),
        ]
        for each in findings.assistants.values()
    ]
    yield Paragraph(
        "Each rate stands with its 95% interval and its counts. Read them together: an assistant "
        "that says little can be very accurate, and one that guesses can state many facts rightly."
    )
    yield Table("Rates by assistant", ["Assistant", *map(heading, MEANINGS), "Excluded"], rows)
    yield Fields([(heading(name), meaning) for name, meaning in MEANINGS.items()])


def _verdicts(findings: StudyFindings) -> Iterator[Block]:
    labels, every = labels_of(findings), findings.assistants.values()
    plots, tables = [], []
    for noun, tag, field, caption in _TALLIES:
        counts = {each.id: dict(getattr(each, field)) for each in every}
        names = list(next(iter(counts.values())))
        lines = [_stack(labels[e.id], e, noun, tag, counts[e.id]) for e in every]
        legend = [(spaced(name), TONES[name]) for name in names]
        title = f"{noun.capitalize()}s by {tag}"
        plots.append(Plot(title, caption, lines, legend))
        rows = [
            [Cell(labels[e.id]), *(count_cell(n, e, tag, name) for name, n in counts[e.id].items())]
            for e in every
        ]
        tables.append(Table(title, ["Assistant", *map(heading, names)], rows, folded=True))
    if findings.repeats > 1:
        picks = {each.id: {"assistant": each.id, "counted in": "repeatability"} for each in every}
        lines = [rate_line(labels[e.id], e.repeatability, picks[e.id]) for e in every]
        rows = [[Cell(labels[e.id]), rate_cell(e.repeatability, picks[e.id])] for e in every]
        meaning = REPEATABILITY.capitalize()
        plots.append(Plot("Repeatability", f"{meaning}, with the 95% interval.", lines))
        tables.append(Table("Repeatability", ["Assistant", meaning], rows, folded=True))
    yield Plots(plots, in_text=True)
    yield from tables


def _stack(
    label: str, each: AssistantFindings, noun: str, tag: str, counts: Mapping[str, int]
) -> Line:
    counts = {name: n for name, n in counts.items() if n}
    total = sum(counts.values())
    return Line(
        label=label,
        value=counted(total, noun),
        note=counts_text(counts.items()),
        stack=[
            Segment(spaced(name), TONES[name], n / total, {"assistant": each.id, tag: name})
            for name, n in counts.items()
        ],
    )


def _exclusions(findings: StudyFindings) -> Iterator[Block]:
    labels, outcomes = labels_of(findings), ("observed", *EXCLUSIONS, "not_run")
    head = ["Assistant", "Planned", *map(heading, outcomes)]
    any_unscored = any(each.unscored for each in findings.assistants.values())
    words = "Refusals, cut-off replies, time-outs and failed calls are in no rate."
    if findings.subjects:
        head += ["Observed, but unscored"] * any_unscored + ["Range of asked"]
        words += (
            " They can still bias one, if hard questions fail more often. The range shows where "
            "“asked” would lie had every excluded, unrun, unscored or undecided answer been wrong, "
            "and had every one been right."
        )
    rows = []
    for each in findings.assistants.values():
        uneven = "left out far more often" * each.uneven_exclusions
        row = [Cell(labels[each.id], uneven)]
        row.append(Cell(f"{each.slots.planned:,}", evidence={"assistant": each.id}))
        row += [count_cell(getattr(each.slots, name), each, "outcome", name) for name in outcomes]
        row += [Cell(f"{each.unscored:,}")] * any_unscored
        rows.append(
            [*row, Cell(span_text(each.asked_span if each.asked.total else None))][: len(head)]
        )
    yield Paragraph(words)
    yield Table("What became of the planned answers", head, rows)
