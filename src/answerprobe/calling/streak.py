"""Notice when call after call to one model fails, and say when to stop asking it."""

import time
from collections import defaultdict

from answerprobe.calling.tries import LONGEST_WAIT, Failure

_CALLS, _SLOTS = 10, 3
"""A long streak has this many failures of one kind, over this many slots. Late ones count twice."""
_PROBES = 3
_LONGEST_PAUSE = 60
_PATIENCE_AT_START, _PATIENCE = 30, 120


class Streak:
    """The failures since a model's last answer.

    A long streak may be a passing outage, or a few hard questions that hold up every worker. So
    single calls for other slots, the probes, decide whether the model is worth asking.
    """

    def __init__(self, timeout: float) -> None:
        self.answers = self.probes = self._costly_probes = 0
        self.failure: Failure | None = None
        """The latest failure of a long streak. None while there is no such streak."""
        self._timeout = timeout
        self._slots: dict[str, list[str]] = defaultdict(list)
        self._began = self._answered = self._since = time.monotonic()

    def note(self, slot: str, failure: Failure | None, *, is_probe: bool) -> None:
        if failure is None:
            self.answers += 1
            self._answered = time.monotonic()
            self.failure, self.probes, self._costly_probes = None, 0, 0
            self._slots.clear()
        elif failure.fault.kind != "rate_limit" or not failure.is_rejected:
            self.probes += is_probe
            self._costly_probes += is_probe and failure.kind != "outage"
            slots = self._slots[failure.kind or failure.reason]
            slots += [slot, slot] if failure.is_late else [slot]
            if self.failure:
                self.failure = failure
            elif len(slots) >= _CALLS and len(set(slots)) >= _SLOTS:
                self.failure, self._since = failure, time.monotonic()

    @property
    def outweighs_answers(self) -> bool:
        return len({slot for slots in self._slots.values() for slot in slots}) > self.answers

    @property
    def pause(self) -> float:
        """The seconds to wait before the next probe of an outage."""
        asked = self.failure.fault.wait if self.failure else None
        return max(asked or 0, min(_LONGEST_PAUSE, 2.0 ** (self.probes - 1)))

    @property
    def is_hopeless(self) -> bool:
        enough = _PROBES if self.answers else 1
        # An outage costs only time, and a run that has gone on for long can spare more of it.
        least = min(self._timeout, _PATIENCE if self.answers else _PATIENCE_AT_START)
        patience = max(least, min(self._answered - self._began, LONGEST_WAIT))
        has_waited = self.probes >= enough and time.monotonic() - self._since >= patience
        return has_waited or self._costly_probes >= enough
