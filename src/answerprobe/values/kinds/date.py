"""Dates, to the year, the month or the day."""

import calendar
import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from answerprobe.values.kinds import amounts
from answerprobe.values.kinds.base import (
    DIFFERENT,
    SAME,
    Judgment,
    Kind,
    Mention,
    MisfitError,
    read_typed,
)
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.labels import members_of
from answerprobe.values.text.lexicon import Mark
from answerprobe.values.text.tokens import is_dense, is_digits, is_word

_NUMERIC = re.compile(
    r"(?<![\d./-])(?:"
    r"(\d{4}|\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?!\d|[./-]\d)"  # 31.03.1889
    r"|(?:(\d{4})-(0[1-9]|1[0-2])|(0[1-9]|1[0-2])/(\d{4}))(?!\d|[./-]\d))"  # 1889-03
)
_LIKELY_YEARS = range(1000, 2101)
_LEAP_YEAR = 2000


@dataclass(frozen=True, slots=True)
class Date:
    year: int | None
    month: int | None = None
    day: int | None = None
    last_year: int | None = None
    """The end of a span of years, such as a decade."""

    @property
    def precision(self) -> int:
        """0 for a year, 1 for a month and 2 for a day."""
        return bool(self.month) + bool(self.day)


def find(answer: Answer, registered: Sequence[Date]) -> Iterator[Mention[Date]]:
    for mention in (*_numeric(answer), *_with_month_name(answer), *_with_unit_signs(answer)):
        if answer.is_free(mention.start, mention.end):
            answer.take(mention.start, mention.end)
            yield mention
    early = any(date.year and date.year not in _LIKELY_YEARS for date in registered)
    yield from _years(answer, early)


def exists(date: Date) -> bool:
    if date.month is None:
        return True
    if not 1 <= date.month <= 12 or date.year == 0:
        return False
    last = calendar.monthrange(date.year or _LEAP_YEAR, date.month)[1]
    return date.day is None or 1 <= date.day <= last


def _numeric(answer: Answer) -> Iterator[Mention[Date]]:
    signs = answer.places_of_any("./-")
    starts = [answer.starts[at - 1] for at in signs if at and is_digits(answer.words[at - 1])]
    for match in filter(None, (_NUMERIC.match(answer.text, start) for start in starts)):
        if match[1] is None:
            dates = [Date(int(match[5] or match[8]), int(match[6] or match[7]))]
        elif len(match[1]) == 4:
            dates = [Date(int(match[1]), int(match[3]), int(match[4]))]
        elif len(match[4]) == 4 or (len(match[4]) == 2 and match[2] != "-"):
            dates = _day_first_or_not(answer, int(match[1]), int(match[3]), match[4], match[2])
        else:
            continue
        if readings := tuple(dict.fromkeys(filter(exists, dates))):
            yield Mention(*answer.tokens_at(*match.span()), readings)


def _day_first_or_not(answer: Answer, one: int, two: int, year: str, mark: str) -> list[Date]:
    years = [int(year)] if len(year) == 4 else [1900 + int(year), 2000 + int(year)]
    parts = {"dmy": (two, one), "mdy": (one, two)}
    # Nobody puts the month first between full stops.
    orders = ("dmy",) if mark == "." else answer.language.date_orders
    orders = tuple(one for one in parts if answer.asks(one) or answer.question.asks(one)) or orders
    dates = [Date(year, *parts[order]) for order in orders for year in years]
    if any(map(exists, dates)):
        return dates
    return [Date(year, *part) for part in parts.values() for year in years]


def _with_month_name(answer: Answer) -> Iterator[Mention[Date]]:
    """Read `31 March 1889`, `March 31st, 1889`, `31 de marzo de 1889` and `March 1889`."""
    marks = answer.marks
    for month in (*marks.all("months"), *marks.all("short_months")):
        start, end = month.start, month.end
        if answer.word(end) == "." and not marks.at("months", start):
            end += 1
        day = _day_before(answer, start)
        if day:
            start = day.start
            if answer.is_hyphen(start - 1) and (first := _day_at(answer, start - 2)):
                start, day = first.start, first  # 17-19 July is dated by its first day
        elif day := _day_at(answer, end + (answer.word(end) == "the")):
            end = day.end
        at = marks.past("date_joiners", end + (answer.word(end) in (",", "-")))
        year = _year_at(answer, at, early=bool(day))
        if year is None and not answer.language.covered and is_word(answer.word(at)):
            year = _year_at(answer, at + 1, early=False)  # `of the year` in an unknown language
        if year:
            end = year.end
        elif day and (year := _year_before(answer, start)):
            start = year.start
        elif day is None or not (answer.capitalized(month.start) or day.start < month.start):
            continue
        else:
            year = _year_of_range(answer, end)
        date = Date(year.value if year else None, month.value, day.value if day else None)
        if exists(date):
            yield Mention(start, end, (date,))


def _year_before(answer: Answer, at: int) -> Mark | None:
    """Read the year of `(2024, May 1)`, as citations write it, and of `2024 May 1`."""
    cited = answer.word(at - 1) == "," and answer.word(at - 3) == "("
    return _year_at(answer, at - 1 - cited, early=False)


def _year_of_range(answer: Answer, end: int) -> Mark | None:
    """The first day of `May 28 to June 2, 1964` has the year of the last."""
    at = answer.marks.past_any(("to", "and"), end)
    day = _day_at(answer, answer.marks.past("months", at)) if at > end else None
    if day is None:
        return None
    at = answer.marks.past("months", day.end)
    return _year_at(answer, at + (answer.word(at) == ","), early=False)


def _day_at(answer: Answer, at: int) -> Mark | None:
    numeral = answer.numerals.get(at)
    if ordinal := answer.marks.at("ordinals", numeral.end + 1 if numeral else at):
        tens = (numeral.whole or 0) if numeral else 0
        if tens in (0, 20, 30):
            return Mark(at, ordinal.end, tens + ordinal.value)
    word = answer.word(at)
    if is_digits(word) and len(word) <= 2 and answer.word(at + 1) != ":":
        end = answer.marks.past("ordinal_endings", at + 1) if answer.joined(at + 1) else at + 1
        return Mark(at, end, int(word))
    if numeral and numeral.spelled and numeral.whole and numeral.whole <= 31:
        return Mark(at, numeral.end, numeral.whole)
    return None


def _day_before(answer: Answer, month: int) -> Mark | None:
    joiner = answer.marks.ending("date_joiners", month)
    end = joiner.start if joiner else month
    end -= answer.word(end - 1) in (".", "-")
    days = (_day_at(answer, at) for at in range(max(0, end - 3), end))
    return next((day for day in days if day and day.end == end), None)


def _year_at(answer: Answer, at: int, early: bool) -> Mark | None:
    word = answer.word(at)
    if is_digits(word) and (len(word) == 4 or (early and len(word) == 3)):
        return Mark(at, at + 1, int(word))
    numeral = answer.numerals.get(at)
    if numeral and numeral.spelled and numeral.whole in _LIKELY_YEARS:
        return Mark(at, numeral.end, numeral.whole)
    if numeral and numeral.spelled and numeral.whole and 11 <= numeral.whole <= 20:
        rest = answer.numerals.get(numeral.end)  # eighteen ninety-four
        if rest and rest.spelled and rest.whole and 10 <= rest.whole <= 99:
            return Mark(at, rest.end, numeral.whole * 100 + rest.whole)
    return None


def _with_unit_signs(answer: Answer) -> Iterator[Mention[Date]]:
    """Read `1889年3月31日`, `1889년 3월` and `昭和2年`."""
    if not answer.marks.all("year_sign") and not answer.marks.all("month_sign"):
        return
    first_years = {mark.start: mark.end for mark in answer.marks.all("first_year")}
    for start in sorted({*first_years, *(numeral.start for numeral in answer.free_numerals())}):
        end = first_years.get(start, start)
        parts: dict[str, int] = {"year_sign": 1} if end > start else {}
        for sign in ("year_sign", "month_sign", "day_sign"):
            numeral = answer.numerals.get(end)
            if numeral and numeral.whole and (mark := answer.marks.at(sign, numeral.end)):
                parts[sign], end = numeral.whole, mark.end
        year = parts.get("year_sign")
        if year and (era := answer.marks.ending("eras", start)):
            start, year = era.start, era.value + year - 1
        month = parts.get("month_sign")
        date = Date(year, month, parts.get("day_sign") if month else None)
        if (500 <= year <= 9999 if year else date.day) and exists(date):
            if year and (decade := answer.marks.at("decade_endings", end)):
                date, end = Date(year, last_year=year + 9), decade.end
            yield Mention(start, end, (date,))


def _years(answer: Answer, early: bool) -> Iterator[Mention[Date]]:
    done = 0
    for numeral in answer.free_numerals():
        start, end = numeral.start, numeral.end
        year = _year_at(answer, start, early)
        if start < done or year is None or year.end < end or _is_counted(answer, start, year.end):
            continue
        end = year.end
        if not early and year.value not in _LIKELY_YEARS:
            continue
        date = Date(year.value)
        second = _year_at(answer, amounts.after_range_word(answer, start, end) or -1, early)
        if second and second.value > year.value:
            date, end = Date(year.value, last_year=second.value), second.end
        elif answer.joined(end) and (decade := answer.marks.at("decade_endings", end)):
            date, end = Date(year.value, last_year=year.value + 9), decade.end
        done = end
        if _follows_a_day(answer, start):
            # The month's name cannot be read, so the date may be the registered one or not.
            yield Mention(start, end, (Date(year.value, last_year=year.value),))
            continue
        yield Mention(start, end, (date,), faint=numeral.spelled, shared=True)


def _follows_a_day(answer: Answer, year: int) -> bool:
    """True for `1. Januar 2012` in a text whose language has no such month."""
    before = answer.words[max(0, year - 3) : year]
    day = before[:-1] if before[-2:-1] != ["."] else before[:-2]
    numbered = bool(day) and is_digits(day[-1]) and len(day[-1]) <= 2
    return numbered and answer.is_content(year - 1)


def _is_counted(answer: Answer, start: int, end: int) -> bool:
    """Whether four digits are an amount or part of a code, and so no year."""
    before = answer.word(start - 1)
    if answer.joined(start) and is_word(before) and not is_dense(before):
        return True
    unit = answer.marks.at("units", end)
    measured = unit is not None and unit.value not in ("s", "year") and answer.word(unit.end) != "'"
    counted = members_of("count", answer.marks.at("topics", end))
    return measured or bool(counted or answer.marks.at("counters", end))


def parse(typed: str) -> Date:
    if re.fullmatch(r"\d{4}", typed, re.ASCII) and int(typed):
        return Date(int(typed))
    # A spreadsheet's date cell arrives with a time of midnight.
    typed = re.sub(r"[T ]00:00(:00)?$", "", typed)
    readings = [date for date in read_typed(typed, find) if date.year and not date.last_year]
    if len(readings) > 1:
        raise amounts.ambiguous(typed, [spell(date) for date in readings[:2]])
    if not readings:
        raise MisfitError(f"{typed!r} is not a date. Write 1889-03-31, 1889-03 or 1889.")
    return readings[0]


def parse_tolerance(typed: str, value: Date) -> str:
    """Read `2 years` or `10 days`. A bare number counts the smallest part that the value has."""
    match = re.fullmatch(r"±? ?(\d{1,5}) ?(?:(year|month|day)s?)?", typed.lower(), re.ASCII)
    if match is None:
        raise MisfitError("Write a date's tolerance as '2 years', '3 months' or '10 days'.")
    unit = match[2] or ("day" if value.day else "month" if value.month else "year")
    return f"{int(match[1])} {unit}s"


def spell(date: Date) -> str:
    year = f"{date.year:04}" if date.year else "-"
    if date.last_year and date.last_year != date.year:
        return f"{year} to {date.last_year}"
    return "-".join([year, *(f"{part:02}" for part in (date.month, date.day) if part)])


def compare(stated: Date, registered: Date, tolerance: str | None) -> Judgment:
    assert registered.year is not None
    if stated.year and stated.last_year:
        whole_year = stated.year == stated.last_year
        if whole_year and registered.month:
            return Judgment("unverifiable", "its month cannot be read in this language")
        if registered.year == stated.last_year and stated.last_year - stated.year != 9:
            return Judgment("correct", "it is a span of years that ends in the registered one")
        if stated.year <= registered.year <= stated.last_year:
            return Judgment("unverifiable", "it is a span of years that holds the registered date")
        return DIFFERENT
    pairs = zip(_parts(stated), _parts(registered), strict=True)
    if all(one == other for one, other in pairs if one and other):
        if stated.year is None:
            return Judgment("unverifiable", "it gives no year")
        return (
            SAME
            if stated == registered
            else Judgment("correct", "every part that both give agrees")
        )
    if tolerance and stated.year:
        size, unit = tolerance.split()
        if _distance(stated, registered, unit) <= int(size):
            return Judgment("correct", "it is within the tolerance")
    return DIFFERENT


def _parts(date: Date) -> tuple[int | None, ...]:
    return date.year, date.month, date.day


def _distance(one: Date, other: Date, unit: str) -> int:
    """Return the gap between the nearest ends of two dates."""

    def position(date: Date, last: bool) -> int:
        year, month = date.year or 1, date.month or (12 if last else 1)
        day = date.day or (calendar.monthrange(year, month)[1] if last else 1)
        days = datetime.date(year, month, day).toordinal()
        return {"years": year, "months": year * 12 + month, "days": days}[unit]

    return max(position(a, False) - position(b, True) for a, b in ((one, other), (other, one)))


KIND = Kind(parse=parse, spell=spell, find=find, compare=compare, parse_tolerance=parse_tolerance)
