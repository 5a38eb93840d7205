"""Write to the archive from a run, without holding up the event loop."""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Self

from answerprobe.archive import Draft, Writer
from answerprobe.errors import ArchiveError
from answerprobe.questions.state.attempts import Intent, JudgeIntent

_SECONDS_BETWEEN_COMMITS = 0.025
"""A commit costs far more than an entry, so a busy run lets them gather."""
_INTENTS = (Intent.KIND, JudgeIntent.KIND)


class Journal:
    """One thread commits whatever has queued up, so that many calls share one flush to disk.

    After a failure no call may leave, but those in flight finish and the writer keeps them. The
    failure is raised when the context ends.
    """

    def __init__(self, archive: Writer) -> None:
        self.failed = threading.Event()
        self._archive = archive
        self._queued: list[Draft] = []
        self._thread = ThreadPoolExecutor(1)
        self._commit: asyncio.Task[bool] | None = None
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
        if self._fault:
            raise self._fault

    async def append(self, drafts: list[Draft]) -> None:
        """Return once `drafts` are safe. If an intent cannot be written, cancel its task."""
        await asyncio.shield(commit := self.queue(drafts))
        if not commit.result() and any(draft.kind in _INTENTS for draft in drafts):
            raise asyncio.CancelledError

    def queue(self, drafts: list[Draft]) -> asyncio.Task[bool]:
        """Add to the next commit. On its own, this is for what can be derived again if lost."""
        if not self._queued or self._commit is None:
            self._commit = asyncio.create_task(self._commit_after(self._commit))
        self._queued += drafts
        return self._commit

    async def _commit_after(self, previous: asyncio.Task[bool] | None) -> bool:
        if previous:
            await previous
        await asyncio.sleep(max(0, self._next_at - time.monotonic()))
        self._next_at = time.monotonic() + _SECONDS_BETWEEN_COMMITS
        drafts, self._queued = self._queued, []
        return await asyncio.wrap_future(self._thread.submit(self._write, drafts))

    def _write(self, drafts: list[Draft]) -> bool:
        if not self._fault:
            try:
                self._archive.append(drafts)
                return True
            except Exception as fault:
                self._fault = fault
                self.failed.set()
        if paid := [draft for draft in drafts if draft.kind not in _INTENTS]:
            with suppress(ArchiveError):
                self._archive.keep(paid)
        return False
