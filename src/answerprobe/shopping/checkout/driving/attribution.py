"""Find the step that set off each request. Times are milliseconds since 1970."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from answerprobe.shopping.checkout.gate import Crossing

_LONGEST_WAY_MS = 3000
_LONGEST_EFFECT_MS = 30_000


class Write(NamedTuple):
    """A request as a page's script sent it."""

    at: float
    method: str
    url: str
    is_own: bool
    """Nothing that a shopper did led to it."""


def attributed(
    crossings: Sequence[Crossing],
    steps: Sequence[float],
    arrivals: Sequence[float],
    writes: Sequence[Write],
    side_arrivals: Sequence[float] = (),
) -> Iterator[Crossing]:
    """Give each request to the last step before it, unless a page has come in between.

    `steps` are the times at which they began. A request that no script reported, such as a form's
    or a worker's, goes by the time at which it came to the gate, and may be of the harness's tab.
    """
    waiting = sorted(writes)
    for crossing in crossings:
        at = 1000 * crossing.at.timestamp()
        pages = [*arrivals, *side_arrivals]
        if write := _sent_as(crossing, at, waiting):
            at, pages = write.at, list(arrivals)
        begun = [(began, number) for number, began in enumerate(steps, 1) if began <= at]
        began, number = begun[-1] if begun else (0, None)
        is_over = at - began > _LONGEST_EFFECT_MS or any(began < each < at for each in pages)
        if is_over or (write and write.is_own):
            number = None
        yield crossing.model_copy(update={"step": number})


def _sent_as(crossing: Crossing, at: float, waiting: list[Write]) -> Write | None:
    is_preflight = crossing.method == "OPTIONS"
    for write in waiting:
        is_alike = write.url == crossing.url and (is_preflight or write.method == crossing.method)
        if is_alike and 0 <= at - write.at <= _LONGEST_WAY_MS:
            if crossing.blocked or not is_preflight:  # else the write itself is still to come
                waiting.remove(write)
            return write
    return None
