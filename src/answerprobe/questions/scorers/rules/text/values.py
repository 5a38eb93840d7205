"""A registered value, taken apart into the ways in which an answer may give it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Any, Literal

from answerprobe.questions.scorers.rules.text.terms import Term, Wording
from answerprobe.values.kinds import date, money, quantity
from answerprobe.values.kinds.base import Kind
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.language import Language
from answerprobe.values.text.tokens import is_dense

_BRACKETS = re.compile(r"[(（][^()（）]{0,200}[)）]")
_MOST_TERMS = 60
PARTICLES = frozenset((
    "al", "bin", "da", "das", "de", "del", "della", "den", "der", "di", "do", "dos", "du", "el",
    "ibn", "la", "le", "ten", "ter", "van", "von", "zu",
))  # fmt: skip
"""Small words inside personal names, which keep them in every language."""

Shape = Literal["name", "phrase", "figure", "date", "dense", "signs"]
Name = tuple[Term, ...]


@dataclass(frozen=True, eq=False)
class Value:
    """One way to write a fact's value."""

    text: Answer
    shape: Shape
    terms: tuple[Term, ...]
    names: tuple[Name, ...]
    """The runs of capitalized words in it."""
    dates: tuple[date.Date, ...]
    measure: tuple[Kind[Any], Any] | None
    """The price or quantity that holds all its numbers, with its kind."""


@lru_cache(maxsize=1 << 12)
def read_value(typed: str, language: Language) -> tuple[Value, ...]:
    """Return the value without its brackets, each side of an `or`, and a name without its gloss."""
    whole = Answer(" ".join(_BRACKETS.sub(" ", typed).split()) or typed, language)
    texts = [whole, *_alternatives(whole), *_glossed_name(whole)]
    for bracket in _BRACKETS.findall(typed):  # `(CHT)`, `(or Selwick)`, `(known as Selwick)`
        inside = Answer(bracket[1:-1], language)
        leads = [*inside.marks.within("or", 0, 1), *inside.marks.within("copulas", 1, 2)]
        if leads or (inside.source.isupper() and inside.source.isalpha() and len(bracket) > 4):
            texts.append(Answer(inside.show(leads[0].end if leads else 0, len(inside)), language))
    return tuple(_read(text) for text in texts if len(text))


def _alternatives(whole: Answer) -> Iterator[Answer]:
    marks = whole.marks.all("or")
    if len(marks) != 1:
        return
    sides = (0, marks[0].start), (marks[0].end, len(whole))
    # In `red or white wine`, the sides are no values by themselves.
    # Nor is the second side of `16 or older`.
    alike = len(whole) == 3 and (0 in whole.numerals) == (2 in whole.numerals)
    if alike or all(whole.capitalized(start) for start, _ in sides):
        yield from (Answer(whole.show(*side), whole.language) for side in sides)


def _glossed_name(whole: Answer) -> Iterator[Answer]:
    """Yield the name of `Miriam Thorne, who also built the bridge`."""
    breaks = (at for at, word in enumerate(whole.words) if word in ",-:;")
    at = next((at for at in breaks if not whole.joined(at + 1)), 0)
    words = list(filter(whole.is_content, range(at)))
    glossed = whole.word(at + 1).isalpha() and not whole.capitalized(at + 1)
    # After one word, only a small word tells the gloss from the next item of a list.
    named = len(words) > whole.is_content(at + 1) and all(map(whole.capitalized, words))
    if glossed and named and not whole.marks.at("and", at + 1):
        yield Answer(whole.show(0, at), whole.language)


def _read(text: Answer) -> Value:
    wording = Wording(text)
    terms = tuple(wording.terms(0, len(text)) or wording.terms(0, len(text), common=True))
    terms = terms[:_MOST_TERMS]
    if all(term.light for term in terms):
        terms = tuple(term._replace(light=False) for term in terms)
    measure = _measure(text, terms)
    dates = [] if measure else list(date.find(text, ()))
    dated = {at for mention in dates for at in range(mention.start, mention.end)}
    words = [term for term in terms if term.number is None and term.start not in dated]
    shape: Shape = "phrase"
    if not terms:
        shape = "signs"
    elif dates and len(words) <= 1 and not any(term.capital and term.start for term in words):
        shape = "date" if all(t.start in dated or t in words for t in terms) else "figure"
    elif any(is_dense(term.key[0]) for term in terms):
        shape = "dense"
    elif (
        words
        and not measure
        and len(terms) - len(words) < 2
        and all(term.capital or term.light or term.key in PARTICLES for term in words)
    ):
        shape = "name"
    elif len(words) < len(terms) and len(words) <= 2:
        shape = "figure"
    return Value(
        text=text,
        shape=shape,
        terms=terms,
        names=tuple(_names(text, terms, shape)),
        dates=tuple(reading for mention in dates for reading in mention.readings),
        measure=measure,
    )


def _measure(text: Answer, terms: tuple[Term, ...]) -> tuple[Kind[Any], Any] | None:
    numbers = [term.start for term in terms if term.number is not None]
    if not numbers:
        return None
    kinds: tuple[Kind[Any], ...] = (money.KIND, quantity.KIND)
    for kind in kinds:
        for mention in kind.find(text, ()) if kind.find else ():
            whole = mention.start <= numbers[0] and numbers[-1] < mention.end
            reading = mention.readings[0]
            has_unit = kind is quantity.KIND or reading.currencies
            if whole and has_unit and not mention.faint and reading.amount.is_exact:
                return kind, reading
    return None


def _names(text: Answer, terms: tuple[Term, ...], shape: Shape) -> Iterator[Name]:
    """Split at commas and at `and`. In a phrase, other words split too."""
    part, parts = 0, []
    for n, term in enumerate(terms):
        gap = range(terms[n - 1].end if n else 0, term.start)
        listed = any(text.words[at] in ",;:/" or text.marks.at("and", at) for at in gap)
        inside = shape == "name" or term.capital or term.key in PARTICLES
        # In `Long Island of 1922`, the year is no part of the name.
        inside &= not (n and gap and term.number is not None and len(term.key) == 4)
        part += listed or not inside
        parts.append(part if inside else None)
    kept = ((part, term) for part, term in zip(parts, terms, strict=True) if part is not None)
    for _, members in groupby(kept, key=lambda pair: pair[0]):
        name = tuple(term for _, term in members)
        # A capital at the start of a phrase marks no name.
        if shape == "name" or (name[-1].capital and (name[0].start or len(name) > 1)):
            yield name
