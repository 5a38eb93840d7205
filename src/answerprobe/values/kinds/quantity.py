"""Measures: an amount with a unit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from answerprobe.values.kinds import amounts
from answerprobe.values.kinds.amounts import Amount, Tolerance
from answerprobe.values.kinds.base import Judgment, Kind, Mention, MisfitError, read_typed
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.lexicon import Mark
from answerprobe.values.text.numerals import Numeral
from answerprobe.values.text.tokens import is_dense
from answerprobe.values.text.units import UNITS

# A converted value is always rounded, but `1 km` is too coarse for 1,400 m.
_WIDEST_CONVERSION = Decimal("0.03")
_NARROWEST_CONVERSION = Decimal("0.002")


@dataclass(frozen=True, slots=True)
class Quantity:
    amount: Amount
    unit: str

    @property
    def dimension(self) -> str:
        return UNITS[self.unit].dimension


def find(answer: Answer, _: Sequence[Quantity]) -> Iterator[Mention[Quantity]]:
    if not answer.marks.all("units"):
        return
    done = 0
    for first in answer.free_numerals():
        if first.start < done:
            continue
        last, unit = first, _unit_after(answer, first)
        second = amounts.after_range_word(answer, first.start, unit.end if unit else first.end)
        other = answer.numerals.get(second or -1)
        if other and other.readings[0] > first.readings[0]:
            other_unit = _unit_after(answer, other)
            if other_unit and (unit is None or unit.value == other_unit.value):
                last, unit = other, other_unit
        if unit is None:
            continue
        start = first.start
        extra, done = _remainder(answer, unit) if last is first else (Decimal(0), unit.end)
        readings = amounts.amounts_of(first, last, amounts.manner_of(answer, start, done))
        if extra:
            readings = [replace(a, low=a.low + extra, high=a.high + extra) for a in readings]
        if (minus := amounts.minus_before(answer, start)) is not None:
            start, readings = minus, [amounts.negative(amount) for amount in readings]
        elif below := answer.marks.at("below_zero", done):
            done, readings = below.end, [amounts.negative(amount) for amount in readings]
        quantities = tuple(Quantity(amount, unit.value) for amount in readings)
        # "Allow two hours" is advice, and "7 days" may be the count that was asked for.
        loose = quantities[0].dimension in ("duration", "concentr")
        yield Mention(start, done, quantities, faint=loose and first.spelled, shared=loose)


def _unit_after(answer: Answer, numeral: Numeral) -> Mark | None:
    at = numeral.end
    if answer.is_hyphen(at):
        at += 1  # a 330-metre tower
    unit = answer.marks.at("units", answer.marks.past("unit_joiners", at))
    if unit is None or not answer.is_free(unit.start, unit.end):
        return None
    if answer.marks.past("age_after", unit.start) > unit.end and unit.value != "year":
        return None  # 周岁 counts years of age, not weeks
    symbol = answer.words[unit.start]
    if len(symbol) == 1 and not is_dense(symbol) and symbol.isalpha():
        elided = answer.word(unit.end) == "'" and answer.joined(unit.end + 1) and symbol != "m"
        decade = symbol == "s" and answer.joined(unit.start)
        if numeral.spelled or elided or decade:
            return None
    return unit


def _remainder(answer: Answer, unit: Mark) -> tuple[Decimal, int]:
    """Return what `30 minutes` adds to `1 hour`, in hours, and where the quantity ends."""
    if half := answer.marks.at("and_a_half", unit.end):
        return Decimal("0.5"), half.end
    numeral = answer.numerals.get(answer.marks.past("and", unit.end))
    smaller = _unit_after(answer, numeral) if numeral else None
    if numeral and smaller:
        large, small = UNITS[unit.value], UNITS[smaller.value]
        part = numeral.readings[0] * small.factor / large.factor
        if small.dimension == large.dimension and small.factor < large.factor and part < 1:
            return part, smaller.end
    return Decimal(0), unit.end


def parse(typed: str) -> Quantity:
    readings = [quantity for quantity in read_typed(typed, find) if quantity.amount.is_exact]
    if len(readings) > 1:
        raise amounts.ambiguous(typed, [repr(spell(quantity)) for quantity in readings])
    if not readings:
        raise MisfitError(
            f"{typed!r} is not a quantity. Write a number and a unit, such as '330 m'. "
            f"The units are {', '.join(UNITS)}; a count has the kind 'number'."
        )
    return parse(spell(readings[0])) if _is_endless(readings[0].amount) else readings[0]


def _is_endless(amount: Amount) -> bool:
    return amount.low != round(amount.low, 12) if abs(amount.low) < 10**12 else False


def parse_tolerance(typed: str, value: Quantity) -> Tolerance:
    readings = read_typed(typed.lstrip("± "), find)
    if len(readings) == 1 and readings[0].dimension == value.dimension and value.unit != "%":
        size = readings[0].amount.low * UNITS[readings[0].unit].factor / UNITS[value.unit].factor
        return Tolerance(round(size, 9))
    return amounts.parse_tolerance(typed)


def spell(quantity: Quantity) -> str:
    amount = quantity.amount
    if _is_endless(amount):
        amount = replace(amount, low=round(amount.low, 6), high=round(amount.high, 6))
    return f"{amount.spell()} {quantity.unit}"


def compare(stated: Quantity, registered: Quantity, tolerance: Tolerance | None) -> Judgment:
    amount, value = stated.amount, registered.amount.low
    if stated.unit == registered.unit:
        return amounts.compare_measured(amount, value, tolerance)
    if stated.dimension != registered.dimension:
        return Judgment("unverifiable", "it measures something else")
    own, theirs = UNITS[stated.unit], UNITS[registered.unit]
    converted = own.from_base(theirs.to_base(value))
    size = abs(converted)
    rounding = max(min(amount.step / 2, size * _WIDEST_CONVERSION), size * _NARROWEST_CONVERSION)
    if amount.low == amount.high and abs(amount.low - converted) <= rounding:
        return Judgment("correct", "it is the registered value in another unit")
    if tolerance:
        tolerance = Tolerance(tolerance.around(value) * theirs.factor / own.factor)
    return amounts.compare_amounts(amount, converted, tolerance)


KIND = Kind(
    parse=parse,
    spell=spell,
    find=find,
    compare=compare,
    parse_tolerance=parse_tolerance,
    comparable=lambda stated, registered: stated.dimension == registered.dimension,
)
