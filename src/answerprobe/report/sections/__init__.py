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

_ORDER = (summary, accuracy, comparisons, breakdowns, questions, sources, provenance)


def document_of(findings: Findings) -> Document:
    return Document(
        title=findings.study,
        dateline=provenance.dates_text(findings),
        sections=[section for module in _ORDER for section in module.sections(findings)],
    )
