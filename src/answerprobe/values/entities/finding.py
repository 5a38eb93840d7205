"""Find the registered entities that a text names."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from answerprobe.values.entities import Entity
from answerprobe.values.entities.context import Context
from answerprobe.values.entities.prose import Candidate, Prose
from answerprobe.values.entities.spellings import Spelling, Spellings, key_of, word_table
from answerprobe.values.text.language import load_language, parse_tag
from answerprobe.values.text.own_language import LanguageFile
from answerprobe.values.text.tokens import is_unspaced

_MOST_SIGNS = 3
# Hebrew and Arabic write `and`, `in` and `to` as the first letters of the next word.
_ATTACHED = re.compile("(?:[והבלמשכ]{1,3}|[وف]?(?:[بلك]|[بك]?ال|لل)?)")


class Mention(NamedTuple):
    entity: str
    start: int
    end: int
    """`text[start:end]` is the name as written, counted in code points."""


class Named(NamedTuple):
    mentions: tuple[Mention, ...] = ()
    """The first of each entity, in the order of the text."""
    unclear: tuple[Mention, ...] = ()
    """For other entities, where a name may be an everyday word or a part of a longer name."""


class _Piece(NamedTuple):
    """A token, or one character of it where a token is a whole phrase."""

    key: str
    token: int
    start: int
    end: int


class NameFinder:
    """Its time grows with the text, and not with the number of entities."""

    def __init__(self, entities: Sequence[Entity], own: Sequence[LanguageFile] = ()) -> None:
        self._own = {each.id: each for each in own}
        self._spellings = Spellings(entities)

    def find(self, text: str, language: str, question: str = "") -> Named:
        prose = self._prose(text, language)
        if not (candidates := self._longest(prose)):
            return Named()
        context = Context(prose, candidates, question)
        sure: dict[str, Mention] = {}
        unclear: dict[str, Mention] = {}
        for each in sorted(candidates):
            entity = each.spelling.entity
            if entity not in sure and (verdict := context.is_name(each)) is not False:
                mention = Mention(entity, *prose.offsets_of(each))
                (sure if verdict else unclear).setdefault(entity, mention)
        doubts = (each for each in unclear.values() if each.entity not in sure)
        return Named(tuple(sure.values()), tuple(doubts))

    def asked_about(self, question: str, language: str) -> frozenset[str]:
        """Return the entities that a question names, or may name."""
        prose = self._prose(question, language)
        candidates = self._longest(prose)
        context = Context(prose, candidates, "")
        return frozenset(c.spelling.entity for c in candidates if context.is_asked_about(c))

    def _prose(self, text: str, language: str) -> Prose:
        return Prose(text, load_language(language, own=self._own.get(parse_tag(language)[0])))

    def _longest(self, prose: Prose) -> list[Candidate]:
        """The longest name wins, so that `Mill` is not found in `Mill Bakery`."""
        taken, candidates = bytearray(len(prose.text)), []
        for each in sorted(self._candidates(prose), key=lambda c: (c.first - c.last, c.first)):
            if taken.find(1, each.first, each.last) < 0:
                taken[each.first : each.last] = b"\1" * (each.last - each.first)
                candidates.append(each)
        return candidates

    def _candidates(self, prose: Prose) -> Iterator[Candidate]:
        pieces = list(self._pieces(prose))
        beginnings, by_key = self._spellings.beginnings, self._spellings.by_key
        for at, first in enumerate(pieces):
            key, signs = "", 0
            for end in range(at, len(pieces)) if first.key in beginnings else ():
                last = pieces[end]
                key, signs = key + last.key, 0 if last.key else signs + 1
                if key not in beginnings or signs > _MOST_SIGNS:
                    break
                spelling = by_key.get(key) if last.key else None
                if spelling and _is_unbroken(prose, pieces[at : end + 1], spelling):
                    yield Candidate(first.start, last.end, first.token, last.token + 1, spelling)

    def _pieces(self, prose: Prose) -> Iterator[_Piece]:
        endings = word_table("endings").get(prose.language.code, "").split()
        for at, token in enumerate(prose.written):
            start, key = prose.starts[at], key_of(token)
            if (
                prose.text.startswith("&amp;", max(0, start - (4 if token == ";" else 1)))
                and token != "&"
            ):
                continue
            if is_unspaced(token):
                yield from (_Piece(key_of(c), at, n, n + 1) for n, c in enumerate(token, start))
                continue
            if len(key) > 3 and key not in self._spellings.vocabulary:
                key = self._uninflected(key, token, endings)
            yield _Piece(key, at, start, prose.ends[at])

    def _uninflected(self, key: str, token: str, endings: Sequence[str]) -> str:
        """Return the word of a name that this is, with what the language attaches to it."""
        spellings = self._spellings
        if "\u05d0" <= key < "\u0700":
            for cut in (cut for cut in (1, 2, 3, 4) if _ATTACHED.fullmatch(key[:cut])):
                for word in (key[cut:], "ال" + key[cut:]) if len(key) - cut > 2 else ():
                    if word in spellings.vocabulary and (word == key[cut:] or "لل" in key[:cut]):
                        return word
        for ending in () if token[0].islower() else endings:
            stem = key.removesuffix(ending)
            known = spellings.stems.get(stem) if stem != key and len(stem) > 3 else None
            if known and (known == stem or ending != "s"):
                return known
        return key


def _is_unbroken(prose: Prose, pieces: Sequence[_Piece], spelling: Spelling) -> bool:
    """Whether no sign parts the words, as the stop does in `at the mill. Bakery goods`."""
    for at in (piece.token for piece in pieces if not piece.key):
        sign = prose.words[at]
        if sign in spelling.signs or sign in "'・·®™" or prose.is_hyphen(at):
            continue
        before = prose.word(at - 1)
        is_short = len(before) < 3 or before in ("mrs", *word_table("spellings").values())
        if sign != "." or not is_short:
            return False
    return True
