"""Worker processes that end with the command that started them."""

import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager


@contextmanager
def process_pool(workers: int) -> Iterator[Executor]:
    """Work that is unfinished when the context ends is dropped."""
    # Unlike the standard pool, loky's does not run a researcher's script again in each worker.
    from loky import ProcessPoolExecutor

    with ExitStack() as stack:
        with ExitStack() as starting:
            if sys.platform != "win32":  # the pool's own processes inherit this, and can tidy up
                before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])
                starting.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
            pool = ProcessPoolExecutor(workers, initializer=follow_parent, initargs=(os.getpid(),))
            stack.callback(pool.shutdown, kill_workers=True)
            pool.submit(int)  # the first task starts them
        yield pool


def follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end if it is killed."""

    def watch() -> None:
        while os.getppid() == started_by:
            time.sleep(1)
        os._exit(1)

    gc.set_threshold(100_000)  # the rules' tables would be walked again and again
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    started_by = os.getppid() if sys.platform == "win32" else parent  # a launcher stands between
    threading.Thread(target=watch, daemon=True).start()
