"""Apply the rules first to many answers, on several cores when that repays starting them."""

import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from itertools import islice

from answerprobe.questions.claims import Assessment
from answerprobe.questions.scorers.base import Case
from answerprobe.questions.scorers.by_rules import Rules
from answerprobe.questions.scorers.chain import LONGEST_ANSWER

_LEAST_SHARED = 5_000
_BATCH = 200
_MOST_WORKERS = 8


def by_rules(cases: Iterable[Case], count: int) -> Iterator[tuple[Case, Assessment | None]]:
    """Yield each case with its assessment, or with None if that is still to be made.

    Only a few batches are in memory at once.
    """
    if count < _LEAST_SHARED:
        yield from ((case, None) for case in cases)
        return
    # Unlike the standard pool, loky's does not run a researcher's script again in each worker.
    from loky import ProcessPoolExecutor, cpu_count

    workers, rest = min(cpu_count(), _MOST_WORKERS), iter(cases)
    with ExitStack() as stack:
        with ExitStack() as starting:
            if sys.platform != "win32":  # the pool's own processes inherit this, and can tidy up
                before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])
                starting.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
            pool = ProcessPoolExecutor(workers, initializer=follow_parent, initargs=(os.getpid(),))
            stack.enter_context(pool).submit(int)  # the first task starts them
        running: deque[tuple[list[Case], Future[list[Assessment | None]]]] = deque()
        while batch := list(islice(rest, _BATCH)):
            running.append((batch, pool.submit(_assess_all, batch)))
            if len(running) > 2 * workers:
                batch, future = running.popleft()
                yield from zip(batch, future.result(), strict=True)
        for batch, future in running:
            yield from zip(batch, future.result(), strict=True)


def follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end if it is killed."""

    def watch() -> None:
        while os.getppid() == started_by:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    started_by = os.getppid() if sys.platform == "win32" else parent  # a launcher stands between
    threading.Thread(target=watch, daemon=True).start()


def _assess_all(cases: list[Case]) -> list[Assessment | None]:
    found: list[Assessment | None] = [None] * len(cases)
    for number, case in enumerate(cases):
        # The parent tries such an answer again, and notes why it fails.
        with suppress(Exception):
            found[number] = Rules().score(case) if len(case.answer) <= LONGEST_ANSWER else None
    return found
