"""Readings become archived verdicts."""

from answerprobe.scoring.rules import assess, score_pending

__all__ = ["assess", "score_pending"]
