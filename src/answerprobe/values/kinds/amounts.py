"""What numbers, quantities and prices share: ranges, bounds, rounding and tolerance."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Literal

from answerprobe.values.kinds.base import (
    DIFFERENT,
    SAME,
    Judgment,
    MisfitError,
    with_registered_decimals,
)
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.language import load_language
from answerprobe.values.text.language_files import NEUTRAL
from answerprobe.values.text.numerals import Numeral

Manner = Literal["exactly", "about", "at least", "at most"]
_MANNERS: tuple[tuple[str, str, Manner], ...] = (
    ("roughly", "roughly_after", "about"),
    ("at_least", "at_least_after", "at least"),
    ("at_most", "at_most_after", "at most"),
)
# "About 300" may round 330, but "about 100" does not round 149.
_WIDEST_ROUNDING = Decimal("0.1")
_LONGEST_END = 7
_CHANGE_REACH = 2
DASHES = ("-", "~")
SHORT_SCALES = {"k": 10**3, "000": 10**3, "m": 10**6, "mm": 10**6, "b": 10**9}
"""What may follow a currency or a price: £3m, (£000)."""


@dataclass(frozen=True, slots=True)
class Amount:
    """A number, or the range from `low` to `high`."""

    low: Decimal
    high: Decimal
    manner: Manner = "exactly"
    step: Decimal = field(default=Decimal(1), compare=False)

    @property
    def is_exact(self) -> bool:
        return self.low == self.high and self.manner == "exactly"

    def spell(self, places: int = 0) -> str:
        low = spell_decimal(self.low, places)
        high = low if self.high is self.low else spell_decimal(self.high, places)
        ends = low if low == high else f"{low} to {high}"
        return ends if self.manner == "exactly" else f"{self.manner} {ends}"


@dataclass(frozen=True, slots=True)
class Tolerance:
    """How far a value may be off, in the fact's own unit or in percent."""

    size: Decimal
    relative: bool = False

    def around(self, value: Decimal) -> Decimal:
        return abs(value) * self.size / 100 if self.relative else self.size

    def __str__(self) -> str:
        return spell_decimal(self.size) + "%" * self.relative


def spell_decimal(value: Decimal, places: int = 0) -> str:
    """Write a number so that it has one reading: 1.234 becomes `1.2340`."""
    whole, _, decimals = f"{value:f}".partition(".")
    decimals = decimals.rstrip("0")
    if decimals:
        decimals = decimals.ljust(places, "0")
    if len(decimals) == 3 and 1 <= abs(value) < 1000:
        decimals += "0"
    return f"{whole}.{decimals}" if decimals else whole


def amounts_of(first: Numeral, last: Numeral, manner: Manner = "exactly") -> list[Amount]:
    """Return the readings of one numeral, or of the range between two."""
    if first is last:
        return [Amount(value, value, manner, first.step) for value in first.readings]
    low, high = first.readings[0], last.readings[0]
    if last.step > 1 and low * 1000 <= high:
        low *= 10 ** (high.adjusted() - low.adjusted() - (str(low) > str(high)))  # 2-3 million
    return [Amount(low, high)]


def manner_of(answer: Answer, start: int, end: int) -> Manner:
    """Return how the words around tokens `start:end` qualify the amount."""
    for before, after, manner in _MANNERS:
        if answer.marks.ending(before, start) or answer.marks.at(after, end):
            return manner
    return "exactly"


def after_range_word(answer: Answer, start: int, end: int) -> int | None:
    """Return where the second half begins if the value at `start:end` opens a range."""
    link = answer.marks.at("to", end)
    if link is None and (joiner := answer.marks.at("and", end)):
        following = answer.marks.within("between_after", joiner.end, joiner.end + _LONGEST_END)
        link = joiner if following or answer.marks.ending("between", start) else None
    if link is None:
        return None
    changed = answer.marks.within("changed", max(0, start - _CHANGE_REACH), start)
    if changed and answer.word(end) not in DASHES:
        return None  # `It rose from 50 to 70` gives two values.
    return link.end


def minus_before(answer: Answer, start: int) -> int | None:
    """Return where a minus before the numeral starts. A dash or a bullet is none."""
    if word := answer.marks.ending("minus", start):
        return word.start
    signed = answer.word(start - 1) == "-" and answer.joined(start)
    apart = not answer.joined(start - 1) or answer.word(start - 2) in ("(", "\n", "=", "$")
    return start - 1 if signed and apart else None


def divided(amount: Amount, size: Decimal) -> Amount:
    return Amount(amount.low / size, amount.high / size, amount.manner, amount.step / size)


def scale_named(*texts: Answer) -> Decimal | None:
    """Return the scale that a question or label sets: `in millions`, `(£m)`, `(Mio. €)`."""
    for text in texts:
        marks = text.marks
        ends = [mark.end for mark in marks.all("asks_scale")]
        for mark in marks.all("numbers"):
            alone = mark.start in text.numerals and text.numerals[mark.start].end == mark.end
            priced = marks.ending("currencies", mark.start) or marks.at("currencies", mark.end)
            set_apart = priced or text.is_bracketed(mark.start, mark.end)
            if mark.value >= 1000 and (mark.end in ends or (alone and set_apart)):
                return Decimal(mark.value)
        for mark in marks.all("currencies"):
            short = text.word(mark.end + (text.word(mark.end) == "'"))
            if short in SHORT_SCALES:
                return Decimal(SHORT_SCALES[short])
    return None


def negative(amount: Amount) -> Amount:
    return replace(amount, low=-amount.high, high=-amount.low)


def compare_amounts(stated: Amount, value: Decimal, tolerance: Tolerance | None) -> Judgment:
    """Rule on an amount that is in the same unit as the registered `value`."""
    slack = tolerance.around(value) if tolerance else Decimal(0)
    furthest = max(abs(stated.low - value), abs(stated.high - value))
    if stated.manner in ("exactly", "about") and furthest <= slack:
        return Judgment("correct", "it is within the tolerance") if furthest else SAME
    if stated.low != stated.high:
        if stated.low - slack <= value <= stated.high + slack:
            return Judgment("unverifiable", "it is a range that holds the registered value")
        return Judgment("incorrect", "it is a range that misses the registered value")
    if stated.manner in ("at least", "at most"):
        margin = value - stated.low if stated.manner == "at least" else stated.low - value
        if furthest <= slack:
            return SAME
        if margin > 0:
            return Judgment("unverifiable", "it is a bound that the registered value keeps")
    elif tolerance is None and _rounds(stated, value):
        return Judgment("correct", "it is the registered value, rounded")
    return DIFFERENT


def compare_measured(stated: Amount, value: Decimal, tolerance: Tolerance | None) -> Judgment:
    """As `compare_amounts`, for a value that was itself rounded if it has decimals."""
    step = last_place(value)
    if step < 1 and rounds_to(stated, value, step):
        return Judgment("correct", "it is the registered value, to more decimals")
    return compare_amounts(stated, value, tolerance)


def last_place(value: Decimal) -> Decimal:
    """Return the place of the last digit that is not a zero: 0.1 for 2.50, and 100 for 300."""
    return Decimal(10) ** int(value.normalize().as_tuple().exponent)


def rounds_to(stated: Amount, value: Decimal, step: Decimal) -> bool:
    """Whether one amount has more digits than `value`, and is `value` without them."""
    single = stated.low == stated.high and stated.manner in ("exactly", "about")
    return single and 0 < abs(stated.low - value) < step / 2


def _rounds(stated: Amount, value: Decimal) -> bool:
    """Whether the amount is openly rounded, like `about 300` or `1.2 million`, and rightly so."""
    step = stated.step
    if stated.manner == "about":
        step = max(step, last_place(stated.low))
    elif step <= 1:
        return False
    return abs(stated.low - value) <= min(step / 2, abs(value) * _WIDEST_ROUNDING)


def parse_tolerance(typed: str) -> Tolerance:
    """Read `5`, `±5` or `2%`."""
    typed = with_registered_decimals(typed)
    answer = Answer(typed.removeprefix("+/-").lstrip("± "), load_language(NEUTRAL))
    numeral = answer.numerals.get(0)
    rest = answer.words[numeral.end :] if numeral else None
    if numeral is None or len(numeral.readings) > 1 or rest not in ([], ["%"]):
        raise MisfitError("Write a tolerance as a number in the value's unit, or as '2%'.")
    return Tolerance(numeral.readings[0], relative=bool(rest))


def ambiguous(typed: str, spellings: list[str]) -> MisfitError:
    return MisfitError(f"{typed!r} can be read in two ways. Write {' or '.join(spellings)}.")
