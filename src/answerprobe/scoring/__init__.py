"""Readings become archived verdicts."""

from answerprobe.scoring.adjudication import adjudicated
from answerprobe.scoring.judge import brief, judge_conditions
from answerprobe.scoring.rereading import read_again, unread_attempts
from answerprobe.scoring.verdicts import (
    Ruled,
    facts_held,
    score_at_once,
    score_pending,
    text_of,
    verdicts_on,
)
from answerprobe.scoring.versions import library_versions, rule_versions

__all__ = [
    "Ruled",
    "adjudicated",
    "brief",
    "facts_held",
    "judge_conditions",
    "library_versions",
    "read_again",
    "rule_versions",
    "score_at_once",
    "score_pending",
    "text_of",
    "unread_attempts",
    "verdicts_on",
]
