"""The findings as a notebook shows them."""

from dataclasses import replace

from answerprobe.questions.findings.model import Findings
from answerprobe.questions.report.sections import document_of
from answerprobe.rendering.page import fragment_html

# A notebook keeps every output, and these can run to thousands of rows.
_TOO_LONG = ("Breakdowns", "Questions")


def findings_fragment(findings: Findings) -> str:
    document = document_of(findings)
    sections = [each for each in document.sections if each.title not in _TOO_LONG]
    return fragment_html(replace(document, sections=sections))
