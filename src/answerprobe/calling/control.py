"""Run the event loop in a thread of its own, and stop it from outside.

That lets a run start inside another loop, as in Jupyter, and needs no Unix signal handler.
"""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar

Result = TypeVar("Result")

_POLL_SECONDS = 0.05


class Control:
    """A first interruption lets the calls in flight finish. A second abandons them."""

    def __init__(self) -> None:
        self.stopping = threading.Event()
        self.abandoning = threading.Event()

    def interrupt(self) -> None:
        (self.abandoning if self.stopping.is_set() else self.stopping).set()

    def abandon(self) -> None:
        self.stopping.set()
        self.abandoning.set()

    async def until(self, event: threading.Event) -> None:
        while not event.is_set():
            await asyncio.sleep(_POLL_SECONDS)

    def run(self, work: Callable[[], Coroutine[Any, Any, Result]]) -> Result:
        return self.run_blocking(lambda: asyncio.run(work()))

    def run_blocking(self, work: Callable[[], Result]) -> Result:
        """Run `work` to its end, turning each Ctrl-C into an interruption."""
        with ThreadPoolExecutor(1) as thread:
            future = thread.submit(work)
            while not future.done():
                try:
                    wait([future], timeout=0.2)  # Windows cannot interrupt an endless wait
                except KeyboardInterrupt:
                    self.interrupt()
            return future.result()
