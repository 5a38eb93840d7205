"""Slots: the planned calls."""

from dataclasses import dataclass
from typing import Literal

from answerprobe.records.conditions import Conditions
from answerprobe.records.questions import Question

Outcome = Literal["observed", "refused", "truncated", "timed_out", "failed", "not_run"]

SETTLING: frozenset[Outcome] = frozenset({"observed", "refused", "truncated"})
"""The first attempt with one of these outcomes settles its slot for good."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Slot:
    """One assistant, question, language and repeat. Repeats count from 1."""

    id: str
    assistant: Conditions
    question: Question
    language: str
    repeat: int
