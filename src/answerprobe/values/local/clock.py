"""Which half of the day the times in typed opening hours are in."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from answerprobe.values.kinds.base import MisfitError, UnclearError
from answerprobe.values.kinds.hours.week import DAY, Periods, clock

_HOUR, _NOON = 60, DAY // 2
_SHORT = 3 * _HOUR


class Hour(NamedTuple):
    minutes: int
    sure: bool
    """False for `5` and `5:00`; true for `05:00`, `17` and `5pm`."""
    worded: bool = False
    """A word such as `pm` made it sure."""


def settle(pairs: Sequence[tuple[Hour, Hour]], *, twelve: bool, full: bool) -> Periods:
    """Return a day's periods, in order.

    `twelve`: the locale's clock has 12 hours. `full`: some time in the value shows one of 24.
    """
    periods: list[tuple[int, int]] = []
    for opens, closes in pairs:
        after = periods[-1][1] if periods else 0
        if opens.worded or closes.worded:
            start, end = _beside_a_word(opens, closes)
        elif twelve and not full:
            start, end = _by_day(opens.minutes, closes.minutes, after)
        else:
            start, end = _as_written(opens, closes, full)
        if opens.minutes > DAY:
            raise MisfitError("a period begins after the end of its day")
        start %= DAY
        periods.append((start, end if end > start else end + DAY))
    if any(one[1] > other[0] for one, other in pairwise(periods)):
        raise MisfitError("the periods of a day overlap or are out of order")
    return tuple(periods)


def _beside_a_word(opens: Hour, closes: Hour) -> tuple[int, int]:
    """`5-11pm` is the shorter period, but `8-10pm` may be the whole day."""

    def readings(hour: Hour) -> tuple[int, ...]:
        return (
            (hour.minutes,) if hour.sure else (hour.minutes % _NOON, hour.minutes % _NOON + _NOON)
        )

    spans = sorted(((b - a) % DAY or DAY, a) for a in readings(opens) for b in readings(closes))
    (length, start), (longer, earlier) = spans[0], spans[-1]
    if opens.sure:
        doubtful = length < _SHORT and earlier + longer <= DAY
    else:
        doubtful = 7 * _HOUR <= earlier <= _NOON
    if doubtful and length < longer:
        raise _unclear(opens.minutes, closes.minutes)
    return start, start + length


def _by_day(opens: int, closes: int, after: int) -> tuple[int, int]:
    """`9-5`, `12-8` and `9-12, 2-6` are by day. `5-11` and `11-2` may not be."""
    start = opens + _NOON if opens < max(after, 5 * _HOUR) and opens < _NOON else opens
    end = closes if closes > start else closes + _NOON
    morning = 7 * _HOUR <= start <= 10 * _HOUR and end >= _NOON
    if start < end and (morning or (start >= 6 * _HOUR and end >= 15 * _HOUR)):
        return start, end
    raise _unclear(opens, closes)


def _as_written(opens: Hour, closes: Hour, full: bool) -> tuple[int, int]:
    start, end = opens.minutes, closes.minutes
    overnight = not closes.sure and end <= start < end + _NOON and start < 13 * _HOUR
    early = not (opens.sure or closes.sure) and start < (5 if full else 7) * _HOUR
    if overnight or early:
        raise _unclear(start, end)
    return start, end


def _unclear(opens: int, closes: int) -> UnclearError:
    period = "-".join(clock(minutes).removeprefix("0") for minutes in (opens, closes))
    return UnclearError(f"{period} does not say which half of the day is meant")
