"""Decide whether a slot is tried again, and when an assistant is not worth asking any more."""

from dataclasses import dataclass

from tenacity import RetryCallState, wait_exponential, wait_random

from answerprobe.providers import Fault
from answerprobe.providers.replies import Reply

LONGEST_WAIT = 900
"""A provider that asks for a longer wait, in seconds, is left for a later run."""
_MOST_RATE_LIMITS = 50
_HOPELESS_STREAK = 10
_BACKOFF = wait_exponential(0.5, max=30) + wait_random(0, 0.5)


@dataclass
class Tries:
    """What one slot has left in this run."""

    left: int
    number: int
    """That of the slot's latest attempt, over all runs."""
    rate_limits: int = 0
    fault: Fault | None = None

    def note(self, fault: Fault | None) -> bool:
        """Count an attempt, and return whether another is due."""
        self.fault = fault
        if fault is None or fault.kind in ("final", "account"):
            return False
        if fault.kind == "rate_limit":  # the account's pace was at fault, not this slot
            self.rate_limits += 1
            return self.rate_limits < _MOST_RATE_LIMITS
        self.left -= 1
        return self.left > 0

    def wait(self, state: RetryCallState) -> float:
        if self.fault is None or self.fault.kind == "rate_limit":
            return 0  # the account's pause does the waiting
        return max(self.fault.wait or 0, _BACKOFF(state))


class Streak:
    """Notices when slot after slot fails in one way that no question can cause."""

    def __init__(self) -> None:
        self._reason: str | None = None
        self._length = 0

    def is_hopeless(self, reply: Reply, fault: Fault | None, reason: str | None) -> bool:
        unreachable = reply.breakdown is not None and reply.breakdown.kind == "unreachable"
        if not (unreachable or (fault and fault.kind == "final")):
            reason = None
        self._length = self._length + 1 if reason and reason == self._reason else 1
        self._reason = reason
        return self._length >= _HOPELESS_STREAK
