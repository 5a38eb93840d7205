"""How well the words around a value fit one fact."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import Any

from answerprobe.questions.scorers.rules.attribution.mention_context import MentionContext
from answerprobe.questions.scorers.rules.attribution.tense import has_years
from answerprobe.questions.scorers.rules.attribution.topics import GROUPS
from answerprobe.values.kinds.base import Mention
from answerprobe.values.lazy import lazy
from answerprobe.values.references import Reference
from answerprobe.values.text.answer import Answer, read_short
from answerprobe.values.text.labels import members_of, read_label
from answerprobe.values.text.language import Language
from answerprobe.values.text.passage import Passage

# What a cue, a topic and a word of the label count for, in the value's own clause.
_CUE, _TOPIC, _WORD = 4.0, 3.0, 1.0
# A value's unit already tells these measures from the others.
_BY_UNIT = frozenset(("area", "weight"))

_read_name = lru_cache(maxsize=1 << 10)(Passage)


class Level(IntEnum):
    ASIDE = 1
    """Its words name something that may or may not be the fact."""
    PLAIN = 2
    """Nothing says what it belongs to."""
    NAMED = 3
    """A cue, a topic or a word of the label stands with it."""


@dataclass(frozen=True, slots=True)
class Fit:
    level: Level
    weight: float
    doubtful: bool
    """It may hold for a special case only, so a differing value proves nothing."""
    specific: bool
    """It is named by more than a word such as `ticket`."""
    worded: bool
    """It is named by a cue or by a word of the label that no list knows."""


class Target:
    """A fact, with the topics and words that a value must have to be about it."""

    def __init__(
        self,
        reference: Reference,
        question: Answer,
        language: Language,
        *,
        asked: bool,
        alone: bool,
        holds: bool,
    ) -> None:
        """`language` is the answer's.

        `alone`: no other fact of its kind is asked, so the question's words are its own.
        """
        self.reference, self.fact = reference, reference.fact
        self.asked, self.alone, self.holds = asked, asked and alone, holds
        self._question = question
        self.label = read_label(self.fact, language)
        self.topics: dict[str, set[str]] = {}
        for group, member in self.label.topics:
            self.topics.setdefault(group, set()).add(member)
        self._raised: dict[str, set[str]] = {}
        self.name = _read_name(self.fact.subject, language)
        for passage in (question, self.name):
            for mark in passage.marks.all("topics"):
                for group, member in mark.value:
                    self._raised.setdefault(group, set()).add(member)
        if self.fact.kind == "address":
            # `The shop` is the place itself, or else shares its address.
            self._raised.setdefault("item", set()).update(("shop", "food"))
        if asked and alone:
            for group in ("count", "measure", "event", "trip"):
                if members := members_of(group, *question.marks.all("topics")):
                    self.topics.setdefault(group, set()).update(members)

    @lazy
    def request(self) -> frozenset[str]:
        """The words that the question asks with, apart from the subject's name and small ones."""
        question = self._question
        words = question.request - question.language.words.common - self.name.positions.keys()
        return frozenset(word for word in words if word.isalpha() and len(word) != 2)

    def requested(self, word: str) -> str | None:
        """Return the word of the request that this is a form of."""
        if word in self.request:
            return word
        for at in self._question.places_of(word):
            if self._question.words[at] in self.request:
                return self._question.words[at]
        return None

    @lazy
    def counted(self) -> frozenset[str]:
        """The words that follow `how many` in the question."""
        question = self._question
        ends = (mark.end for mark in question.marks.all("about") if "number" in mark.value)
        return frozenset(
            question.word(end) for end in ends if self.asked and end < len(question) - 2
        )

    @lazy
    def is_historical(self) -> bool:
        """Whether the question is about another time than today."""
        question = self._question
        dated = question.marks.all("was") or question.marks.all("past") or has_years(question)
        return self.asked and bool(dated)

    @lazy
    def precision(self) -> int:
        """How exact a date the question asks for: 0 for a year, 1 for a month, 2 for a day."""
        question = self._question
        if not (self.asked and self.fact.kind == "date"):
            return 0
        label = read_short(self.fact.label, question.language)
        return 2 if question.asks("day") else 1 if question.asks("month") else 2 * label.asks("day")

    def is_precise_enough(self, mention: Mention[Any]) -> bool:
        return not self.precision or mention.readings[0].precision >= self.precision

    @lazy
    def is_special(self) -> bool:
        """Whether it is for a case that an answer would have to name, as a child's price is."""
        groups = (g for g in self.topics if g in GROUPS and self.fact.kind in GROUPS[g].kinds)
        return any(GROUPS[g].usual not in self.topics[g] for g in groups if g != "trip")

    @property
    def is_extra(self) -> bool:
        """Whether it is something that is paid on top, as parking is."""
        return bool(self.topics.get("item", {"admission"}) - {"admission"})

    def fit(self, context: MentionContext) -> Fit | None:
        """Return None if the value belongs to something else."""
        cued, weight = [], 0.0
        if self.label.cues or self.label.words:
            places = self.label.places_in(context.answer)
            cued = _nearest(places.cues, context)
            weight += sum(_CUE / (1 + depth) for depth in cued)
            weight += sum(_WORD / (1 + depth) for depth in _nearest(places.words, context))
        specific = worded = weight > 0
        aside = doubtful = False
        for name, (depth, members) in context.topics.items():
            group, own = GROUPS[name], self.topics.get(name)
            expected = self._expected(name)
            if name == "measure" and not (members := members - (_BY_UNIT - expected)):
                continue
            if "visitors" in members and "seats" in expected and context.before("holds"):
                members = frozenset(("seats",))
            if members & expected:
                plain = members == {"admission"} or not own
                if own or name == "who":
                    weight += (_WORD if plain else _TOPIC) / (1 + depth)
                specific |= not plain
                others = members - expected - self._raised.get(name, set())
                doubtful |= bool(others) and not _are_equals(context, name, others)
                continue
            ticket = name == "item" and "who" in self.topics
            clash = "other" if own or ticket else group.unmarked
            if name == "item" and members <= {"admission", *self._raised.get(name, ())}:
                # Anything can have a ticket, and a question about the café may call it that.
                clash = "same" if self.asked else clash
            # A small business's only number may be a mobile.
            if (group.interchangeable and own) or (members == {"mobile"} and not own):
                aside = doubtful = True
            elif clash == "other" and not (cued and cued[0] <= depth):
                return None
            else:
                aside |= clash == "aside" and not cued
                doubtful |= clash in ("doubt", "other")
        for name, earlier in context.carried.items():
            doubtful |= not earlier & self._expected(name) and not specific
        level = Level.ASIDE if aside else Level.NAMED if weight else Level.PLAIN
        return Fit(level, weight, doubtful, specific, worded)

    def _expected(self, group: str) -> set[str]:
        usual = filter(None, [GROUPS[group].usual])
        return self.topics.get(group) or {*self._raised.get(group, ()), *usual}


def _are_equals(context: MentionContext, group: str, others: frozenset[str]) -> bool:
    """`Adults and seniors pay €9` holds for each; `free with an adult` does not."""
    if group != "who":
        return group in ("event", "trip", "count")
    joined = context.near("and") or context.near("or")
    return joined and not context.mention.faint and not others & {"family", "group"}


def _nearest(places: Sequence[int], context: MentionContext) -> list[int]:
    """Return the depth of each scope that holds one of the places, once for each place."""
    if not places:
        return []
    return [
        depth
        for depth, (start, end) in enumerate(context.scopes)
        for _ in range(min(2, bisect_left(places, end) - bisect_left(places, start)))
    ]
