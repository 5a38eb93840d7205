"""Money, measures and times as a tester types them. What cannot be read raises ValueError."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache, lru_cache
from typing import Annotated, NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator

from answerprobe.inputs.mistakes import Mistakes
from answerprobe.values.kinds import money, number, quantity
from answerprobe.values.kinds.base import read_typed
from answerprobe.values.text.units import UNITS, Unit

_LONGEST = 60
_LARGEST = Decimal(10) ** 12
# Units that shops use and answers seldom do, each with its spellings.
_SHOP_UNITS = {
    "": (Unit("count-item", Decimal(1)), r"-?\s*(pack|pk|pairs?|count|ct|pieces?|pcs)"),
    "W": (Unit("power-watt", Decimal("0.001")), r"w|watts?"),
    "mW": (Unit("power-milliwatt", Decimal("0.000001")), r"(?-i:mW)"),
    "Wh": (Unit("energy-watt-hour", Decimal("3.6")), r"wh"),
    "mAh": (Unit("charge-milliampere-hour", Decimal(1)), r"mah"),
    "V": (Unit("voltage-volt", Decimal(1)), r"v|volts?"),
    "cl": (Unit("volume-centiliter", Decimal("0.01")), r"cl"),
    "fl oz": (Unit("volume-fluid-ounce", Decimal("0.0295735295625")), r"fl\.? ?oz|fluid ounces?"),
    "qt": (Unit("volume-quart", Decimal("0.946352946")), r"qt|quarts?"),
    "inch": (UNITS["inch"], r"in|\"|”|′′"),
    "ft": (UNITS["ft"], r"'|’|′"),
}
_UNITS = UNITS | {symbol: unit for symbol, (unit, _) in _SHOP_UNITS.items()}
_CUSTOMARY = {"inch", "ft", "yd", "mi", "ft2", "acre", "mi2", "gal", "qt", "fl oz", "oz", "lb"}


class Measure(NamedTuple):
    amount: Decimal
    unit: str
    """Empty for a count or a size."""

    def __str__(self) -> str:
        return f"{spelled(self.amount)} {self.unit}".strip().replace(" %", "%")

    @property
    def dimension(self) -> str:
        return _UNITS[self.unit].dimension

    @property
    def base(self) -> Decimal:
        return _UNITS[self.unit].to_base(self.amount)

    def is_converted(self, other: "Measure") -> bool:
        """Whether one of the two is metric and the other is not."""
        return (self.unit in _CUSTOMARY) != (other.unit in _CUSTOMARY)


def spelled(amount: Decimal) -> str:
    """Three decimals get a fourth, or they could be read back as thousands."""
    text = f"{amount:f}"
    return text + "0" * bool(re.search(r"\.\d{3}$", text))


def text_of(typed: object) -> str:
    """Return a value from TOML or from code as the text that a tester would type."""
    if isinstance(typed, bool):
        return "yes" if typed else "no"
    if isinstance(typed, int | float | Decimal):
        amount = Decimal(str(typed))
        if not amount.is_finite() or abs(amount) > _LARGEST or abs(amount.adjusted()) > _LONGEST:
            raise ValueError("is too large or too small a number")
        return spelled(amount)
    if not isinstance(typed, str):
        raise ValueError("must be a number, or text in quotes")
    return " ".join(typed.split())


def _short(typed: object) -> str:
    text = unicodedata.normalize("NFKC", text_of(typed))
    if len(text) > _LONGEST:
        raise ValueError(f"is longer than {_LONGEST} characters")
    return text


def _number(text: str) -> Decimal:
    plain = re.fullmatch(r"[0-9]*\.?[0-9]+", text) and not re.search(r"\.\d{3}$", text)
    return Decimal(text) if plain else number.parse(text).low


def money_of(typed: object) -> tuple[Decimal, tuple[str, ...]]:
    """Return an amount, and each currency that its sign may stand for: none if it is bare."""
    text = _short(typed)
    codes: tuple[str, ...] = ()
    if re.fullmatch(r"[\d\s.,'+-]+", text):
        amounts = {_number(text)}
    else:
        readings = [each for each in read_typed(text, money.find) if each.amount.is_exact]
        amounts = {each.amount.low for each in readings}
        codes = tuple(dict.fromkeys(code for each in readings for code in each.currencies))
    if len(amounts) > 1:
        ways = " or ".join(spelled(amount) for amount in sorted(amounts))
        raise ValueError(f"{text!r} can be read in two ways. Write {ways}.")
    if not amounts or not 0 <= min(amounts) <= _LARGEST:
        raise ValueError(f"{text!r} is not an amount of money. Write one such as 14.50.")
    return amounts.pop(), codes


def measure_of(typed: object) -> Measure:
    return _measure(_short(typed))


@lru_cache(maxsize=1 << 10)
def _measure(text: str) -> Measure:
    text = re.sub(r"(?i)^pack of ", "", text)
    if re.fullmatch(r"[\d\s.,]+", text):
        return Measure(_number(text), "")
    for symbol, (_, spellings) in _SHOP_UNITS.items():
        if match := re.fullmatch(rf"(?i)([\d\s.,/]*\d)\s*(?:{spellings})\.?", text):
            return Measure(_number(match[1]), symbol)
    try:
        read = quantity.parse(text)
    except ValueError as error:
        if "two ways" in str(error):
            raise
        example = "such as 6, 2 m, 60 W, 12 fl oz or 80%"
        raise ValueError(f"{text!r} is not a number with a known unit, {example}") from None
    return Measure(read.amount.low, read.unit)


def span_of(typed: object) -> tuple[Measure, Measure]:
    """Return both ends of a range such as `9-11`. One measure is both ends of its own."""
    if match := re.fullmatch(r"([\d.,]+) ?(?:-|–|to) ?(\d.*)", _short(typed)):
        with suppress(ValueError):
            high = measure_of(match[2])
            low = Measure(_number(match[1]), high.unit)
            if low.amount < high.amount and "/" not in match[2]:
                return low, high
    return measure_of(typed), measure_of(typed)


@cache
def _zones() -> dict[str, str]:
    # EST and its like never go over to summer time, which their users seldom mean.
    return {name.lower(): name for name in available_timezones() if "/" in name or name == "UTC"}


def _zone(typed: str) -> str:
    name = typed.strip().lower().replace(" ", "_")
    if name not in _zones():
        hint = Mistakes().suggestion(name, _zones().values())
        raise ValueError(f'is not the name of a time zone, such as "America/New_York"{hint}')
    return _zones()[name]


Zone = Annotated[str, AfterValidator(_zone)]


def in_zone(moment: datetime, zone: str) -> datetime:
    """Return `moment` in UTC. Without an offset of its own, it is what clocks in `zone` show."""
    if not 1970 < moment.year < 9000:
        raise ValueError(f"the year {moment.year} is out of range")
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=ZoneInfo(zone))
        if moment.utcoffset() != moment.replace(fold=1).utcoffset():
            raise ValueError(
                f"clocks in {zone} change at that time. Add its offset, as in "
                f"{moment.isoformat(timespec='seconds')}"
            )
    return moment.astimezone(UTC)
