"""The rates as reviewers would have scored them, which lead the report where they exist."""

from collections.abc import Iterator

from answerprobe.questions.findings.figures import Corrected
from answerprobe.questions.findings.model import AssistantFindings, StudyFindings
from answerprobe.questions.report.wording import NO_FIGURE, labels_of, rate_cell
from answerprobe.rendering.document import Cell, Filter, Line, Plot, Table
from answerprobe.rendering.wording import between, joined, percent
from answerprobe.stats.corrected import CorrectedRate
from answerprobe.terminal import counted

_RATES = {
    "asked": ("Facts stated rightly", "Facts stated rightly, of those asked for"),
    "wrong": ("Answers with an error", "Answers with an incorrect or invented claim"),
}


def _corrected(findings: StudyFindings) -> list[tuple[AssistantFindings, Corrected]]:
    return [(each, each.corrected) for each in findings.assistants.values() if each.corrected]


def _by(findings: StudyFindings) -> str:
    kinds = {own.by for _, own in _corrected(findings)}
    return joined(
        [word for by, word in (("person", "people"), ("model", "a model")) if by in kinds]
    )


def in_brief(findings: StudyFindings) -> Iterator[str]:
    """Give the corrected rates, and say who checked the verdicts."""
    labels, every = labels_of(findings), _corrected(findings)
    if not every:
        return
    reviewed = counted(sum(own.reviewed for _, own in every), "answer")
    names = joined(list(dict.fromkeys(name for _, own in every for name in own.reviewers)))
    only = ", and no person did" if _by(findings) == "a model" else ""
    yield f"{_by(findings).capitalize()} ({names}) reviewed {reviewed}{only}."
    rates = [
        f"{labels[each.id]} {percent(rate.value)} ({between(rate.low, rate.high)})"
        for each, own in sorted(every, key=lambda e: -(e[1].asked.value if e[1].asked else 0))
        if (rate := own.asked)
    ]
    if rates:
        yield f"Corrected by that review, the asked facts stated rightly are: {joined(rates)}."
    if rest := [labels[e.id] for e in findings.assistants.values() if not e.corrected]:
        yield f"The figures of {joined(rest)} are not corrected."


def unchecked(findings: StudyFindings) -> Iterator[str]:
    if _corrected(findings):
        return
    if findings.reviews:
        yield "No review corrects the verdicts, so the intervals do not allow for mistakes in them."
    else:
        yield "Nobody has checked the verdicts, so the intervals do not allow for mistakes in them."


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
            _cell(own.asked, each),
            rate_cell(each.asked, {"assistant": each.id, "counted in": "asked"}),
            _cell(own.wrong, each),
            rate_cell(own.wrong_as_scored, {"assistant": each.id, "counted in": "not_attempted"}),
            Cell(f"{own.reviewed:,} of {own.answers:,}", f"by a {own.by}", _reviewed(each)),
        ]
        for each, own in _corrected(findings)
    ]
    if rows:
        head = [
            f"{title}, {how}" for title, _ in _RATES.values() for how in ("corrected", "as scored")
        ]
        yield Table(f"Corrected by {_by(findings)}", ["Assistant", *head, "Reviewed"], rows)


def _reviewed(each: AssistantFindings) -> Filter:
    return {"assistant": each.id, "counted in": "reviewed"}


def _cell(rate: CorrectedRate | None, each: AssistantFindings) -> Cell:
    if rate is None:
        return Cell("", NO_FIGURE)
    return Cell(percent(rate.value), between(rate.low, rate.high), _reviewed(each), strong=True)


def _line(label: str, each: AssistantFindings, name: str) -> Line:
    own = each.corrected
    if own is None or (rate := getattr(own, name)) is None:
        return Line(label=label, note=NO_FIGURE if own else "not corrected")
    return Line(
        label=label,
        value=percent(rate.value),
        note=f"{between(rate.low, rate.high)} · {own.reviewed:,} of {own.answers:,} reviewed",
        evidence=_reviewed(each),
        interval=(rate.low, rate.value, rate.high),
    )
