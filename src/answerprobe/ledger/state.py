"""What is kept in memory about a slot. Texts stay in the archive until they are wanted."""

import sys
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self

from answerprobe.records.claims import Result, Verdict
from answerprobe.records.conditions import Sent
from answerprobe.records.slots import SETTLING, Outcome, Slot


@dataclass(kw_only=True, slots=True)
class Collected:
    """A finished attempt, in brief."""

    attempt: int
    at: datetime
    imported: bool
    sent: Sent | None
    retry_due: bool
    outcome: Outcome = "failed"
    reading_entry: int = 0
    model: str | None = None
    searched: bool | None = None
    search_failed: bool = False

    def take_reading(self, entry: int, reading: dict[str, Any]) -> None:
        self.reading_entry = entry
        self.outcome = reading["outcome"]
        self.model = reading.get("model")
        self.searched = reading.get("searched")
        found = reading["cited"] or reading.get("retrieved")
        self.search_failed = bool(reading["search_errors"]) and not found


@dataclass(frozen=True, kw_only=True, slots=True)
class Score:
    """The countable part of an answer's verdicts."""

    entry: int
    refused: bool
    result: Result | None
    claims: tuple[tuple[str | None, Verdict], ...]
    asked: tuple[str, ...]
    stated_rightly: tuple[str, ...]
    unpublished: tuple[str, ...]
    other_language: bool

    @classmethod
    def of(cls, entry: int, assessment: dict[str, Any]) -> Self:
        claims: Any = tuple(
            (claim.get("fact"), sys.intern(claim["verdict"])) for claim in assessment["claims"]
        )
        return cls(
            entry=entry,
            refused=assessment["refused"],
            result=assessment.get("result"),
            claims=claims,
            asked=tuple(assessment["asked"]),
            stated_rightly=tuple(assessment["stated_rightly"]),
            unpublished=tuple(assessment["unpublished"]),
            other_language="other_language" in assessment,
        )


@dataclass(slots=True)
class SlotState:
    slot: Slot
    entries: list[int] = field(default_factory=list)
    attempts: int = 0
    """Attempts begun, interrupted ones included."""
    judge_attempts: int = 0
    judge_reading: int = 0
    """The entry of the judge's latest whole reply."""
    collected: Collected | None = None
    """The attempt that settled the slot, or else the last one that finished."""
    score: Score | None = None

    @property
    def settled(self) -> bool:
        return self.collected is not None and self.collected.outcome in SETTLING

    @property
    def outcome(self) -> Outcome:
        if self.score and self.score.refused:
            return "refused"
        return self.collected.outcome if self.collected else "not_run"

    @property
    def unscored(self) -> bool:
        return self.score is None and self.outcome == "observed"

    def is_due(self, retry_failed: bool) -> bool:
        """Whether a run asks this slot: it is not begun, was cut short, or is to be retried."""
        if self.settled or self.slot.assistant.access == "manual":
            return False
        last = self.collected
        return retry_failed or last is None or last.retry_due or last.attempt < self.attempts
