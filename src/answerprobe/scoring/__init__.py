"""Readings become archived verdicts."""

from answerprobe.scoring.judge import brief, judge_conditions
from answerprobe.scoring.verdicts import rule_versions, score_pending, verdicts_on

__all__ = ["brief", "judge_conditions", "rule_versions", "score_pending", "verdicts_on"]
