"""Keep calls within a provider's limits, stated or found out."""

import asyncio
import math
import time

from answerprobe.calling.settings import Connection
from answerprobe.providers import Fault

_LONGEST_PAUSE = 60


class Account:
    """The pace of all calls that share an address and a key.

    A 429 pauses them all and halves how many may be in flight. That number then grows again,
    and the faster the longer no 429 comes.
    """

    def __init__(self) -> None:
        self.slowdowns = 0
        """A call notes this as it starts, so that one burst of 429s counts once."""
        self._window = math.inf
        self._growth = 1.0
        self._in_flight = 0
        self._resume_at = 0.0
        self._pauses = 0
        self._limited_since = 0.0
        self._queue = asyncio.Lock()
        self._freed = asyncio.Event()

    async def wait(self) -> None:
        """Return when the account is not paused."""
        while (pause := self._resume_at - time.monotonic()) > 0:
            await asyncio.sleep(pause)

    async def enter(self) -> int:
        async with self._queue:
            await self.wait()
            while self._full():
                self._freed.clear()
                await self._freed.wait()
                await self.wait()
            self._in_flight += 1
            return self.slowdowns

    def leave(self, slowdowns: int, fault: Fault | None) -> None:
        if fault and fault.kind == "rate_limit":
            self._slow_down(fault.wait, is_new=slowdowns == self.slowdowns)
        else:
            self._pauses = 0
            self._growth += 0.5 / self._window
            self._window += self._growth / self._window
        self._in_flight -= 1
        self._freed.set()

    def limited_beyond(self, pauses: int, seconds: float) -> bool:
        """Whether nothing but 429s has come back for that many pauses and that long."""
        return self._pauses >= pauses and time.monotonic() - self._limited_since >= seconds

    def _full(self) -> bool:
        return self._in_flight + 1 > self._window

    def _slow_down(self, wait: float | None, *, is_new: bool) -> None:
        now = time.monotonic()
        if is_new:
            if not self._pauses:
                self._limited_since = now
            self.slowdowns += 1
            self._pauses += 1
            self._window = max(1.0, min(self._window, self._in_flight) / 2)
            self._growth = 1.0
        wait = wait or min(_LONGEST_PAUSE, 2 ** min(self._pauses - 2, 10))
        self._resume_at = max(self._resume_at, now + wait)


class Spacing:
    """Spreads one assistant's calls evenly under its stated limits for a minute."""

    def __init__(self, connection: Connection) -> None:
        self._requests = connection.requests_per_minute or math.inf
        self._tokens = connection.tokens_per_minute or math.inf
        self._next = 0.0

    async def wait(self) -> None:
        while (pause := self._next - time.monotonic()) > 0:
            await asyncio.sleep(pause)

    def take(self, tokens: int) -> None:
        self._next = time.monotonic() + 60 * max(1 / self._requests, tokens / self._tokens)
