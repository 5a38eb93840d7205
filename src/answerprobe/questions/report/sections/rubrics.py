"""What reviewers chose under each registered rubric."""

from collections.abc import Iterable, Iterator, Mapping

from answerprobe.questions.findings.model import StudyFindings
from answerprobe.questions.findings.rubrics import Coded, RubricFindings
from answerprobe.questions.report.links import link
from answerprobe.questions.report.sections.reviews import COMBINED, mutual_table
from answerprobe.questions.report.wording import labels_of
from answerprobe.rendering.document import Block, Cell, Paragraph, Section, Table
from answerprobe.rendering.wording import between, joined, percent
from answerprobe.terminal import counted


def sections(findings: StudyFindings) -> Iterator[Section]:
    if findings.rubrics:
        yield Section("Rubrics", list(rubric_blocks(findings.rubrics, labels_of(findings))))


def rubric_blocks(rubrics: Iterable[RubricFindings], labels: Mapping[str, str]) -> Iterator[Block]:
    for rubric in rubrics:
        title = f"{rubric.id}: {rubric.question}"
        coders = {str(who): None for each in rubric.assistants.values() for who in each.reviewers}
        if not coders:
            yield Paragraph(f"{title} Nobody has coded an answer yet.")
            continue
        rows = [
            [Cell(labels.get(name, name)), *_cells(rubric.id, name, each)]
            for name, each in rubric.assistants.items()
        ]
        yield Table(title, ["Assistant", *rubric.choices, "Coded"], rows)
        yield Paragraph(
            f"Shares of the coded answers, with 95% intervals. Coded by {joined([*coders])}."
            + (f" {COMBINED}" if len(coders) > 1 or rubric.between_reviewers else "")
        )
        if rubric.between_reviewers:
            title = f"Agreement between coders on {rubric.id}"
            yield mutual_table(title, rubric.between_reviewers, rubric.id)


def _cells(rubric: str, assistant: str, each: Coded) -> Iterator[Cell]:
    for share in each.shares:
        chosen = link("choice", rubric, share.choice, assistant=assistant)
        yield Cell(percent(share.value), between(share.low, share.high), chosen)
    mark = "" if each.random else "\nNOT a whole draw"
    coded = link("coded", rubric, assistant=assistant)
    yield Cell(f"{each.answers:,}", counted(each.clusters, each.unit) + mark, coded)
