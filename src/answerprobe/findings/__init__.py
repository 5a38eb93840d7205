"""The archive becomes figures and tidy rows."""

from answerprobe.findings.answers import Answer, answer_of, raw_response
from answerprobe.findings.archived import archived_form
from answerprobe.findings.attempts import attempt_rows
from answerprobe.findings.compute import findings_of
from answerprobe.findings.model import AssistantFindings, Findings
from answerprobe.findings.tables import COLUMNS, TABLES, columns_of, rows_of

__all__ = [
    "COLUMNS",
    "TABLES",
    "Answer",
    "AssistantFindings",
    "Findings",
    "answer_of",
    "archived_form",
    "attempt_rows",
    "columns_of",
    "findings_of",
    "raw_response",
    "rows_of",
]
