"""Paired comparisons. One that could be noise names no winner."""

from collections.abc import Iterator, Mapping

from answerprobe.questions.findings.figures import Comparison, Side
from answerprobe.questions.findings.model import ComparisonChange, StudyFindings
from answerprobe.questions.report.links import comparison_link
from answerprobe.questions.report.wording import labels_of, p_value, points, quoted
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


def hangs_on(each: Comparison) -> str:
    facts = [f"{count:,} {spaced(why)}" for why, count in each.hangs_on.items()]
    return f"it hangs on asked facts without a verdict: {joined(facts)}" if facts else ""


def _sides(each: Comparison | ComparisonChange, labels: Mapping[str, str]) -> list[str]:
    return [_name(side, labels) for side in (each.first, each.second)]


def _method(findings: StudyFindings) -> str:
    every = findings.comparisons
    family = f"the study's {counted(len(every), 'comparison')}"
    if any(each.exploratory for each in every):
        family = f"the primary comparisons, or for all {len(every):,} if it is exploratory"
    words = (
        f"A comparison takes {quoted('asked')} on the questions that both sides answered, each "
        "question counting once. A difference is clear when its p-value is below 0.05 after Holm's "
        f"adjustment for {family}, and when undecided and missing answers could not overturn it. "
        f"The 95% intervals are not adjusted. “{UNCLEAR.capitalize()}” does not mean equal"
    )
    if min(each.difference.clusters for each in every) < FEW_CLUSTERS:
        words += ", least of all with as few clusters as here"
    if any(each.corrected for each in every):
        words += (
            ". Where reviewers corrected both sides, the corrected difference decides. It also "
            "pairs refusals in prose, which count neither way unless reviewers call them answers"
        )
    return f"{words}."


def title_of(each: Comparison | ComparisonChange, labels: Mapping[str, str]) -> str:
    sides = " against ".join(_sides(each, labels))
    return f"{labels[each.first.assistant]} in {sides}" if each.first.language else sides


def finding_of(each: Comparison, labels: Mapping[str, str]) -> str:
    return f"{_name(each.ahead, labels)} is ahead" if each.ahead else UNCLEAR


def _name(side: Side, labels: Mapping[str, str]) -> str:
    return side.language or labels[side.assistant]


def _row(each: Comparison, labels: Mapping[str, str]) -> list[Cell]:
    found, evidence = each.corrected or each.difference, comparison_link(each)
    interval = f"{points(found.low)} to {points(found.high)}"
    paired = counted(found.clusters, "cluster")
    if (refused := found.pairs - each.difference.pairs) > 0:
        paired += f"\n{refused:,} refused by a side, as scored"
    if each.corrected:
        interval += f"\ncorrected; {points(each.difference.value)} as scored"
    return [
        Cell(title_of(each, labels), "exploratory" if each.exploratory else ""),
        Cell(finding_of(each, labels), hangs_on(each), strong=each.clear),
        Cell(percent(found.first), evidence=comparison_link(each, each.first)),
        Cell(percent(found.second), evidence=comparison_link(each, each.second)),
        Cell(f"{points(found.value)} points", interval, evidence),
        Cell(p_value(each.p_holm)),
        Cell(counted(found.pairs, "question"), paired, evidence),
    ]
