"""What each answer of a page adds to each figure that links to answers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from answerprobe.questions.findings.earlier import as_registered, before_changes
from answerprobe.questions.report.counts import reviews, sources, verdicts
from answerprobe.questions.report.counts.view import Added, View, among
from answerprobe.questions.report.figure_titles import inherited_by
from answerprobe.questions.report.links import BEFORE, REGISTERED, Figure, round_view
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.study import QuestionState
from answerprobe.rendering.document import Document, Filter, Plot, Plots, Table

Counts = dict[str, tuple[float, float] | None]


def linked_figures(document: Document) -> dict[str, list[Figure]]:
    """Return, by view, the figures that the document links to and those that they inherit."""
    keys = dict.fromkeys(str(e["figure"]) for e in _links(document) if e and "figure" in e)
    linked = list(map(Figure.of, keys))
    views = defaultdict(list)
    for figure in dict.fromkeys([*linked, *filter(None, map(inherited_by, linked))]):
        views[figure.view].append(figure)
    return views


def scope_of(study: QuestionState, view: str) -> Scope:
    if view in (REGISTERED, BEFORE):
        return (as_registered if view == REGISTERED else before_changes)(study) or study.scope
    return {round_view(each.number): each.scope for each in study.rounds}.get(view, study.scope)


def add_counts(
    study: QuestionState, scope: Scope, figures: Sequence[Figure], counts: Mapping[str, Counts]
) -> None:
    """Add the figures of one view to the `counts` of each listed slot."""
    keys = {(each.name, each.about): each.key for each in figures}
    view = View(study, scope, counts, figures)
    for counter in _COUNTERS:
        for slot, name, about, own in counter(view):
            if (key := keys.get((name, about))) and slot in counts:
                counts[slot][key] = own and (_short(own[0]), _short(own[1]))


def _short(count: float) -> float:
    """A whole number goes into the page as neither `1.0` nor `true`."""
    return int(count) if count == int(count) else count


def _withdrawn(view: View) -> Iterator[Added]:
    for _, state in view.study.withdrawn() if view.wants("withdrawn") else ():
        yield from among(state, "withdrawn", 1)


_COUNTERS = (
    verdicts.outcomes, verdicts.rates, verdicts.repeats, verdicts.pairs, _withdrawn,
    sources.web_use, sources.overlaps, sources.citations, sources.mentions,
    reviews.corrections, reviews.draws, reviews.agreement, reviews.rubrics,
)  # fmt: skip


def _links(document: Document) -> Iterator[Filter | None]:
    for block in (block for section in document.sections for block in section.blocks):
        if isinstance(block, Table):
            yield from (cell.evidence for row in block.rows for cell in row)
        elif isinstance(block, Plots):
            for line in (e for plot in block.plots if isinstance(plot, Plot) for e in plot.lines):
                yield line.evidence
                yield from (each.evidence for each in (*line.stack, *line.bars))
