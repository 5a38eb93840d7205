"""What each kind of value provides."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from answerprobe.values.facts import Fact, Verdict
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.language import load_language
from answerprobe.values.text.language_files import NEUTRAL, covered_codes
from answerprobe.values.text.layout import Span

V = TypeVar("V")
LONGEST_TYPED_VALUE = 500
_OTHER_DIGITS = re.compile(r"(?<![\d.,])[^\D0-9０-９]\d{0,2}[.,]\d{3}(?![.,]?\d)")


class MisfitError(ValueError):
    """A typed value does not fit its kind. The message says how to write it."""


class UnclearError(MisfitError):
    """Every word of a typed value is understood, and yet it may mean two things."""


class Judgment(NamedTuple):
    verdict: Verdict
    reason: str


SAME = Judgment("correct", "it is the registered value")
DIFFERENT = Judgment("incorrect", "it differs from the registered value")


@dataclass(frozen=True, slots=True)
class Mention(Generic[V]):
    """A value at tokens `start:end` of an answer."""

    start: int
    end: int
    readings: tuple[V, ...]
    """More than one when the value is ambiguous, as 03/04/2026 can be."""
    faint: bool = False
    """It may be no value at all, like a bare `free`, so it counts only if tied to a fact."""
    shared: bool = False
    """Another kind may read the same tokens: 1665 is a year and a number."""


@dataclass(frozen=True, kw_only=True)
class Kind(Generic[V]):
    """How values of one kind are typed, found in an answer and compared."""

    parse: Callable[[str], V]
    """Read a fact's value, or raise MisfitError."""
    spell: Callable[[V], str]
    """Write a value in the canonical way, which `parse` reads back."""
    find: Callable[[Answer, Sequence[V]], Iterable[Mention[V]]] | None = None
    """Find the values in an answer, given the registered ones. None for kinds that are words."""
    find_for: (
        Callable[[Answer, Fact, bool, Callable[[Span], bool]], Iterable[Mention[V]]] | None
    ) = None
    """In place of `find`, for values that mean nothing without their fact. It is told whether the
    question asks for this fact alone, and can ask whether a clause is about the fact's subject."""
    compare: Callable[[V, V, Any], Judgment] | None = None
    """Rule on a stated value, given a registered one and the tolerance."""
    parse_tolerance: Callable[[str, V], Any] | None = None
    """Read a tolerance, given the fact's value. `str` of the result is its canonical spelling."""
    comparable: Callable[[V, V], bool] = lambda _stated, _registered: True
    """Whether a stated value can be about a registered one at all: no weight is a height."""
    changes: bool = False
    """Such values change, so one in the past tense is no claim about today."""
    self_evident: bool = False
    """A subject usually has one, so a value needs no label to be a claim about it."""
    several: bool = False
    """A subject may have more than one, so a second value beside the right one proves nothing."""
    piecemeal: bool = False
    """A value is stated in parts, as hours are day by day, and each part is a claim."""
    needs_words: bool = True
    """In a language that the rules do not cover, a differing value is left unverifiable."""


def with_registered_decimals(typed: str) -> str:
    """Keep `१,२००` a decimal number, as the studies of 0.1.0 have it. `check` warns of it."""
    return _OTHER_DIGITS.sub(r"\g<0>0", typed)


def read_typed(
    typed: str, find: Callable[[Answer, Sequence[V]], Iterable[Mention[V]]]
) -> tuple[V, ...]:
    """Return the readings of a value typed in any covered language: none, one or several."""
    if len(typed) > LONGEST_TYPED_VALUE:
        return ()
    typed = with_registered_decimals(typed)

    def readings(code: str) -> tuple[V, ...]:
        return read_whole(Answer(typed, load_language(code, conventions=False)), find)

    found = readings(NEUTRAL) or [value for code in covered_codes() for value in readings(code)]
    return tuple(dict.fromkeys(found))


def read_whole(
    answer: Answer, find: Callable[[Answer, Sequence[V]], Iterable[Mention[V]]]
) -> tuple[V, ...]:
    """Return the readings that leave no word of the text unread."""
    size = len(answer) - (answer.word(len(answer) - 1) == ".")
    whole = (one for one in find(answer, ()) if one.start == 0 and one.end >= size)
    return tuple(reading for mention in whole for reading in mention.readings)
