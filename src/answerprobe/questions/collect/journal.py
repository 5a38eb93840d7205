"""Write to the archive from a run, without holding up the event loop."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Self

from answerprobe.archive import Draft, Writer

_SECONDS_BETWEEN_COMMITS = 0.025
"""A commit costs far more than an entry, so a busy run lets them gather."""


class Journal:
    """One thread commits whatever has queued up, so that many calls share one flush to disk."""

    def __init__(self, archive: Writer) -> None:
        self._archive = archive
        self._queued: list[Draft] = []
        self._thread = ThreadPoolExecutor(1)
        self._commit: asyncio.Task[None] | None = None
        """The latest commit. It takes what is queued when the one before it ends."""
        self._next_at = 0.0
        self._fault: Exception | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        # An answer that has arrived is written even if the run is abandoned.
        if self._commit:
            await self._commit
        self._thread.shutdown()

    async def append(self, drafts: list[Draft]) -> None:
        """Return once `drafts` are on disk. After one failure, every call raises it."""
        await asyncio.shield(self.queue(drafts))
        if self._fault:
            raise self._fault

    def queue(self, drafts: list[Draft]) -> asyncio.Task[None]:
        """Add to the next commit. On its own, this is for what can be derived again if lost."""
        if not self._queued or self._commit is None:
            self._commit = asyncio.create_task(self._commit_after(self._commit))
        self._queued += drafts
        return self._commit

    async def _commit_after(self, previous: asyncio.Task[None] | None) -> None:
        if previous:
            await previous
        await asyncio.sleep(max(0, self._next_at - time.monotonic()))
        self._next_at = time.monotonic() + _SECONDS_BETWEEN_COMMITS
        drafts, self._queued = self._queued, []
        try:
            if not self._fault:
                await asyncio.wrap_future(self._thread.submit(self._archive.append, drafts))
        except Exception as fault:
            self._fault = fault
