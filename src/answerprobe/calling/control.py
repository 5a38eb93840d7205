"""Run the event loop in a thread of its own, and stop it from outside.

That lets a run start inside another loop, as in Jupyter.
"""

import asyncio
import signal
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar

from answerprobe.signals import held_signals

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

    async def until(self, *events: threading.Event) -> None:
        while not any(event.is_set() for event in events):
            await asyncio.sleep(_POLL_SECONDS)

    def run(self, work: Callable[[], Coroutine[Any, Any, Result]]) -> Result:
        return self.run_blocking(lambda: asyncio.run(work()))

    def run_blocking(self, work: Callable[[], Result]) -> Result:
        """Run `work` to its end, turning Ctrl-C, SIGTERM and SIGHUP into interruptions."""
        with held_signals() as held, ThreadPoolExecutor(1) as thread:
            future = thread.submit(work)
            while held or not future.done():
                try:
                    if not held:
                        wait([future], timeout=_POLL_SECONDS)
                    elif held.pop(0) in (signal.SIGINT, signal.SIGTERM):
                        self.interrupt()
                    else:  # to close the terminal is not to ask that paid calls be dropped
                        self.stopping.set()
                except KeyboardInterrupt:  # from a handler of the program's own
                    self.interrupt()
            return future.result()
