"""Figures become text for people and JSON for programs."""

from answerprobe.report.answer import answer_text
from answerprobe.report.forecast import forecast_text
from answerprobe.report.json import json_lines, json_text
from answerprobe.report.text import findings_text
from answerprobe.report.verification import verification_text

__all__ = [
    "answer_text",
    "findings_text",
    "forecast_text",
    "json_lines",
    "json_text",
    "verification_text",
]
