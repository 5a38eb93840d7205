"""Derive entries, such as verdicts, from answers as they arrive, off the event loop."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Self

from answerprobe.archive import Draft
from answerprobe.providers.readings import Reading
from answerprobe.questions.collect.journal import Journal
from answerprobe.questions.state.attempts import Attempt

Derive = Callable[[Attempt, Reading], Draft | None]

_MOST_WAITING = 256


class FollowUps:
    """Calls come first. What there is no time for is left to the step after the run."""

    def __init__(self, derive: Derive | None, journal: Journal) -> None:
        self._derive, self._journal = derive, journal
        self._waiting: asyncio.Queue[tuple[Attempt, Reading]] = asyncio.Queue(_MOST_WAITING)

    async def __aenter__(self) -> Self:
        self._task = asyncio.create_task(self._work())
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._task.cancel()
        with suppress(asyncio.CancelledError):
            await self._task

    def offer(self, attempt: Attempt, reading: Reading) -> None:
        if self._derive:
            with suppress(asyncio.QueueFull):
                self._waiting.put_nowait((attempt, reading))

    async def _work(self) -> None:
        with ThreadPoolExecutor(1) as thread:
            while self._derive:
                answer, started = await self._waiting.get(), time.monotonic()
                if draft := await asyncio.wrap_future(thread.submit(self._derive, *answer)):
                    self._journal.queue([draft])
                # A busy thread slows the loop through the interpreter's lock, so it rests as long.
                await asyncio.sleep(time.monotonic() - started)
