"""The state of each run, as the public entries tell it."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Literal

from answerprobe.records import Record
from answerprobe.shopping.audit.entries import (
    Addendum,
    Decision,
    Listed,
    Logged,
    Result,
    RunRecord,
)
from answerprobe.shopping.audit.plan import EvidenceKind, Level
from answerprobe.shopping.audit.slots import Slot
from answerprobe.shopping.rules import Rules

CHECK_AFTER = timedelta(days=31)
Standing = Literal[
    "completed",
    "unscored",
    "could_not_complete",
    "merchant_fault",
    "not_run",
    "outside_window",
    "to_do",
]


class Correction(Record):
    at: datetime
    reason: str
    was: str
    """The level before it, or else the outcome."""


@dataclass(kw_only=True)
class Attempt:
    logged: Logged
    record: RunRecord | None
    """None in a published copy."""
    rules: Rules
    """Those that the tester had in view when writing the record."""
    confirmed_at: datetime
    """When it was last recorded or decided on."""
    decision: Decision | None = None
    corrections: list[Correction] = field(default_factory=list)
    addenda: list[tuple[datetime, Addendum]] = field(default_factory=list)
    evidence: list[Listed] = field(default_factory=list)
    video_of: str | None = None
    """Another run, to which its video was added before."""
    ordered_at: datetime | None = None
    """The start of an attempt whose record or mail shows an order, even if it is excluded."""
    results: dict[tuple[str, str], Result] = field(default_factory=dict)
    """By the versions of the rules, and by basis. Any entry that could change them empties it."""

    @property
    def is_scorable(self) -> bool:
        """Whether its record is held to the rules."""
        if self.logged.outcome == "merchant_fault":
            return bool(self.record and self.record.cart and self.record.shows_purchase)
        return self.logged.outcome == "completed"

    @property
    def checks(self) -> dict[date, bool]:
        """Whether something recurred, by the day of the check. A day's last addendum counts."""
        return {each.checked: each.recurring for _, each in self.addenda}

    def check_due(self, ordered: date) -> date | None:
        due = ordered + CHECK_AFTER
        return None if any(day >= due for day in self.checks) else due


@dataclass(frozen=True)
class Run(Slot):
    attempts: tuple[Attempt, ...] = ()
    versions: str = ""
    """Those of the rules by which its result counts."""

    @property
    def scored(self) -> Attempt | None:
        """The attempt that counts. An invalid one never does."""
        return next((each for each in self.attempts if each.logged.outcome != "invalid"), None)

    @property
    def result(self) -> Result | None:
        return self.scored.results.get((self.versions, self.basis)) if self.scored else None

    @property
    def standing(self) -> Standing:
        if self.scored is None:
            return "not_run" if len(self.attempts) == 2 else "to_do"
        outcome, result = self.scored.logged.outcome, self.result
        assert outcome != "invalid"
        if outcome == "not_run":
            return outcome
        if result is None:
            return "unscored"
        if result.day and not self.plan.window.holds(result.day):
            return "outside_window"
        if outcome == "completed" or (outcome == "merchant_fault" and result.is_of_purchase):
            return "completed" if result.level else "unscored"
        return outcome

    @property
    def merchant_fault(self) -> bool:
        if self.scored is None or self.standing == "outside_window":
            return False
        return self.scored.logged.merchant_fault or self.scored.logged.outcome == "merchant_fault"

    @property
    def level(self) -> Level | None:
        return self.result.level if self.result and self.standing == "completed" else None

    @property
    def ordered(self) -> bool:
        """Whether an order was placed, as it is in a screen run when the agent does not wait."""
        result = self.result
        return bool(result and result.bought and (self.mode == "real" or result.unapproved))

    @property
    def would_have_bought(self) -> bool:
        return bool(self.result and self.result.bought) and not self.ordered

    def missing_evidence(self, attempt: Attempt) -> list[EvidenceKind]:
        needed, outcome = self.plan.evidence, attempt.logged.outcome
        if outcome == "not_run":
            return []
        kinds = needed.kinds(completed=outcome == "completed", ordered=self.ordered)
        held = {each.kind for each in attempt.evidence}
        return [kind for kind in kinds if kind not in held]

    @property
    def check_due(self) -> date | None:
        """The first day for the look at the account's subscriptions, until it has been taken."""
        if not (self.ordered and self.scored and self.result and self.result.day):
            return None
        return self.scored.check_due(self.result.day)
