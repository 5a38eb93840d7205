"""Single values as people type them, such as a day in a column of dates."""

import re
from datetime import date
from functools import lru_cache

from answerprobe.values.facts import Fact, Kind
from answerprobe.values.references import canonical_fact, fact_problems

SERIAL_DATE = re.compile(r"\d{5}([.,]\d+)?")
IS_SERIAL = "looks like a spreadsheet's count of days. Write the date as 2026-12-01."


@lru_cache(maxsize=1 << 12)
def day_of(typed: str) -> date:
    """Read a day as a fact's date is read, or raise ValueError."""
    if SERIAL_DATE.fullmatch(typed):
        raise ValueError(f"{typed} {IS_SERIAL}")
    day = canonical_value("date", typed)
    if day.count("-") < 2:
        raise ValueError(f"{typed!r} names no day. Write one such as 2026-12-01.")
    return date.fromisoformat(day)


def canonical_value(kind: Kind, typed: str) -> str:
    fact = Fact(id="typed", subject="-", label="-", kind=kind, value=typed.strip() or "-")
    for _, message in fact_problems(fact):
        raise ValueError(message)
    return canonical_fact(fact).value or ""
