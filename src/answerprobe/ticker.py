"""Say on stderr how far a long loop has come. A loop that ends soon says nothing."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

_shown = ContextVar("shown", default=False)
_WIDTH = 60


@contextmanager
def ticks_shown(shown: bool) -> Iterator[None]:
    token = _shown.set(shown)
    try:
        yield
    finally:
        _shown.reset(token)


def ticking(label: str, items: Iterable[Item], total: int | None = None) -> Iterable[Item]:
    return _ticks(label, items, total) if _shown.get() else items


def _ticks(label: str, items: Iterable[Item], total: int | None) -> Iterator[Item]:
    live = sys.stderr.isatty()
    due, drawn = time.monotonic() + (1 if live else 10), False
    try:
        for done, item in enumerate(items):
            if done % 64 == 0 and time.monotonic() >= due:
                line = f"{label}: {done:,}" + (f" of {total:,}" if total else "")
                _write(f"\r{line:{_WIDTH}}\r" if live else f"{line}\n")
                due, drawn = time.monotonic() + (0.2 if live else 10), live
            yield item
    finally:
        if drawn:
            _write(f"\r{'':{_WIDTH}}\r")


def _write(text: str) -> None:
    with suppress(OSError):  # the work goes on when nobody is listening
        sys.stderr.write(text)
        sys.stderr.flush()
