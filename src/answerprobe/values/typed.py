"""Single values as people type them, such as a day in a column of dates."""

import re
from datetime import date, timedelta
from functools import lru_cache

from answerprobe.values.facts import Fact, Kind
from answerprobe.values.references import canonical_fact, fact_problems
from answerprobe.values.text.language import load_language

SERIAL_DATE = re.compile(r"\d{5}([.,]\d+)?")
IS_SERIAL = "looks like a spreadsheet's count of days. Write the date as 2026-12-01."
_DAY_ZERO = date(1899, 12, 30)
_SHORT_YEAR = re.compile(r"^(\d\d?[./]\d\d?[./])([0-3]\d)$")


@lru_cache(maxsize=1 << 12)
def day_of(typed: str, language: str | None = None) -> date:
    """Read a day as a fact's date is read, or raise ValueError."""
    if SERIAL_DATE.fullmatch(typed):
        raise ValueError(f"{typed} {IS_SERIAL}")
    day = canonical_value("date", typed, language)
    if day.count("-") < 2:
        raise ValueError(f"{typed!r} names no day. Write one such as 2026-12-01.")
    return date.fromisoformat(day)


def fact_day(typed: str, language: str | None, *, recent: bool = False) -> date:
    """Read the day on which a fact was checked or holds, where a serial number can be no other.

    A `recent` day's year may have two digits, if the locale tells which part is the year.
    """
    if SERIAL_DATE.fullmatch(typed := typed.strip()):
        return _DAY_ZERO + timedelta(days=int(typed[:5]))
    if recent and language and len(load_language(language).date_orders) == 1:
        typed = _SHORT_YEAR.sub(r"\g<1>20\g<2>", typed)
    return day_of(typed, language)


def canonical_value(kind: Kind, typed: str, language: str | None = None) -> str:
    fact = Fact(id="typed", subject="-", label="-", kind=kind, value=typed.strip() or "-")
    for _, message in fact_problems(fact, language):
        raise ValueError(message)
    return canonical_fact(fact, language).value or ""
