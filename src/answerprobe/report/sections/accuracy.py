"""Each assistant's rates and verdicts, and how far exclusions and repeats could move them."""

from collections.abc import Iterator

from answerprobe.findings import AssistantFindings, Findings
from answerprobe.findings.figures import ClaimCounts
from answerprobe.report.document import (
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
from answerprobe.report.wording import (
    EXCLUSIONS,
    MEANINGS,
    TONES,
    counts_text,
    excluded_cell,
    heading,
    labels_of,
    rate_cell,
    rate_line,
    span_text,
)
from answerprobe.terminal import counted

REPEATABILITY = "pairs of repeats of one question with the same result, of all such pairs"


def sections(findings: Findings) -> Iterator[Section]:
    if findings.subjects:
        yield Section("Rates", list(_rates(findings)))
        yield Section("Verdicts", list(_verdicts(findings)))
    yield Section("Exclusions", list(_exclusions(findings)))


def _rates(findings: Findings) -> Iterator[Block]:
    labels = labels_of(findings)
    rows = [
        [
            Cell(labels[each.id]),
            *(
                rate_cell(getattr(each, name), {"assistant": each.id, "counted in": name})
                for name in MEANINGS
            ),
            excluded_cell(each.slots, {"assistant": each.id}),
        ]
        for each in findings.assistants.values()
    ]
    yield Paragraph(
        "Each rate stands with its 95% interval and its counts. Read them together: an assistant "
        "that says little can be very accurate, and one that guesses can state many facts rightly."
    )
    yield Table("Rates by assistant", ["Assistant", *map(heading, MEANINGS), "Excluded"], rows)
    yield Fields([(heading(name), meaning) for name, meaning in MEANINGS.items()])


def _verdicts(findings: Findings) -> Iterator[Block]:
    labels, every = labels_of(findings), findings.assistants.values()
    verdicts = list(ClaimCounts.model_fields)
    lines = [_verdict_line(labels[each.id], each) for each in every]
    legend = [(name, TONES[name]) for name in verdicts]
    plots = [Plot("Claims", "All checkable statements, by verdict.", lines, legend)]
    head = ["Assistant", *map(heading, verdicts)]
    rows = [
        [
            Cell(labels[each.id]),
            *(_count(n, each, "verdict", verdict) for verdict, n in each.claims),
        ]
        for each in every
    ]
    if findings.repeats > 1:
        picks = {each.id: {"assistant": each.id, "counted in": "repeatability"} for each in every}
        lines = [rate_line(labels[e.id], e.repeatability, picks[e.id]) for e in every]
        caption = f"{REPEATABILITY.capitalize()}, with the 95% interval."
        plots.append(Plot("Repeatability", caption, lines))
        head.append("Repeats that agree")
        for row, each in zip(rows, every, strict=True):
            row.append(rate_cell(each.repeatability, picks[each.id]))
    yield Plots(plots)
    yield Table("Claims by verdict", head, rows, folded=True)


def _verdict_line(label: str, each: AssistantFindings) -> Line:
    counts = [(verdict, n) for verdict, n in each.claims if n]
    total = sum(n for _, n in counts)
    return Line(
        label=label,
        value=counted(total, "claim"),
        note=counts_text(counts),
        stack=[
            Segment(verdict, TONES[verdict], n / total, {"assistant": each.id, "verdict": verdict})
            for verdict, n in counts
        ],
    )


def _exclusions(findings: Findings) -> Iterator[Block]:
    labels, outcomes = labels_of(findings), ("observed", *EXCLUSIONS, "not_run")
    head = ["Assistant", "Planned", *map(heading, outcomes)]
    words = "Refusals, cut-off replies, time-outs and failed calls are in no rate."
    if findings.subjects:
        head.append("Range of asked")
        words += (
            " They can still bias one, if hard questions fail more often. The range shows where "
            "“asked” would lie had every excluded answer been wrong, and had every one been right."
        )
    rows = []
    for each in findings.assistants.values():
        uneven = "excluded far more often" * each.uneven_exclusions
        row = [Cell(labels[each.id], uneven)]
        row.append(Cell(f"{each.slots.planned:,}", evidence={"assistant": each.id}))
        row += [_count(getattr(each.slots, name), each, "outcome", name) for name in outcomes]
        rows.append([*row, Cell(span_text(each.asked_span))][: len(head)])
    yield Paragraph(words)
    yield Table("What became of the planned answers", head, rows)


def _count(number: int, each: AssistantFindings, tag: str, value: str) -> Cell:
    return Cell(f"{number:,}", evidence={"assistant": each.id, tag: value} if number else None)
