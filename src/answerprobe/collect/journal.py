"""Write to the archive from a run, without holding up the event loop."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Self

from answerprobe.archive import Draft, Writer


class Journal:
    """One thread commits whatever has queued up, so that many calls share one flush to disk."""

    def __init__(self, archive: Writer) -> None:
        self._archive = archive
        self._queue: SimpleQueue[list[Draft]] = SimpleQueue()
        self._thread = ThreadPoolExecutor(1)
        self._fault: Exception | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._thread.shutdown()

    async def append(self, drafts: list[Draft]) -> None:
        """Return once `drafts` are on disk. After one failure, every call raises it."""
        self._queue.put(drafts)
        # Shielded, so that an answer that has arrived is written even if the run is abandoned.
        await asyncio.shield(asyncio.wrap_future(self._thread.submit(self._flush)))
        if self._fault:
            raise self._fault

    def _flush(self) -> None:
        drafts = [draft for _ in range(self._queue.qsize()) for draft in self._queue.get()]
        if drafts and not self._fault:
            try:
                self._archive.append(drafts)
            except Exception as fault:
                self._fault = fault
