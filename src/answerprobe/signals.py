"""Treat SIGTERM and SIGHUP as Ctrl-C, for as long as there is something to finish.

Only Python's default handlers are replaced, and they are put back. So `nohup` keeps working, and so
do the handlers of a program that uses the library.
"""

import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_STOPS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
_REPEAT_SECONDS = 1
"""A closing terminal, `timeout` and wrappers such as `uv run` deliver one signal twice."""

_listeners: list[Callable[[int], None] | None] = []
_holding = False
_last_stop = -math.inf


@contextmanager
def stop_signals(listener: Callable[[int], None] | None = None) -> Iterator[None]:
    """Give SIGTERM and SIGHUP to every listener. With none, they raise KeyboardInterrupt."""
    if not _is_main_thread():
        yield
        return
    _listeners.append(listener)
    try:
        _replace(signal.SIG_DFL, _receive)
        yield
    finally:
        # Coroutines do not leave in the order in which they came.
        _listeners.remove(listener)
        if not _listeners:
            _replace(_receive, signal.SIG_DFL)


@contextmanager
def held_signals() -> Iterator[list[int]]:
    """List Ctrl-C and the stop signals. Any that is left in the list interrupts at the end."""
    global _holding
    held: list[int] = []
    if _holding or not _is_main_thread():
        yield held
        return
    holds_ctrl_c = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    try:
        _holding = True
        if holds_ctrl_c:
            signal.signal(signal.SIGINT, lambda number, _: held.append(number))
        with stop_signals(held.append):
            yield held
    finally:
        _holding = False
        if holds_ctrl_c:
            signal.signal(signal.SIGINT, signal.default_int_handler)
    if held:
        raise KeyboardInterrupt


def _receive(number: int, _: object) -> None:
    global _last_stop
    if time.monotonic() - _last_stop < _REPEAT_SECONDS:
        return
    _last_stop = time.monotonic()
    if not any(_listeners):
        raise KeyboardInterrupt
    for listener in filter(None, _listeners):
        listener(number)


def _replace(old: object, new: Callable[[int, object], None] | signal.Handlers) -> None:
    for number in _STOPS:
        if signal.getsignal(number) is old:
            signal.signal(number, new)


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
