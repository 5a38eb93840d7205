"""The names of months, days, currencies and units, from Unicode's locale data through Babel."""

from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import TYPE_CHECKING, Any

from answerprobe.values.text.units import UNITS

if TYPE_CHECKING:
    from babel import Locale

# A fixed day, because the currencies in use "today" would make verdicts depend on the clock.
_CURRENCIES_AS_OF = date(2026, 6, 1)
_SHORTEST_STEM = 4
WEEKDAYS = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")


@cache
def region_currencies() -> dict[str, str]:
    """Return the main currency of each region."""
    from babel.core import get_global
    from babel.numbers import get_territory_currencies

    regions = get_global("territory_currencies")
    used = {region: get_territory_currencies(region, _CURRENCIES_AS_OF) for region in regions}
    return {region: codes[-1] for region, codes in used.items() if codes}


@cache
def currency_codes() -> frozenset[str]:
    return frozenset(region_currencies().values())


def locale_names(locale: "Locale") -> Iterator[tuple[str, str, Any]]:
    """Yield a tag, a name and its value. Abbreviations have tags of their own."""
    from babel.numbers import get_currency_name
    from babel.units import format_unit

    for width, prefix in (("wide", ""), ("abbreviated", "short_")):
        for context in ("format", "stand-alone"):
            for month, name in locale.months[context][width].items():
                if not name[0].isdigit():
                    yield f"{prefix}months", name.rstrip("."), month
            for day, name in locale.days[context][width].items():
                yield f"{prefix}days", name.rstrip("."), WEEKDAYS[day]
    for count in (1, 2, 5):
        for code in sorted(currency_codes()):
            name = get_currency_name(code, count, locale)
            if name != code:
                yield "currencies", name, code
        for symbol, unit in UNITS.items():
            written = format_unit(count, unit.cldr_name, "long", locale=locale)
            if written.startswith(str(count)):
                yield "units", written[1:], symbol


def stand_ins(locale: "Locale") -> Iterator[tuple[str, str, Any]]:
    """Yield phrases for a language without a file: months with any ending, scales and `and`."""
    from babel.lists import format_list

    if (joiner := format_list(["", ""], locale=locale).strip()).isalpha():
        yield "and", joiner, None
    for month, name in locale.months["format"]["wide"].items():
        if name.isalpha() and len(name) > _SHORTEST_STEM:
            yield "months", f"{name[:-1]}*", month
    for patterns in locale.compact_decimal_formats.get("long", {}).values():
        for size, pattern in patterns.items():
            digits, _, word = pattern.pattern.replace("\xa0", " ").partition(" ")
            if digits == "0" and word.isalpha():
                yield "numbers", word, int(size)
