"""Who scored the answers, what they left undecided, and where they disagreed."""

from collections.abc import Iterator

from answerprobe.questions.findings.model import AssistantFindings, ScorerSummary, StudyFindings
from answerprobe.questions.report.wording import count_cell, labels_of, span_text
from answerprobe.questions.state.reviews import OPINIONS
from answerprobe.rendering.document import Block, Cell, Paragraph, Section, Table
from answerprobe.rendering.wording import heading, joined
from answerprobe.terminal import counted


def sections(findings: StudyFindings) -> Iterator[Section]:
    if findings.subjects:
        yield Section("Scoring", list(_blocks(findings)))


def in_brief(findings: StudyFindings) -> Iterator[str]:
    every, labels = findings.assistants.values(), labels_of(findings)
    yield f"The answers were scored by {scorers_text(findings)}."
    undecided = sum(each.undecided_answers for each in every)
    counts = f"{counted(undecided, 'answer')} {'is' if undecided == 1 else 'are'} undecided"
    counts = counts if undecided else "No answer is undecided"
    if len(findings.scorers) > 1:
        counts += f", and {sum(each.disputed for each in every):,} disputed"
    yield f"{counts}."
    if alike := [labels[each.id] for each in every if each.judged_by_its_maker]:
        yield f"The judge comes from the maker of {joined(alike)}."


def scorers_text(findings: StudyFindings) -> str:
    first, *later = findings.scorers
    if not later:
        return f"{first.description} alone"
    return ", then by ".join([first.description, *map(_with_its_part, later)])


def _with_its_part(scorer: ScorerSummary) -> str:
    part = "where that left a fact open" if scorer.decides == "open" else "which could overrule"
    return f"{scorer.description}, {part}"


def _blocks(findings: StudyFindings) -> Iterator[Block]:
    labels, several = labels_of(findings), len(findings.scorers) > 1
    words = (
        "An asked fact is undecided when no scorer could tell whether the answer states it "
        "rightly. It counts against “asked”, and is not in “accuracy”, whose span counts it first "
        "as wrong and then as right."
    )
    head = ["Assistant", "Undecided facts", "Span of accuracy"]
    if several:
        words += " An answer is disputed when a later scorer changed an earlier one's result."
        head.append("Disputed answers")
    rows = [_row(labels[each.id], each)[: len(head)] for each in findings.assistants.values()]
    yield Paragraph(words)
    yield Table("Undecided and disputed" if several else "Undecided", head, rows)
    results = (*OPINIONS, "none")
    rows = [
        [
            Cell(labels[each.id], scorer),
            *(count_cell(counts.get(r, 0), each, f"result by {scorer}", r) for r in results),
        ]
        for each in findings.assistants.values()
        for scorer, counts in each.by_scorer.items()
    ]
    if rows:
        head = ["Assistant", *map(heading, OPINIONS), "No result"]
        yield Table("Each scorer's own results", head, rows, folded=True)


def _row(label: str, each: AssistantFindings) -> list[Cell]:
    undecided = {"assistant": each.id, "counted in": "undecided"} if each.undecided else None
    return [
        Cell(label),
        Cell(f"{each.undecided:,} of {each.asked.total:,}", evidence=undecided),
        Cell(span_text(each.accuracy_span)),
        count_cell(each.disputed, each, "counted in", "disputed"),
    ]
