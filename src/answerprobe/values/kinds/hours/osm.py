"""Opening hours in OpenStreetMap's syntax.

Hours after midnight stay with the day on which they begin, as people say them. OpenStreetMap
itself lets `Sa off` cut Friday's `18:00-02:00` short, which would fail a right answer.
"""

import calendar
import re
import unicodedata

from answerprobe.values.kinds.base import MisfitError
from answerprobe.values.kinds.hours.week import DAY, EVERY_DAY, Periods, Week, clock, day_range
from answerprobe.values.text.locale_names import WEEKDAYS

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_NAMES = {name.lower(): name for name in (*WEEKDAYS, *MONTHS, "PH", "SH", "off")}
_NAMES |= {"closed": "off"}
_NAMES |= dict(zip(("mon", "tue", "wed", "thu", "fri", "sat", "sun"), WEEKDAYS, strict=True))
_DATE = rf"(?:{'|'.join(MONTHS)})(?: \d\d?(?![\d:]))?"
_DATES = rf"{_DATE}(?:-(?:{_DATE}|\d\d?(?![\d:])))?"
_DAY = "|".join(WEEKDAYS)
_DAYS = rf"(?:{_DAY})(?:-(?:{_DAY})|\[[\d,-]+\])?|PH|SH"
_PERIOD = r"\d\d:[0-5]\d-\d\d:[0-5]\d"
_RULE = re.compile(
    rf"(?:(?P<dates>{_DATES}(?:,{_DATES})*):? ?)?(?:(?P<days>(?:{_DAYS})(?:,(?:{_DAYS}))*):? ?)?"
    rf"(?P<periods>24/7|off|{_PERIOD}(?:,{_PERIOD})*)(?P<pause> off)?(?P<next>; |,|$)"
)
_LONGEST = 1000
_LEAP_YEAR = 2000
_CALENDAR = [
    (m, d + 1) for m in range(12) for d in range(calendar.monthrange(_LEAP_YEAR, m + 1)[1])
]


def parse(typed: str) -> Week:
    text = _tidy(typed) if len(typed) <= _LONGEST else ""
    rules: list[re.Match[str]] = []
    while rule := _RULE.match(text, rules[-1].end() if rules else 0):
        rules.append(rule)
    periods = [period for rule in rules for period in _periods(rule)]
    if not rules or rules[-1].end() < len(text) or any(a > DAY or b > 2 * DAY for a, b in periods):
        raise MisfitError(
            f"{typed!r} cannot be read as hours. Write days and times in OpenStreetMap's syntax, "
            "such as 'Tu-Su 10:00-18:00; Mo off' or 'Apr-Oct Mo-Fr 09:00-12:00,14:00-18:00'."
        )
    dates = _CALENDAR if any(rule["dates"] for rule in rules) else _CALENDAR[:1]
    by_month: dict[int, set[tuple[bool, ...]]] = {}
    for date in dates:
        season = tuple(_in_season(rule["dates"], date) for rule in rules)
        by_month.setdefault(date[0], set()).add(season)
    months = tuple(_days(rules, seasons) for seasons in by_month.values() if len(by_month) > 1)
    spelled = re.sub(r"(?<=\d),(?=[A-Z])|(?<=off),", ", ", text)
    return Week(spelled, _days(rules, set().union(*by_month.values())), months)


def _days(
    rules: list[re.Match[str]], seasons: set[tuple[bool, ...]]
) -> tuple[frozenset[Periods], ...]:
    return tuple(
        frozenset(_day(rules, season, day, nth) for season in seasons for nth in (False, True))
        for day in range(7)
    )


def _tidy(typed: str) -> str:
    text = " ".join(re.sub(r'"[^"]*"', "", unicodedata.normalize("NFKC", typed)).split())
    text = re.sub(r" ?([,-]) ?", r"\1", re.sub("[‐-―−~]", "-", text))
    text = re.sub(r" ?; ?", "; ", text.strip("; "))
    text = re.sub(r"[A-Za-z]+", lambda word: _NAMES.get(word[0].lower(), word[0]), text)
    return re.sub(r"(?<!\d)(\d\d?)[:.](\d\d)", lambda t: f"{int(t[1]):02}:{t[2]}", text)


def _periods(rule: re.Match[str]) -> Periods:
    if rule["periods"] == "24/7":
        return ((0, DAY),)
    times = [int(h) * 60 + int(m) for h, m in re.findall(r"(\d\d):(\d\d)", rule["periods"])]
    ends = [DAY if clock(end) == "23:59" else end for end in times[1::2]]
    return tuple((a, b if b > a else b + DAY) for a, b in zip(times[::2], ends, strict=True))


def _in_season(dates: str | None, date: tuple[int, int]) -> bool:
    for part in dates.split(",") if dates else ():
        first, _, last = part.partition("-")
        last = f"{first[:3]} {last}" if last.isdigit() else last or first
        start = MONTHS.index(first[:3]), int(first[4:] or 1)
        end = MONTHS.index(last[:3]), int(last[4:] or 31)
        # A day or two, such as Christmas, is an exception and no season.
        if start[0] == end[0] and 0 <= end[1] - start[1] < 7:
            continue
        if start <= date <= end if start <= end else not end < date < start:
            return True
    return not dates


def _weekdays(days: str | None, nth: bool) -> frozenset[int]:
    if days is None:
        return EVERY_DAY
    found: frozenset[int] = frozenset()
    for first, last, bracket in re.findall(rf"({_DAY})(?:-({_DAY})|(\[))?", days):
        if nth or not bracket:
            found |= day_range(WEEKDAYS.index(first), WEEKDAYS.index(last or first))
    return found


def _day(rules: list[re.Match[str]], season: tuple[bool, ...], day: int, nth: bool) -> Periods:
    """Apply the rules in order. One after a semicolon replaces; one after a comma adds."""
    periods: Periods = ()
    adds = False
    for rule, applies in zip(rules, season, strict=True):
        if applies and day in _weekdays(rule["days"], nth):
            own = _periods(rule)
            if rule["pause"]:
                for first, last in own:
                    cut = (((a, min(b, first)), (max(a, last), b)) for a, b in periods)
                    periods = tuple((a, b) for halves in cut for a, b in halves if a < b)
            else:
                periods = tuple(sorted(periods + own)) if adds and own else own
        adds = rule["next"] == ","
    return periods
