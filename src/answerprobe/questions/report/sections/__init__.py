"""The content of a question study's report."""

from answerprobe.questions.findings.model import StudyFindings
from answerprobe.questions.report.sections import (
    accuracy,
    amendments,
    breakdowns,
    citations,
    comparisons,
    mentions,
    provenance,
    questions,
    reviews,
    rubrics,
    scoring,
    sources,
    summary,
)
from answerprobe.rendering.document import Document

_ACCURACY_STUDY = (
    summary, amendments, accuracy, comparisons, scoring, breakdowns, questions, sources, citations,
    mentions, rubrics, reviews, provenance,
)  # fmt: skip
_SOURCE_STUDY = (
    summary, amendments, mentions, rubrics, sources, citations, accuracy, questions, reviews,
    provenance,
)  # fmt: skip


def document_of(findings: StudyFindings) -> Document:
    order = _ACCURACY_STUDY if findings.subjects else _SOURCE_STUDY
    return Document(
        title=findings.study,
        dateline=provenance.dates_text(findings),
        sections=[section for module in order for section in module.sections(findings)],
    )
