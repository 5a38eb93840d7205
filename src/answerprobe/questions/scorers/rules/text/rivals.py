"""What an answer gives as the value, when that is not the registered one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from answerprobe.questions.scorers.rules.text.dense import script
from answerprobe.questions.scorers.rules.text.places import is_country
from answerprobe.questions.scorers.rules.text.slots import Slot
from answerprobe.questions.scorers.rules.text.statements import Statements
from answerprobe.questions.scorers.rules.text.values import Value
from answerprobe.values.text.layout import Sentence
from answerprobe.values.text.tokens import is_dense, is_digits

SHORT_PHRASE = 3
_BARE_NAME = (3, 4)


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
    """Whether characters with no mark of a name have not the length of one either."""
    unmarked = script(said.text.words[start]) in ("han", "hangul")
    return unmarked and said.may_be_any_word(start, end) and end - start not in _BARE_NAME


def _describes_next(said: Statements, end: int, sentence: Sentence) -> bool:
    """Whether a name only describes the next one, as in `the Danish sculptor Voss`."""
    for at in range(end, min(sentence.end, end + SHORT_PHRASE)):
        if not said.is_new(at) or said.text.capitalized(at):
            return said.is_new(at)
    return False


def phrases(said: Statements) -> Iterator[Rival]:
    """Yield what each sentence first adds to the question. Only a few words can be firm."""
    text = said.text
    for sentence in said.sentences:
        news = (at for at in said.news(sentence.start, sentence.end) if not said.is_taken(at))
        start = next((at for at in news if not said.is_aside(at, at + 1)), None)
        if start is None:
            continue
        clause = text.layout.clause(start, start + 1)
        end = said.news(start, clause.end)[-1] + 1
        if said.is_given(start, end) and text.is_free(start, end):
            ends = not said.news(end, sentence.end)
            plain = end - start <= SHORT_PHRASE and not text.marks.within("negation", *clause)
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
