"""The content of a question study's report."""

from answerprobe.findings import Findings
from answerprobe.report.document import Document
from answerprobe.report.sections import (
    accuracy,
    breakdowns,
    comparisons,
    provenance,
    questions,
    sources,
    summary,
)

_ACCURACY_STUDY = (summary, accuracy, comparisons, breakdowns, questions, sources, provenance)
_SOURCE_STUDY = (summary, sources, accuracy, questions, provenance)


def document_of(findings: Findings) -> Document:
    order = _ACCURACY_STUDY if findings.subjects else _SOURCE_STUDY
    return Document(
        title=findings.study,
        dateline=provenance.dates_text(findings),
        sections=[section for module in order for section in module.sections(findings)],
    )
