"""The rates as reviewers would have scored them, which lead the report where they exist."""

from collections.abc import Iterator

from answerprobe.questions.findings.figures import TITLES, Corrected
from answerprobe.questions.findings.model import AssistantFindings, StudyFindings
from answerprobe.questions.report.links import link
from answerprobe.questions.report.sections.comparisons import finding_of, title_of
from answerprobe.questions.report.wording import NO_FIGURE, labels_of, rate_cell
from answerprobe.rendering.document import Cell, Line, Plot, Table
from answerprobe.rendering.wording import between, joined, percent
from answerprobe.stats.corrected import CorrectedRate

_MOST_NAMED = 4
_RATES = {
    "asked": (TITLES["asked"], "Facts stated correctly, of those asked for"),
    "wrong": (TITLES["wrong"], "Answers with an incorrect or invented claim"),
}


def _corrected(findings: StudyFindings) -> list[tuple[AssistantFindings, Corrected]]:
    return [(each, each.corrected) for each in findings.assistants.values() if each.corrected]


def _by(findings: StudyFindings) -> str:
    kinds = {own.by for _, own in _corrected(findings)}
    return joined(
        [word for by, word in (("person", "people"), ("model", "a model")) if by in kinds]
    )


def caveats(findings: StudyFindings) -> Iterator[str]:
    """Say what the corrected figures rest on, for the first screen and `verify`."""
    labels, every = labels_of(findings), _corrected(findings)
    if seen := [labels[each.id] for each, own in every if not own.blind]:
        yield (
            f"The labels that correct {joined(seen)} were not all made on a blind sheet, so their "
            "maker may have seen who said what."
        )
    for each, own in (pair for pair in every if pair[1].refusals):
        yield (
            f"Reviewers call {own.refusals:,} of the {own.reviewed:,} reviewed answers of "
            f"{labels[each.id]} refusals. The scorers did not, and its corrected rates omit them."
        )
    reported = {frozenset((each.first, each.second)): each for each in findings.comparisons}
    others = sorted(findings.by_other_verdicts, key=lambda each: each.reviewer is None)
    for other in others[:_MOST_NAMED]:
        own_view, now = (
            other.comparison,
            reported[frozenset((other.comparison.first, other.comparison.second))],
        )
        by = f"By all labels of {other.reviewer.name} alone" if other.reviewer else "As scored"
        yield (
            f"The conclusion on {title_of(now, labels)} depends on whose verdicts count. {by}: "
            f"{finding_of(own_view, labels)}. In this report: {finding_of(now, labels)}."
        )
    if len(others) > _MOST_NAMED:
        yield f"The JSON report has {len(others) - _MOST_NAMED:,} more such, as by_other_verdicts."


def plots(findings: StudyFindings) -> Iterator[Plot]:
    labels = labels_of(findings)
    for name, (title, meaning) in _RATES.items() if _corrected(findings) else ():
        lines = [_line(labels[each.id], each, name) for each in findings.assistants.values()]
        caption = f"{meaning}, corrected by {_by(findings)}, with the 95% interval."
        yield Plot(f"{title}, corrected", caption, lines)


def tables(findings: StudyFindings) -> Iterator[Table]:
    labels = labels_of(findings)
    rows = [
        [
            Cell(labels[each.id]),
            _cell(own.asked, "asked", each),
            rate_cell(each.asked, link("asked", assistant=each.id)),
            _cell(own.wrong, "wrong", each),
            rate_cell(own.wrong_as_scored, link("wrong", assistant=each.id)),
            Cell(
                f"{own.reviewed:,} of {own.answers:,}",
                f"by a {own.by}",
                link("reviewed", assistant=each.id),
            ),
        ]
        for each, own in _corrected(findings)
    ]
    if rows:
        head = [
            f"{title}, {how}" for title, _ in _RATES.values() for how in ("corrected", "as scored")
        ]
        yield Table(f"Corrected by {_by(findings)}", ["Assistant", *head, "Reviewed"], rows)


def _cell(rate: CorrectedRate | None, name: str, each: AssistantFindings) -> Cell:
    if rate is None:
        return Cell("", NO_FIGURE)
    reviewed = link(f"corrected_{name}", assistant=each.id)
    return Cell(percent(rate.value), between(rate.low, rate.high), reviewed, strong=True)


def _line(label: str, each: AssistantFindings, name: str) -> Line:
    own = each.corrected
    if own is None or (rate := getattr(own, name)) is None:
        return Line(label=label, note=NO_FIGURE if own else "not corrected")
    return Line(
        label=label,
        value=percent(rate.value),
        note=f"{between(rate.low, rate.high)} · {own.reviewed:,} of {own.answers:,} reviewed",
        evidence=link(f"corrected_{name}", assistant=each.id),
        interval=(rate.low, rate.value, rate.high),
    )
