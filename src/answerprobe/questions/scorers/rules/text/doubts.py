"""Reasons why other words may still mean the registered value."""

import unicodedata
from collections.abc import Sequence
from decimal import Decimal

from answerprobe.questions.scorers.rules.text.places import USUAL_LANGUAGE
from answerprobe.questions.scorers.rules.text.rivals import SHORT_PHRASE, Rival
from answerprobe.questions.scorers.rules.text.spelling import resembles
from answerprobe.questions.scorers.rules.text.statements import Statements
from answerprobe.questions.scorers.rules.text.values import Value

_HALF = Decimal("0.5")
_ALIKE = 0.75
# A place's name drifts further between languages than within one: Munich, München.
_ALIKE_ABROAD = 0.6


def doubt_about(rival: Rival, values: Sequence[Value], said: Statements) -> str | None:
    """Say why other words may still mean the registered value, if they may."""
    if (number := said.answer.numbers.get(rival.start)) and not _is_version(rival, said):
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
        inside = len(one) > 2 and stated.endswith(one)  # houseboat, boat
        exonym = abroad and stated.isascii() and stated[:1] == one[:1]
        if inside or resembles(stated, one, _ALIKE_ABROAD if exonym else _ALIKE):
            return "it resembles the registered value"
    if all(value.shape == "phrase" for value in values):
        long = min(len(value.terms) for value in values) >= SHORT_PHRASE
        if long or abroad or not _is_pointed(rival, said):
            return "it may say the registered value in other words"
    return None


def _is_version(rival: Rival, said: Statements) -> bool:
    """3.11 is no rounding of version 3.10, though 3 may be short for it."""
    return (
        said.topic.asks_version
        and said.text.word(rival.start + 1) == "."
        and rival.end > rival.start + 1
    )


def _is_pointed(rival: Rival, said: Statements) -> bool:
    """Everyday words have synonyms. They convict only under the label, or as one of a choice."""
    name = said.text.capitalized(rival.start) and not said.may_be_any_word(rival.start, rival.end)
    labelled = said.topic.is_labelled(said.text.layout.sentence(rival.start))
    return name or labelled or bool(said.topic.options)


def _letters(words: list[str]) -> str:
    return "".join(filter(str.isalnum, words))


def _scripts(letters: str) -> set[str]:
    described = (unicodedata.name(letter, "") for letter in set(letters) if letter.isalpha())
    return {description.partition(" ")[0] for description in described}
