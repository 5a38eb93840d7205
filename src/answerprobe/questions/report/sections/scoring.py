"""Who scored the answers, what they left undecided, and where they disagreed."""

from collections.abc import Iterator

from answerprobe.questions.findings.model import AssistantFindings, ScorerSummary, StudyFindings
from answerprobe.questions.report.cells import count_cell
from answerprobe.questions.report.links import link
from answerprobe.questions.report.wording import labels_of, quoted, span_text
from answerprobe.questions.state.reviews import OPINIONS
from answerprobe.rendering.document import Block, Cell, Paragraph, Section, Table
from answerprobe.rendering.wording import heading, joined
from answerprobe.terminal import counted


def sections(findings: StudyFindings) -> Iterator[Section]:
    if findings.subjects:
        yield Section("Scoring", list(_blocks(findings)))


def in_brief(findings: StudyFindings) -> Iterator[str]:
    every, labels = findings.assistants.values(), labels_of(findings)
    apart = ", except where an adjudication decided" if findings.adjudications else ""
    yield f"The answers were scored by {scorers_text(findings)}{apart}."
    undecided = sum(each.undecided_answers for each in every)
    counts = (
        f"{counted(undecided, 'answer')} {'has' if undecided == 1 else 'have'} an undecided fact"
    )
    counts = counts if undecided else "No fact is undecided"
    if len(findings.scorers) > 1:
        disputed = sum(each.disputed for each in every)
        counts += f", and {counted(disputed, 'answer')} {'is' if disputed == 1 else 'are'} disputed"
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
        f"correctly. It counts against {quoted('asked')}, and is not in {quoted('accuracy')}, "
        "whose range counts it first as wrong and then as right."
    )
    head = ["Assistant", "Undecided facts", f"Range of {quoted('accuracy')}"]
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
            *(
                count_cell(
                    counts.get(r, 0),
                    {**link("planned", assistant=each.id), f"result by {scorer}": r},
                )
                for r in results
            ),
        ]
        for each in findings.assistants.values()
        for scorer, counts in each.by_scorer.items()
    ]
    if rows:
        head = ["Assistant", *map(heading, OPINIONS), "No result"]
        yield Table("Each scorer's own results", head, rows, folded=True)


def _row(label: str, each: AssistantFindings) -> list[Cell]:
    span = each.accuracy_span
    undecided = link("undecided", assistant=each.id) if each.asked.total else None
    return [
        Cell(label),
        Cell(f"{each.undecided:,} of {each.asked.total:,}", evidence=undecided),
        Cell(span_text(span), "", link("accuracy_span", assistant=each.id) if span else None),
        count_cell(each.disputed, link("disputed", assistant=each.id)),
    ]
