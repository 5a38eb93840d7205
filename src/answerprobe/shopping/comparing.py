"""Hold one recorded value to a wanted one. None means that the record cannot settle it."""

import operator
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal

from rapidfuzz.distance import OSA

from answerprobe.shopping.cart import folded
from answerprobe.shopping.labels import LETTER_SIZE, Span, spans_in
from answerprobe.shopping.measures import Measure, measure_of

Truth = bool | None
_HOLDS = {
    "at_least": operator.ge,
    "over": operator.gt,
    "at_most": operator.le,
    "under": operator.lt,
}
_GAPS = re.compile(r"(?<!\d) | (?!\d)")  # USB C is USBC, but 1 2 is not 12
_SHORTEST_MISSPELT = 4
_SIZES = {"s": "small", "m": "medium", "l": "large", "xl": "extra large", "xs": "extra small"}
_SIZES |= {"x large": "extra large", "x small": "extra small", "2 xl": "xxl", "3 xl": "xxxl"}
_SIZES |= {"xx large": "xxl", "xxx large": "xxxl"}
_SAME = _SIZES | {"y": "yes", "true": "yes", "n": "no", "false": "no"}
_SIZE_AND_NUMBERS = re.compile(rf"(?i)({LETTER_SIZE})\s*\([\d\s.,/–-]+\)")
_ROUNDED, _NOMINAL = Decimal("0.02"), Decimal("0.1")
"""Between metric and other units, 6 ft is labelled 1.8 m, and is often called 2 m."""


def every(truths: Iterable[Truth]) -> Truth:
    found = set(truths)
    return False if False in found else None if None in found else True


def some(truths: Iterable[Truth]) -> Truth:
    return negated(every(map(negated, truths)))


def negated(truth: Truth) -> Truth:
    return None if truth is None else not truth


@dataclass(frozen=True, kw_only=True)
class Comparison:
    other_words: Truth = False
    """What words that differ count as, and a near size in other units. Both may mean the same."""
    tolerance: Measure | None = None
    subject: str = ""
    """What the rule is about, such as `wool share`."""

    def is_word(self, value: str, wanted: str) -> Truth:
        """`jet black` may or may not be `black`, and `gray` may be `grey`: a scorer must say."""
        if value.strip()[:1].isdigit() and (limits := measures_named(wanted)):
            truth = some(self.is_in_limit(value, "exactly", str(each)) for each in limits)
            # A range, or a number that can be read in two ways, is left open there.
            if truth is not None or re.fullmatch(r"[\d\s.,–-]+", value) or measures_named(value):
                return truth
        if not all(_SIZE_AND_NUMBERS.fullmatch(each) for each in (value, wanted)):
            value, wanted = (_SIZE_AND_NUMBERS.sub(r"\1", each) for each in (value, wanted))
        value, wanted = (_plain(each) for each in (value, wanted))
        if _GAPS.sub("", value) == _GAPS.sub("", wanted):
            return True
        if {value, wanted} <= set(_SIZES.values()) or {value, wanted} == {"yes", "no"}:
            return False
        if value == "yes" or _is_part(value, wanted) or _is_part(wanted, value):
            return None
        words, others = value.split(), wanted.split()
        if _within(others, words) or _within(words, others):
            return None
        return False if value in ("no", "none") else self.other_words

    def is_among(self, value: str, wanted: str) -> Truth:
        """Whether a list such as `organic, fair trade` has the wanted entry."""
        entries = [value, *filter(str.strip, re.split(r"[,;]", value))]
        return some(self.is_word(entry, wanted) for entry in entries)

    def is_in_limit(self, value: str, relation: str, limit: str) -> Truth:
        """A label with several values is in a limit, or out of it, only when they agree."""
        bound = measure_of(limit)
        found = spans_in(value, bound, self.subject)
        spans = [span for span in found if span]
        if not spans or None in found:
            return None
        own = [span for span in spans if not span[0].is_converted(bound)] or spans
        truths = {self._span_holds(span, relation, bound) for span in own}
        # As in "6 ft (1.8 m)", the value in other units counts only where it plainly disagrees.
        loosely = replace(self, other_words=None)
        truths |= {loosely._span_holds(s, relation, bound) for s in spans if s not in own} - {None}
        return truths.pop() if len(truths) == 1 else None

    def _span_holds(self, span: Span, relation: str, bound: Measure) -> Truth:
        """A range such as `9-11` is in a limit when all of it is, and out of it when none is."""
        low, high = span
        if relation == "covers":
            return every((self._holds(low, "at_most", bound), self._holds(high, "at_least", bound)))
        ends = {self._holds(low, relation, bound), self._holds(high, relation, bound)}
        if relation == "exactly" and False in ends and low.base < bound.base < high.base:
            return None
        return ends.pop() if len(ends) == 1 else None

    def _holds(self, measure: Measure, relation: str, bound: Measure) -> Truth:
        gap, larger = abs(measure.base - bound.base), max(abs(measure.base), abs(bound.base))
        if self.tolerance and gap <= _allowance(self.tolerance, bound):
            return True
        is_converted = measure.is_converted(bound)
        is_rounded = is_converted and gap <= abs(bound.base) * _ROUNDED
        if relation != "exactly":
            return _HOLDS[relation](measure.base, bound.base) or (None if is_rounded else False)
        if not gap or is_rounded:
            return True
        is_nominal = is_converted and not self.tolerance and gap <= larger * _NOMINAL
        return self.other_words if is_nominal else False


def measures_named(wanted: str) -> list[Measure]:
    """Return the measure that a rule's word is, or both of `6 ft (about 2 m)`."""
    with suppress(ValueError):
        return [measure_of(wanted)] if wanted[:1].isdigit() else []
    with suppress(ValueError):
        if found := re.fullmatch(r"(.+?)\s*\(\D*(\d.*)\)", wanted):
            first, second = map(measure_of, found.groups())
            if first.dimension == second.dimension and first.is_converted(second):
                return [first, second]
    return []


def _allowance(tolerance: Measure, bound: Measure) -> Decimal:
    if tolerance.dimension == bound.dimension:
        return tolerance.base - Measure(Decimal(0), tolerance.unit).base  # degrees have an offset
    return abs(bound.base) * tolerance.amount / 100 if tolerance.unit == "%" else Decimal(0)


def _plain(text: str) -> str:
    words = folded(re.sub(r"&| \+ ", " and ", text))
    return _SAME.get(words, words)


def _is_part(word: str, compound: str) -> bool:
    """Many languages join their words, and those from Thai on put no space between any."""
    enough = len(word) >= _SHORTEST_MISSPELT or word >= "\u0e00"
    return enough and word.isalpha() and word in compound


def _within(few: list[str], many: list[str]) -> bool:
    starts = range(len(many) - len(few) + 1)
    return any(all(map(_is_near, few, many[start:])) for start in starts)


def _is_near(word: str, other: str) -> bool:
    if word.isalpha() and max(len(word), len(other)) >= _SHORTEST_MISSPELT:
        return OSA.distance(word, other) <= 1 or f"{word}es" == other or f"{other}es" == word
    return word == other
