"""Tell what kind of failure an attempt was, and decide whether its slot is tried again."""

from dataclasses import dataclass
from typing import Literal, Self

from tenacity import RetryCallState, wait_exponential, wait_random

from answerprobe.providers import Fault
from answerprobe.providers.body import Json, at, parse
from answerprobe.providers.faults import error_message
from answerprobe.providers.readings import Reading
from answerprobe.providers.replies import Reply
from answerprobe.providers.streams import unstreamed

LONGEST_WAIT = 900
"""A provider that asks for a longer wait, in seconds, is left for a later run."""
_MOST_RATE_LIMITS = 50
_MOST_LATE = 2
"""One more try covers a connection that hung. A model that needs longer would be paid each time."""
_BACKOFF = wait_exponential(0.5, max=30) + wait_random(0, 0.5)
_GATEWAY_TIMEOUTS = (408, 504, 524)
_LONG_CALL = 25
"""Seconds. Few gateways give up on a call sooner."""
_ADVICE = {
    "timeout": "Raise timeout under [collection], or lower the model's effort",
    "dropped": "A gateway ends long calls: change api_base, or lower the model's effort",
    "outage": "Check api_base, or wait until the provider is back",
    "empty": "Raise max_tokens or lower effort, or change the model",
    None: "Check the model, its conditions and api_base",
}


@dataclass(frozen=True)
class Failure:
    """An attempt that settled nothing."""

    fault: Fault
    reason: str
    kind: Literal["timeout", "dropped", "outage", "empty"] | None
    is_late: bool = False
    """It ended while the model was still working, which is billed."""
    is_rejected: bool = False
    """The provider did no work on it."""

    @classmethod
    def of(cls, fault: Fault, reading: Reading, last: Reply, seconds: float, limit: float) -> Self:
        """`last` is the last reply of an attempt that took `seconds`, of at most `limit`."""
        reason, broke = reading.reason or "", last.breakdown and last.breakdown.kind
        # Gateways send spaces while the model works. A body that has begun was held up on its way.
        is_unfinished = not (last.status == 200 and last.body.lstrip().startswith(b"{") and broke)
        if broke == "timeout":
            return cls(fault, reason, "timeout", is_late=is_unfinished)
        was_dropped = broke == "connection" or last.status in _GATEWAY_TIMEOUTS
        if was_dropped and is_unfinished and seconds >= min(_LONG_CALL, limit / 2):
            return cls(fault, reason, "dropped", is_late=True)
        body = parse(unstreamed(last.body)) or {}
        has_error = bool(error_message(body))
        has_output = any(body.get(key) for key in ("choices", "output", "candidates"))
        is_limited = fault.kind == "rate_limit"
        is_rejected = (
            broke in ("unreachable", "not_sent")
            or (last.status or 0) >= 300
            or (not _has_begun(body) and (is_limited or (has_error and not has_output)))
        )
        if fault.kind == "passing" and (is_rejected or broke):
            return cls(fault, reason, "outage", is_rejected=is_rejected)
        kind: Literal["empty"] | None = "empty" if "answer is empty" in reason else None
        return cls(fault, reason, kind, is_rejected=is_rejected)

    @property
    def advice(self) -> str:
        return _ADVICE[self.kind]


def _has_begun(body: Json) -> bool:
    """Whether the model had written something, if only reasoning, before an error."""
    choices = body.get("choices")
    message = at(choices[0], "message") if isinstance(choices, list) and choices else None
    return any(at(message, key) for key in ("content", "reasoning", "reasoning_content")) or any(
        body.get(key) for key in ("output", "candidates", "content")
    )


@dataclass
class Tries:
    """What one slot has left in this run."""

    left: int
    number: int
    """That of the slot's latest attempt, over all runs."""
    rate_limits: int = 0
    late: int = 0
    fault: Fault | None = None

    def note(self, fault: Fault | None, *, is_late: bool = False, is_free: bool = True) -> bool:
        """Count an attempt, and return whether another is due."""
        self.fault = fault
        if fault is None or fault.kind in ("final", "account"):
            return False
        if fault.kind == "rate_limit" and is_free:  # the account's pace was at fault, not the slot
            self.rate_limits += 1
            return self.rate_limits < _MOST_RATE_LIMITS
        self.left -= 1
        self.late += is_late
        return self.left > 0 and self.late < _MOST_LATE

    def wait(self, state: RetryCallState) -> float:
        if self.fault is None or self.fault.kind == "rate_limit":
            return 0  # the account's pause does the waiting
        return max(self.fault.wait or 0, _BACKOFF(state))
