"""The archive becomes figures and tidy rows."""

from answerprobe.findings.answers import Answer, answer_of, raw_response
from answerprobe.findings.compute import archived_form, findings_of
from answerprobe.findings.model import AssistantFindings, Findings
from answerprobe.findings.tables import TABLES, attempt_rows

__all__ = [
    "TABLES",
    "Answer",
    "AssistantFindings",
    "Findings",
    "answer_of",
    "archived_form",
    "attempt_rows",
    "findings_of",
    "raw_response",
]
