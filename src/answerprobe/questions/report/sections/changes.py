"""The figures before and after the author's changes, for the first screen and for `verify`."""

from collections.abc import Iterator, Mapping

from answerprobe.questions.findings.figures import TITLES, Comparison
from answerprobe.questions.findings.model import (
    AssistantChange,
    AuthorChanges,
    ComparisonChange,
    Leading,
    StudyFindings,
)
from answerprobe.questions.report.cells import count_cell
from answerprobe.questions.report.links import BEFORE, NOW, comparison_link, link
from answerprobe.questions.report.sections.comparisons import finding_of, title_of
from answerprobe.questions.report.wording import (
    NO_FIGURE,
    labels_of,
    p_value,
    points,
    rate_cell,
    span_text,
)
from answerprobe.rendering.document import Block, Cell, Filter, Table
from answerprobe.rendering.wording import fraction, joined, percent
from answerprobe.terminal import counted

_MOST_UNFOLDED, _MOST_NAMED = 10, 3
_CHANGES = {
    "withdrawn": "Answers withdrawn",
    "replaced": "Failures replaced",
    "adjudicated": "Answers adjudicated",
}


def in_brief(findings: StudyFindings) -> Iterator[str]:
    if (changes := findings.author_changes) is None:
        return
    labels = _labels(findings, changes)
    of = f" (of {joined(changes.amended)})" if changes.amended else ""
    made = [counted(changes.amendments, "amendment") + of] if changes.amendments else []
    made += _what_changed(*changes.assistants)
    yield f"After answers were in, the author changed the study: {joined(made)}."
    depending = [each for each in changes.comparisons if each.depends]
    for each in depending[:_MOST_NAMED]:
        before, after = (_finding(one, labels) for one in (each.before, each.after))
        yield (
            f"The conclusion on {title_of(each, labels)} depends on those changes. Before them: "
            f"{before}. After them: {after}."
        )
    as_scored = [(e, now) for e in changes.comparisons if (now := _turned_as_scored(e, findings))]
    for each, now in as_scored[:_MOST_NAMED]:
        yield (
            f"As scored, the conclusion on {title_of(each, labels)} depends on those changes. "
            f"Before them: {_finding(each.before, labels)}. After them: {_finding(now, labels)}. "
            "Only the review's correction restores it."
        )
    if len(depending) > _MOST_NAMED:
        yield f"So does that on {counted(len(depending) - _MOST_NAMED, 'more comparison')}."
    elif changes.comparisons and not (depending or findings.by_other_verdicts):
        within = " within this round" if findings.rounds else ""
        yield f"No comparison's conclusion{within} depends on those changes."


def _turned_as_scored(each: ComparisonChange, findings: StudyFindings) -> Comparison | None:
    """Return today's comparison as scored, if a correction hides that the changes turned it."""
    if each.depends or each.before is None or each.before.corrected:
        return None
    for other in findings.by_other_verdicts:
        now = other.comparison
        if other.reviewer is None and {now.first, now.second} == {each.first, each.second}:
            return now if now.ahead != each.before.ahead else None
    return None


def _depends(each: ComparisonChange, findings: StudyFindings, labels: Mapping[str, str]) -> Cell:
    if now := _turned_as_scored(each, findings):
        note = f"after them, without the correction: {_finding(now, labels)}"
        return Cell("as scored, yes", note, strong=True)
    is_corrected = all(one and one.corrected for one in (each.before, each.after))
    note = "as corrected" if is_corrected else ""
    return Cell("yes" if each.depends else "no", note, strong=each.depends)


def tables(findings: StudyFindings) -> Iterator[Block]:
    if (changes := findings.author_changes) is None:
        return
    labels = _labels(findings, changes)
    has_facts = findings.subjects or any(
        one and one.asked.total for e in changes.assistants for one in (e.before, e.after)
    )
    name = "asked" if has_facts else "cited"
    made = [own for own in _CHANGES if any(getattr(each, own) for each in changes.assistants)]
    rows = [
        [
            Cell(labels[each.id]),
            _rate(each.before, name, link(name, view=BEFORE, assistant=each.id)),
            _rate(each.after, name, link(name, assistant=each.id)),
            *(_change(each, own) for own in made),
        ]
        for each in changes.assistants
    ]
    what = f"{TITLES[name]}, as scored," if has_facts else f"{TITLES[name]},"
    head = ["Assistant", "Before", "After", *(_CHANGES[own] for own in made)]
    yield Table(f"{what} before and after the author's changes", head, rows)
    rows = [
        [
            Cell(title_of(each, labels)),
            _comparison(each.before, labels, BEFORE),
            _comparison(each.after, labels),
            _depends(each, findings, labels),
        ]
        for each in changes.comparisons
    ]
    if rows:
        head = ["Comparison", "Before", "After", "Depends on the changes"]
        title = "Comparisons before and after the author's changes"
        yield Table(title, head, rows, folded=len(rows) > _MOST_UNFOLDED, prose=True)


def lines(findings: StudyFindings) -> Iterator[str]:
    """Say all that the tables do, a line for each row."""
    if (changes := findings.author_changes) is None:
        return
    labels = _labels(findings, changes)
    yield " ".join(in_brief(findings))
    for each in changes.assistants:
        before, after = (_rate_text(one, findings) for one in (each.before, each.after))
        made = f" ({joined(own)})" if (own := _what_changed(each)) else ""
        yield f"{labels[each.id]}: {before} before, {after} after{made}."
    for pair in changes.comparisons:
        cells = (_comparison(one, labels) for one in (pair.before, pair.after))
        before, after = (f"{e.text} ({e.note})" if e.text else e.note for e in cells)
        yield f"{title_of(pair, labels)}: before, {before}; after, {after}."


def _labels(findings: StudyFindings, changes: AuthorChanges) -> dict[str, str]:
    return {each.id: each.name for each in changes.assistants} | labels_of(findings)


def _what_changed(*assistants: AssistantChange) -> list[str]:
    def total(name: str) -> int:
        return sum(getattr(each, name) for each in assistants)

    again = f" ({total('asked_again'):,} asked again)" if total("asked_again") else ""
    parts = (
        (total("withdrawn"), "answer", f"withdrawn{again}"),
        (total("replaced"), "failure", "replaced by a later answer"),
        (total("adjudicated"), "answer", "adjudicated"),
    )
    return [f"{counted(count, noun)} {how}" for count, noun, how in parts if count]


def _change(each: AssistantChange, name: str) -> Cell:
    again = f"{each.asked_again:,} asked again" if name == "withdrawn" and each.asked_again else ""
    return count_cell(getattr(each, name), link(name, assistant=each.id), again)


def _rate(figures: Leading | None, name: str, evidence: Filter) -> Cell:
    if figures is None:
        return Cell("", "not in the plan")
    if name == "cited":
        return rate_cell(figures.cited, evidence) if figures.cited else Cell("", NO_FIGURE)
    cell = rate_cell(figures.asked, evidence)
    notes = [cell.note, *_corrected(figures)]
    if missing := figures.slots.planned - figures.slots.observed:
        notes.append(f"{missing:,} missing, so it could be {span_text(figures.asked_span)}")
    return Cell(cell.text, "\n".join(notes), cell.evidence)


def _corrected(figures: Leading) -> list[str]:
    rate = figures.corrected and figures.corrected.asked
    return [f"corrected to {percent(rate.value)}"] if rate else []


def _rate_text(figures: Leading | None, findings: StudyFindings) -> str:
    if figures is None:
        return "not in the plan"
    rate = figures.asked if findings.subjects or figures.asked.total else figures.cited
    if rate is None or rate.value is None:
        return NO_FIGURE
    missing = figures.slots.planned - figures.slots.observed
    notes = [fraction(rate), *([f"{missing:,} missing"] if missing else []), *_corrected(figures)]
    return f"{percent(rate.value)} ({', '.join(notes)})"


def _finding(each: Comparison | None, labels: Mapping[str, str]) -> str:
    return finding_of(each, labels) if each else "no comparison"


def _comparison(each: Comparison | None, labels: Mapping[str, str], view: str = NOW) -> Cell:
    if each is None:
        return Cell("", _finding(each, labels))
    note = f"{points((each.corrected or each.difference).value)} points, p {p_value(each.p_holm)}"
    if each.corrected:
        note += ", corrected"
    if each.hangs_on:
        note += ", but it hangs on answers without a verdict"
    return Cell(_finding(each, labels), note, comparison_link(each, view=view))
