"""Share a run's time out among its phases."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import get_args

from answerprobe.shopping.checkout.records import Phase

_HOLD_ALL_WITHIN: tuple[Phase, ...] = ("retries", "interventions", "recording")


def wall_ms() -> int:
    """Return the time as a page gives it."""
    return time.time_ns() // 10**6


class Clock:
    """Each moment belongs to one phase, so the phases add up to the run."""

    def __init__(self) -> None:
        self._start = self._since = time.monotonic()
        self._seconds: dict[Phase, float] = dict.fromkeys(get_args(Phase), 0.0)
        self.phase: Phase = "recording"
        self.is_held = False
        """While it is, `during` changes nothing."""

    @property
    def ms(self) -> int:
        return round((time.monotonic() - self._start) * 1000)

    @property
    def phases(self) -> dict[Phase, int]:
        self.switch(self.phase)
        return {phase: round(seconds * 1000) for phase, seconds in self._seconds.items()}

    def switch(self, phase: Phase) -> None:
        now = time.monotonic()
        self._seconds[self.phase] += now - self._since
        self.phase, self._since = phase, now

    @contextmanager
    def during(self, phase: Phase) -> Iterator[None]:
        """A page that loads for a retry, or for the harness, is not counted as rendering."""
        before = self.phase
        is_part = before in _HOLD_ALL_WITHIN and phase not in _HOLD_ALL_WITHIN
        self.switch(before if is_part or self.is_held else phase)
        try:
            yield
        finally:
            self.switch(before)
