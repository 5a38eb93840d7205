"""Figures become text and pages for people, and JSON and tables for programs."""

from answerprobe.report.answer import answer_text
from answerprobe.report.forecast import forecast_text
from answerprobe.report.formats import report_text
from answerprobe.report.json import json_lines, json_text
from answerprobe.report.sheets import csv_lines, xlsx_bytes
from answerprobe.report.text import findings_text
from answerprobe.report.verification import verification_text

__all__ = [
    "answer_text",
    "csv_lines",
    "findings_text",
    "forecast_text",
    "json_lines",
    "json_text",
    "report_text",
    "verification_text",
    "xlsx_bytes",
]
