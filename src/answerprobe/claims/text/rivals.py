"""What an answer gives as the value, when that is not the registered one."""

import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from answerprobe.claims.reading.layout import Sentence
from answerprobe.claims.reading.tokens import is_dense, is_digits
from answerprobe.claims.text.dense import script
from answerprobe.claims.text.places import USUAL_LANGUAGE, is_country
from answerprobe.claims.text.slots import Slot
from answerprobe.claims.text.statements import Statements
from answerprobe.claims.text.values import Value

_SHORT_PHRASE = 3
_BARE_NAME = (3, 4)
_HALF = Decimal("0.5")
_ALIKE = 0.75
# A place's name drifts further between languages than within one: Munich, München.
_ALIKE_ABROAD = 0.6


class Rival(NamedTuple):
    start: int
    end: int
    firm: bool
    """It stands where the value belongs. Otherwise it may be about something else."""


def rivals_of(values: Sequence[Value], said: Statements) -> Iterator[Rival]:
    """Yield what the answer gives that is of the same sort as the values."""
    shapes = {value.shape for value in values}
    if shapes & {"name", "dense"} or any(value.names for value in values):
        yield from (_as_nationality(rival, values, said) for rival in names(said))
    if "figure" in shapes:
        yield from _numbers(said)
    if shapes & {"phrase", "signs"} or ("name" in shapes and said.answer.caseless):
        yield from phrases(said)


def names(said: Statements) -> Iterator[Rival]:
    for sentence in said.sentences:
        for start, end in said.names_in(sentence.start, sentence.end):
            free = said.text.is_free(start, end) and not _describes_next(said, end, sentence)
            if free and said.is_given(start, end):
                slot = Slot(said, start, end)
                filled = slot.is_filled()
                if filled or not said.may_be_any_word(start, end):
                    prose = _is_prose(said, start, end) and not slot.is_stressed()
                    yield Rival(start, end, filled and not prose)


def _as_nationality(rival: Rival, values: Sequence[Value], said: Statements) -> Rival:
    """`A Thai restaurant` contradicts `Italian`, but `He was Danish` contradicts no full name."""
    if not is_nationality(rival, said):
        return rival
    if any(len(value.terms) == 1 and value.terms[0].sense for value in values):
        return rival._replace(firm=rival.firm or not said.abstains)
    return rival._replace(firm=rival.firm and any(len(value.terms) == 1 for value in values))


def is_nationality(rival: Rival, said: Statements) -> bool:
    """Whether the name is that of a country's people, or one that has synonyms as they do."""
    text = said.text
    if is_dense(text.words[rival.start]):
        return is_country(text.show(rival.start, rival.end - 1), text.language.code)
    sense = said.answer.senses.get(rival.start)
    return sense is not None and sense.end == rival.end


def _is_prose(said: Statements, start: int, end: int) -> bool:
    """Whether characters with no mark of a name have not the length of one, or hold an amount."""
    text = said.text
    if script(text.words[start]) not in ("han", "hangul") or not said.may_be_any_word(start, end):
        return False
    counted = any(text.marks.within(tag, start, end) for tag in ("units", "counters"))
    amount = any(at in text.numerals for at in range(start - 1, end))
    return (counted and amount) or end - start not in _BARE_NAME or said.topic.asks_for_sort


def _describes_next(said: Statements, end: int, sentence: Sentence) -> bool:
    """Whether a name only describes the next one, as in `the Danish sculptor Voss`."""
    for at in range(end, min(sentence.end, end + _SHORT_PHRASE)):
        if not said.is_new(at) or said.text.capitalized(at):
            return said.is_new(at)
    return False


def phrases(said: Statements) -> Iterator[Rival]:
    """Yield what each sentence first adds to the question. Only a few words can be firm."""
    text = said.text
    for sentence in said.sentences:
        news = (at for at in said.news(sentence.start, sentence.end) if at not in said.taken)
        start = next((at for at in news if not said.is_aside(at, at + 1)), None)
        if start is None:
            continue
        clause = text.layout.clause(start, start + 1)
        end = said.news(start, clause.end)[-1] + 1
        if said.is_given(start, end) and text.is_free(start, end):
            ends = text.word(clause.end) == ";" or not said.news(end, sentence.end)
            plain = end - start <= _SHORT_PHRASE and not text.marks.within("negation", *clause)
            slot = Slot(said, start, end)
            # `Tell me more` is as short as a bare value, but has small words in it.
            bare = text.language.words.common.isdisjoint(text.words[start:end])
            firm = ends and plain and (bare or slot.follows_copula()) and slot.is_filled()
            yield Rival(start, end, firm)


def _numbers(said: Statements) -> Iterator[Rival]:
    text, topic = said.text, said.topic
    for sentence in said.sentences:
        for at in range(sentence.start, sentence.end):
            mark = said.answer.numbers.get(at)
            if mark is None or not said.is_new(at) or not said.is_given(at, mark.end):
                continue
            word = text.words[at]
            year = len(word) == 4 and word[:2] in ("18", "19", "20")
            if not year and (is_digits(word) or mark.value != 1):
                counted = topic.is_about(mark.end) or topic.is_about(at - 1)
                yield Rival(at, mark.end, counted or Slot(said, at, mark.end).is_filled())


def doubt_about(rival: Rival, values: Sequence[Value], said: Statements) -> str | None:
    """Say why other words may still mean the registered value, if they may."""
    from rapidfuzz.distance import Indel

    if number := said.answer.numbers.get(rival.start):
        numbers = (term.number for value in values for term in value.terms)
        if any(one is not None and 0 < abs(one - number.value) <= _HALF for one in numbers):
            return "it may be the registered number, rounded"
    stated = _letters(said.text.words[rival.start : rival.end])
    spelled = [_letters(value.text.words) for value in values]
    scripts = _scripts(stated)
    if scripts and all(_scripts(one) and scripts.isdisjoint(_scripts(one)) for one in spelled):
        return "it is in another script than the registered value"
    abroad = said.text.language.code != USUAL_LANGUAGE
    for one in spelled if scripts else ():
        inside = is_dense(stated[0]) and (stated in one or one in stated)
        inside = inside or (len(one) > 2 and stated.endswith(one))  # houseboat, boat
        exonym = abroad and stated.isascii() and stated[:1] == one[:1]
        if inside or Indel.normalized_similarity(stated, one) >= (
            _ALIKE_ABROAD if exonym else _ALIKE
        ):
            return "it resembles the registered value"
    if all(value.shape == "phrase" for value in values):
        if min(len(value.terms) for value in values) >= _SHORT_PHRASE:
            return "it may say the registered value in other words"
        if abroad:
            return "it may be a translation of the registered value"
    return None


def _letters(words: list[str]) -> str:
    return "".join(filter(str.isalnum, words))


def _scripts(letters: str) -> set[str]:
    described = (unicodedata.name(letter, "") for letter in set(letters) if letter.isalpha())
    return {description.partition(" ")[0] for description in described}
