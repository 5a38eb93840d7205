"""Show a long loop's progress in a terminal."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING, TypeVar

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


@cache
def _console() -> "Console":
    from rich.console import Console

    return Console(stderr=True)
