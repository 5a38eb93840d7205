"""Show a long loop's progress on stderr."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from typing import IO, TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from rich.console import Console

Item = TypeVar("Item")

_shown = ContextVar("shown", default=False)
_LEAST_SHOWN = 2_000
SECONDS_BETWEEN_LINES = 10


@contextmanager
def progress_shown(shown: bool) -> Iterator[None]:
    token = _shown.set(shown)
    try:
        yield
    finally:
        _shown.reset(token)


def tracked(label: str, items: Iterable[Item], total: int | None = None) -> Iterable[Item]:
    """Show a bar in a terminal, and elsewhere a line now and then."""
    if not _shown.get() or (total is not None and total < _LEAST_SHOWN):
        return items
    if not sys.stderr.isatty():
        return _in_lines(label, items, total)
    from rich.progress import track

    return track(items, label, total, console=_console(), transient=True)


def _in_lines(label: str, items: Iterable[Item], total: int | None) -> Iterator[Item]:
    due = time.monotonic() + SECONDS_BETWEEN_LINES
    for done, item in enumerate(items):
        if done % 64 == 0 and time.monotonic() >= due:
            of = f" of {total:,}" if total else ""
            print(f"{label}: {done:,}{of}", file=_Unfailing(sys.stderr), flush=True)
            due = time.monotonic() + SECONDS_BETWEEN_LINES
        yield item


def stderr_console(**options: Any) -> "Console":
    """Return a console that lets a paid run go on when its pipe or terminal is gone."""
    from rich.console import Console

    class Lasting(Console):
        @property  # type: ignore[misc]
        def file(self) -> Any:
            return _Unfailing(super().file)

    return Lasting(stderr=True, **options)


_console = cache(stderr_console)


class _Unfailing:
    def __init__(self, stream: IO[str]) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> None:
        with suppress(OSError):
            self._stream.write(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._stream.flush()
