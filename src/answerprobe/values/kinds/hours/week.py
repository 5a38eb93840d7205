"""A registered week, a statement about some of its days, and how the two compare."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from answerprobe.values.kinds.base import Judgment
from answerprobe.values.text.locale_names import WEEKDAYS

DAY = 24 * 60
EVERY_DAY = frozenset(range(7))
Periods = tuple[tuple[int, int], ...]
"""When a day opens and closes, in minutes since its midnight. Empty for a closed day."""


@dataclass(frozen=True, slots=True)
class Week:
    text: str
    days: tuple[frozenset[Periods], ...]
    """Monday first. A day has several sets of periods when they depend on the season."""
    months: tuple[tuple[frozenset[Periods], ...], ...] = ()
    """The days of each month, January first, if there are seasons."""


class Time(NamedTuple):
    minutes: int
    sure: bool = True
    """False for `5`, which may be in the morning or in the afternoon."""

    def fits(self, minutes: int) -> bool:
        return (self.minutes - minutes) % (DAY if self.sure else DAY // 2) == 0


@dataclass(frozen=True, slots=True)
class Statement:
    """What an answer says about some days."""

    says: Literal["periods", "opens", "closes", "either", "pause", "open", "closed"]
    days: frozenset[int] = frozenset()
    """Empty when it names none."""
    times: tuple[Time, ...] = ()
    """One time, or the two ends of each period in turn."""
    loosely: bool = False
    """The days are `weekdays` or `other days`, which may pass over a closed day."""
    paused: bool | None = None
    """Whether the answer gives a pause within the day, or says that there is none."""
    months: frozenset[int] = frozenset()
    """The months that it is given for, with 0 for January."""


def compare(stated: Week | Statement, week: Week | Statement, _: None) -> Judgment:
    assert isinstance(stated, Statement) and isinstance(week, Week)
    if stated.months and week.months:
        in_season = zip(*(week.months[month] for month in stated.months), strict=True)
        week = Week(week.text, tuple(frozenset().union(*day) for day in in_season))
    open_days = [day for day in range(7) if any(week.days[day])]
    if not stated.days:
        return _on_unnamed_days(stated, week, open_days)
    days = sorted(stated.days)
    if stated.loosely and stated.says != "closed":
        days = [day for day in days if day in open_days] or days
    fits = _fits_on(days, stated, week)
    if wrong := [day for day in days if fits[day] == 0]:
        return Judgment(
            "incorrect", f"it differs from the registered hours on {spell_days(frozenset(wrong))}"
        )
    if 1 in fits.values():
        return Judgment("unverifiable", "it leaves out a pause within the day")
    return Judgment("correct", "it agrees with the registered hours on those days")


def _on_unnamed_days(stated: Statement, week: Week, open_days: list[int]) -> Judgment:
    fits = _fits_on(open_days, stated, week)
    if not any(fits.values()):
        return Judgment("incorrect", "it agrees with the registered hours on no day")
    usual = Counter(week.days[day] for day in open_days)
    most = max(usual.values())
    if any(fit == 2 and (stated.loosely or usual[week.days[d]] == most) for d, fit in fits.items()):
        return Judgment("correct", "it names no day, and agrees with the usual hours")
    return Judgment("unverifiable", "it names no day, and agrees with the hours only in part")


def _fits_on(days: list[int], stated: Statement, week: Week) -> dict[int, int]:
    """Most days have the same hours, which are compared once."""
    fits = {hours: _best_fit(stated, hours) for hours in {week.days[day] for day in days}}
    return {day: fits[week.days[day]] for day in days}


def _best_fit(stated: Statement, seasons: frozenset[Periods]) -> int:
    """Return 2 if it agrees in some season, 1 if it does but for a pause, and else 0."""
    return max(_fit(stated, periods) for periods in seasons)


def _fit(stated: Statement, periods: Periods) -> int:
    if stated.says in ("open", "closed"):
        return 2 * (bool(periods) == (stated.says == "open"))
    if not periods:
        return 0
    if stated.says in ("opens", "closes", "either"):
        sides = {"opens": (0,), "closes": (1,), "either": (0, 1)}[stated.says]
        return 2 * any(stated.times[0].fits(period[side]) for period in periods for side in sides)
    pairs = list(zip(stated.times[::2], stated.times[1::2], strict=True))
    if stated.says == "pause":
        periods = tuple((one[1], other[0]) for one, other in pairwise(periods))
    if all(any(a.fits(c) and b.fits(d) for c, d in periods) for a, b in pairs):
        return 2
    first, last = stated.times[0], stated.times[-1]
    if stated.says == "periods" and len(pairs) == 1:
        spans_the_day = first.fits(periods[0][0]) and last.fits(periods[-1][1])
        return {True: 2, None: 1, False: 0}[stated.paused] * spans_the_day
    return 0


def spell(value: Week | Statement) -> str:
    if isinstance(value, Week):
        return value.text
    times = [clock(time.minutes) for time in value.times]
    if value.says in ("periods", "pause"):
        periods = ",".join(f"{a}-{b}" for a, b in zip(times[::2], times[1::2], strict=True))
        said = periods + " off" * (value.says == "pause")
    else:
        words = {"opens": "from", "closes": "until", "either": "at", "closed": "off"}
        said = " ".join([words.get(value.says, value.says), *times])
    return f"{spell_days(value.days)} {said}".strip()


def clock(minutes: int) -> str:
    hour, minute = divmod(minutes if minutes <= DAY else minutes - DAY, 60)
    return f"{hour:02}:{minute:02}"


@cache
def day_range(first: int, last: int) -> frozenset[int]:
    """Return the days from `first` to `last`, which may run over the weekend."""
    return frozenset((first + step) % 7 for step in range((last - first) % 7 + 1))


@cache
def spell_days(days: frozenset[int]) -> str:
    numbered = enumerate(sorted(days))
    runs = ([day for _, day in run] for _, run in groupby(numbered, lambda p: p[1] - p[0]))
    return ",".join("-".join(WEEKDAYS[d] for d in sorted({run[0], run[-1]})) for run in runs)
