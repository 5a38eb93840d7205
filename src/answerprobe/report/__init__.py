"""Figures become text and pages for people, and JSON and tables for programs."""

from answerprobe.report.forecast import forecast_text
from answerprobe.report.formats import report_text
from answerprobe.report.json import json_lines, json_text
from answerprobe.report.sheets import csv_lines, xlsx_bytes
from answerprobe.report.text import agreement_text, findings_text

__all__ = [
    "agreement_text",
    "csv_lines",
    "findings_text",
    "forecast_text",
    "json_lines",
    "json_text",
    "report_text",
    "xlsx_bytes",
]
