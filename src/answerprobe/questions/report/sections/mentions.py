"""Who gets named. These are figures about the assistants, and no ranking of the businesses."""

from collections.abc import Iterator
from dataclasses import replace

from answerprobe.questions.findings.figures import Span
from answerprobe.questions.findings.mentions import EntityFindings, MeanRank, MentionFindings
from answerprobe.questions.findings.model import StudyFindings
from answerprobe.questions.report.cells import count_cell, excluded_cell
from answerprobe.questions.report.links import NOW, REGISTERED, link
from answerprobe.questions.report.wording import (
    NO_FIGURE,
    labels_of,
    rate_cell,
    rate_line,
    span_text,
)
from answerprobe.rendering.document import (
    Block,
    Cell,
    Filter,
    Line,
    Paragraph,
    Plot,
    Plots,
    Section,
    Segment,
    Table,
)
from answerprobe.stats import Rate
from answerprobe.terminal import counted, one_line

_PLOTTED, _UNFOLDED, _LISTED = 8, 15, 500
_HEAD = ("Entity", "Named in", "Mean rank", "Share of mentions", "Unclear", "In the question")


def sections(findings: StudyFindings) -> Iterator[Section]:
    labels = labels_of(findings)
    every = {id: each.mentions for id, each in findings.assistants.items() if each.mentions}
    if not every:
        return
    blocks: list[Block] = [
        Paragraph(
            "These figures describe the assistants: which of the study's registered names each one "
            "brings up, and how early. They do not rate the businesses, and a mention need not be "
            "a recommendation. Ranks and shares count the registered names alone."
        ),
        Plots([_plot(id, labels[id], own) for id, own in every.items()]),
        _overview(findings, every),
        Paragraph(
            "An answer is outside an entity's figures if the name is in the question. A name is "
            "unclear if it may be an everyday word there or a part of a longer name. A rate then "
            "comes with the range that such names leave open, and only the range is given if it "
            "is over ten points wide. Ranks count clear names alone."
        ),
    ]
    for id, own in every.items():
        blocks += _tables(id, labels[id], own)
    if (entities := len(own.entities)) > _UNFOLDED:
        blocks.append(Paragraph(f"The JSON report has the figures of all {entities:,} entities."))
    blocks += _as_registered(findings)
    yield Section("Who gets named", blocks)


def _plot(assistant: str, label: str, own: MentionFindings) -> Plot:
    lines = [_line(assistant, each) for each in own.entities[:_PLOTTED]]
    most = f" The {_PLOTTED} that it names most." if len(own.entities) > _PLOTTED else ""
    legend = {part.name: part.tone for line in lines for part in line.stack}
    caption = f"Answers with the name, and the 95% interval.{most}"
    return Plot(f"Named by {label}", caption, lines, list(legend.items()))


def _line(assistant: str, each: EntityFindings) -> Line:
    picks, span = link("named", each.id, assistant=assistant), each.named_span
    line = rate_line(one_line(each.name, 60), each.named, picks)
    if not (span and each.unclear):
        return line
    if each.named.value is not None:
        return replace(line, note=f"{line.note}, {_left_open(span)}")
    return Line(
        label=line.label,
        value=span_text(span),
        note=f"{_counts(each)} · {each.named.excluded:,} excluded",
        evidence=picks,
        stack=[
            Segment("named", "good", span.low),
            Segment("unclear", "unsure", span.high - span.low),
        ],
    )


def _counts(each: EntityFindings) -> str:
    return f"{each.named.hits:,} of {each.named.total:,}, and {each.unclear:,} unclear"


def _left_open(span: Span) -> str:
    return f"unclear names allow {span_text(span)}"


def _cell(rate: Rate, span: Span | None, picks: Filter) -> Cell:
    cell = rate_cell(rate, picks)
    if span is None or span.low == span.high:
        return cell
    if rate.value is None:
        counts = f"{rate.hits:,} of {rate.total:,} by clear names alone"
        return Cell(f"somewhere from {span_text(span)}", counts, picks)
    return replace(cell, note=f"{cell.note}\n{_left_open(span)}")


def _overview(findings: StudyFindings, every: dict[str, MentionFindings]) -> Table:
    labels, rows = labels_of(findings), []
    for id, own in every.items():
        each, whose = findings.assistants[id], {"assistant": id}
        withheld = f"and {own.withheld:,} withheld" if own.withheld else ""
        rows.append(
            [
                Cell(labels[id]),
                count_cell(own.answers, link("with_names", assistant=id), withheld),
                _cell(own.naming, own.naming_span, link("naming", assistant=id)),
                excluded_cell(each.slots, whose, each.unscored),
            ]
        )
    return Table("Answers counted", ["Assistant", "Answers", "Name any entity", "Excluded"], rows)


def _tables(assistant: str, label: str, own: MentionFindings) -> Iterator[Block]:
    rows = [_row(assistant, each) for each in own.entities[:_LISTED]]
    title = f"Whom {label} names ({own.naming.excluded:,} excluded)"
    yield Table(title, _HEAD, rows[:_UNFOLDED])
    if rows[_UNFOLDED:]:
        yield Table(f"Whom {label} names less often", _HEAD, rows[_UNFOLDED:], folded=True)


def _as_registered(findings: StudyFindings) -> Iterator[Table]:
    """An alias that was added after the answers were seen can move a figure."""
    for id, then in (findings.as_registered or {}).items():
        now = findings.assistants.get(id)
        if then.mentions and (now is None or now.mentions != then.mentions):
            rows = [_row(id, each, REGISTERED) for each in then.mentions.entities[:_LISTED]]
            name = labels_of(findings).get(id, then.name)
            yield Table(f"Whom {name} names, as registered", _HEAD, rows, folded=True)


def _row(assistant: str, each: EntityFindings, view: str = NOW) -> list[Cell]:
    def to(figure: str) -> Filter:
        return link(figure, each.id, view=view, assistant=assistant)

    return [
        Cell(one_line(each.name, 100)),
        _cell(each.named, each.named_span, to("named")),
        _rank_cell(each.rank, to("ranked")),
        _cell(each.share, each.share_span, to("mentions")),
        count_cell(each.unclear, to("unclear")),
        count_cell(each.prompted, to("prompted")),
    ]


def _rank_cell(rank: MeanRank, picks: Filter) -> Cell:
    if rank.value is None:
        return Cell("", NO_FIGURE)
    interval = "no interval" if rank.low is None else f"{rank.low:.1f} to {rank.high:.1f}"
    return Cell(f"{rank.value:.1f}", f"{interval}\n{counted(rank.answers, 'answer')}", picks)
