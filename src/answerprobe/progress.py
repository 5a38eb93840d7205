"""Show a long loop's progress in a terminal."""

import sys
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


@contextmanager
def progress_shown(shown: bool) -> Iterator[None]:
    token = _shown.set(shown)
    try:
        yield
    finally:
        _shown.reset(token)


def tracked(label: str, items: Iterable[Item], total: int | None = None) -> Iterable[Item]:
    if not (_shown.get() and sys.stderr.isatty()) or (total is not None and total < _LEAST_SHOWN):
        return items
    from rich.progress import track

    return track(items, label, total, console=_console(), transient=True)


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
