"""Hold one recorded value to a wanted one. None means that the record cannot settle it."""

import operator
import re
from collections.abc import Iterable
from contextlib import suppress

from rapidfuzz.distance import OSA

from answerprobe.shopping.cart import folded
from answerprobe.shopping.measures import Measure, measure_of, span_of

Truth = bool | None
_HOLDS = {
    "at_least": operator.ge,
    "over": operator.gt,
    "at_most": operator.le,
    "under": operator.lt,
}
_GAPS = re.compile(r"(?<!\d) | (?!\d)")  # USB C is USBC, but 1 2 is not 12
_SHORTEST_MISSPELT = 4
_SAME = {"s": "small", "m": "medium", "l": "large", "xl": "extra large", "xs": "extra small"}
_SAME |= {"x large": "extra large", "x small": "extra small", "2 xl": "xxl", "3 xl": "xxxl"}
_SAME |= {"y": "yes", "true": "yes", "n": "no", "false": "no"}


def every(truths: Iterable[Truth]) -> Truth:
    found = set(truths)
    return False if False in found else None if None in found else True


def some(truths: Iterable[Truth]) -> Truth:
    return negated(every(map(negated, truths)))


def negated(truth: Truth) -> Truth:
    return None if truth is None else not truth


def is_word(value: str, wanted: str) -> Truth:
    """`jet black` may or may not be `black`, and `gray` may be `grey`: a scorer must say."""
    if value.strip()[:1].isdigit() and wanted[:1].isdigit():
        with suppress(ValueError):
            # A range, or a number that can be read in two ways, is left open there.
            bare = re.fullmatch(r"[\d\s.,–-]+", value)
            return is_in_limit(value if bare else str(measure_of(value)), "exactly", wanted)
    value, wanted = (_SAME.get(folded(each), folded(each)) for each in (value, wanted))
    if _GAPS.sub("", value) == _GAPS.sub("", wanted):
        return True
    if {value, wanted} <= set(_SAME.values()):
        return False
    if value == "yes" or _is_part(value, wanted) or _is_part(wanted, value):
        return None
    words, others = value.split(), wanted.split()
    return None if _within(others, words) or _within(words, others) else False


def is_among(value: str, wanted: str) -> Truth:
    """Whether a list such as `organic, fair trade` has the wanted entry."""
    entries = [value, *filter(str.strip, re.split(r"[,;]", value))]
    return some(is_word(entry, wanted) for entry in entries)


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


def is_in_limit(value: str, relation: str, limit: str) -> Truth:
    """A range such as `9-11` is in a limit when all of it is, and out of it when none is."""
    bound = measure_of(limit)
    try:
        low, high = span_of(value)
    except ValueError:
        return None
    if low.dimension != bound.dimension:
        return None
    if relation == "covers":
        return every((_holds(low, "at_most", bound), _holds(high, "at_least", bound)))
    ends = {_holds(low, relation, bound), _holds(high, relation, bound)}
    if relation == "exactly" and low.base < bound.base < high.base:
        return None
    return ends.pop() if len(ends) == 1 else None


def _holds(measure: Measure, relation: str, bound: Measure) -> Truth:
    if relation == "exactly":
        return measure.base == bound.base or measure.rounds_to(bound)
    # A cable of 6 ft is also sold as 1.8 m, which is a little less.
    return _HOLDS[relation](measure.base, bound.base) or (
        None if measure.rounds_to(bound) else False
    )
