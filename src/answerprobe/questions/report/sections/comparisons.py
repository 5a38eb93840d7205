"""Paired comparisons. One that could be noise names no winner."""

from collections.abc import Iterator, Mapping

from answerprobe.questions.findings.figures import Comparison
from answerprobe.questions.findings.model import StudyFindings
from answerprobe.questions.report.wording import labels_of, p_value, points
from answerprobe.rendering.document import Block, Cell, Paragraph, Section, Table
from answerprobe.rendering.wording import joined, percent, spaced
from answerprobe.stats import FEW_CLUSTERS
from answerprobe.terminal import counted

UNCLEAR = "no clear difference"

_TITLES = {
    "assistants": "Assistant against assistant",
    "search": "Search on against off",
    "languages": "Language against language",
}
_HEAD = ("First against second", "Finding", "First", "Second", "Difference", "p (Holm)", "Paired")
_MOST_UNFOLDED = 12


def sections(findings: StudyFindings) -> Iterator[Section]:
    if not findings.comparisons:
        return
    labels = labels_of(findings)
    blocks: list[Block] = [Paragraph(_method(findings))]
    for kind, title in _TITLES.items():
        if rows := [_row(each, labels) for each in findings.comparisons if each.kind == kind]:
            clear = sum(row[1].strong for row in rows)
            title += f": {clear:,} of {len(rows):,} clear"
            blocks.append(Table(title, _HEAD, rows, folded=len(rows) > _MOST_UNFOLDED))
    yield Section("Comparisons", blocks)


def in_brief(findings: StudyFindings) -> Iterator[str]:
    pairs = [each for each in findings.comparisons if each.kind != "languages"]
    clear = sum(each.clear for each in pairs)
    if pairs and not clear:
        yield f"There is {UNCLEAR} between them."
    elif len(pairs) == 1:
        yield "The difference between them is clear."
    elif pairs:
        yield f"The difference is clear for {clear:,} of the {len(pairs):,} pairs of assistants."
    if unsure := sum(bool(each.hangs_on) for each in pairs):
        yield f"For {counted(unsure, 'pair')}, undecided or missing answers could overturn the gap."


def _method(findings: StudyFindings) -> str:
    few = min(each.difference.clusters for each in findings.comparisons) < FEW_CLUSTERS
    return (
        "A comparison takes “asked” on the questions that both sides answered, each question "
        "counting once. A difference is clear when its p-value is below 0.05 after Holm's "
        f"correction for the study's {counted(len(findings.comparisons), 'comparison')}, and "
        "when undecided and missing answers could not overturn it. The 95% "
        f"intervals are not corrected. “{UNCLEAR.capitalize()}” does not mean equal"
        + (", least of all with as few clusters as here." if few else ".")
    )


def _title(each: Comparison, labels: Mapping[str, str]) -> str:
    sides = " against ".join(_sides(each, labels))
    return f"{labels[each.first.assistant]}: {sides}" if each.kind == "languages" else sides


def _finding(each: Comparison, labels: Mapping[str, str]) -> str:
    first, second = _sides(each, labels)
    return f"{first if each.difference.value > 0 else second} is ahead" if each.clear else UNCLEAR


def _hangs_on(each: Comparison) -> str:
    facts = [f"{count:,} {spaced(why)}" for why, count in each.hangs_on.items()]
    return f"it hangs on asked facts without a verdict: {joined(facts)}" if facts else ""


def _interval(each: Comparison) -> str:
    return f"{points(each.difference.low)} to {points(each.difference.high)}"


def _sides(each: Comparison, labels: Mapping[str, str]) -> list[str]:
    return [side.language or labels[side.assistant] for side in (each.first, each.second)]


def _row(each: Comparison, labels: Mapping[str, str]) -> list[Cell]:
    found, sides = each.difference, (each.first, each.second)
    evidence = {
        "assistant": list(dict.fromkeys(side.assistant for side in sides)),
        "language": [side.language for side in sides if side.language],
        "counted in": ["asked"],
    }
    return [
        Cell(_title(each, labels)),
        Cell(_finding(each, labels), _hangs_on(each), strong=each.clear),
        Cell(percent(found.first)),
        Cell(percent(found.second)),
        Cell(f"{points(found.value)} points", _interval(each), evidence),
        Cell(p_value(each.p_holm)),
        Cell(counted(found.pairs, "question"), counted(found.clusters, "cluster")),
    ]
