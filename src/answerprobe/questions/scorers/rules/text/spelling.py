"""When two written words are the same word."""

import re
from collections.abc import Callable
from enum import IntEnum
from functools import cache, lru_cache
from importlib.resources import files

from answerprobe.questions.scorers.rules.text.places import USUAL_LANGUAGE, is_country
from answerprobe.values.text.language import Language

_LONGEST_WORD = 48
_DOUBLED = re.compile(r"(.)\1+")
_SOUNDS = re.compile(
    r"ph|ck|c(?![eihy])|x|y|z|(?<=[aou])e(?=.)|(?<=[gkrt])h|(?<=^m)a(?=c)|(?<=..o)u(?=rs?$)"
)
_SOUND_OF = {"ph": "f", "ck": "k", "c": "k", "x": "ks", "y": "i", "z": "s"}


class Likeness(IntEnum):
    NONE = 0
    CLOSE = 1
    """A slip of the pen, or another word: Ireland is this close to Iceland."""
    FORM = 2
    """Another ending, or another spelling of the same sounds."""
    SAME = 3


@lru_cache(maxsize=1 << 16)
def sound(word: str) -> str:
    """Return a folded word without what spellings of one sound differ in: Müller is Mueller."""
    return _DOUBLED.sub(r"\1", _SOUNDS.sub(lambda match: _SOUND_OF.get(match[0], ""), word))


@lru_cache(maxsize=1 << 16)
def likeness(one: str, other: str, language: Language, *, name: bool) -> Likeness:
    """Compare two folded words that differ. A name takes fewer endings, as Julia is not Julio."""
    shorter, longer = sorted((one, other), key=len)
    if len(shorter) < 3 or len(longer) > _LONGEST_WORD:
        return Likeness.NONE
    if longer in (shorter + "s", shorter + "es"):
        return Likeness.FORM
    if _is_people_of(shorter, longer):
        return Likeness.FORM
    if len(shorter) + shorter.count("x") >= 5 and sound(one) == sound(other):
        return Likeness.FORM
    if one[:2] == other[:2] and _inflected(shorter, longer, language, name):
        return Likeness.FORM
    return Likeness.CLOSE if _misspelled(shorter, longer) else Likeness.NONE


def resembles(one: str, other: str, share: float = 0.75) -> bool:
    """Whether two spellings have this share of their letters in common, in order."""
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(one, other) >= share


def _is_people_of(place: str, people: str) -> bool:
    """Colombian is of Colombia and Kenyan of Kenya, but Julian is not of Julia."""
    ending = people.removeprefix(place)
    if ending not in ("n", "i", "an", "ian", "vian", "ese"):
        return False
    nigerian = is_country(people[:-1].title(), USUAL_LANGUAGE) and len(ending) > 1
    return is_country(place.title(), USUAL_LANGUAGE) and not nigerian


def _inflected(shorter: str, longer: str, language: Language, name: bool) -> bool:
    shared = next((n for n, letter in enumerate(shorter) if letter != longer[n]), len(shorter))
    if not language.covered:
        # With no stemmer, any short ending may be a case: Warszawa, w Warszawie.
        return shared >= max(4, len(shorter) - 2) and len(longer) - shared <= 3
    if name:
        # One more letter makes another name: Daniel and Daniela.
        if shared < len(shorter) - 1 or shared < 4 or len(longer) - len(shorter) < 2:
            return False
    elif shared >= max(6, len(shorter) - 2) and len(longer) - shared <= 4:
        return True
    stem = _stemmer(language.words.settings.get("stemmer"))
    return shared >= len(shorter) - 4 and stem(shorter) == stem(longer)


def _misspelled(shorter: str, longer: str) -> bool:
    from rapidfuzz.distance import OSA

    if len(longer) < 5 or longer[:-1] in (shorter, shorter[:-1]):
        return False
    slips = 2 if len(shorter) >= 8 else 1
    return shorter[0] == longer[0] and OSA.distance(shorter, longer, score_cutoff=slips) <= slips


@cache
def _stemmer(name: str | None) -> Callable[[str], str]:
    if name is None:
        return str
    from snowballstemmer import stemmer  # type: ignore[import-untyped, unused-ignore]

    # A stemmer keeps its word while it works, so threads cannot share one.
    return lru_cache(maxsize=1 << 14)(lambda word: str(stemmer(name).stemWord(word)))


def same_given_name(one: str, other: str) -> bool:
    """Whether two folded words are a given name and its short form, or two such forms."""
    names = _given_names()
    return not names.get(one, set()).isdisjoint(names.get(other, ()))


@cache
def _given_names() -> dict[str, set[str]]:
    listed = (files(__package__) / "given_names.txt").read_text(encoding="utf-8")
    names: dict[str, set[str]] = {}
    for forms in (line.split() for line in listed.splitlines() if not line.startswith("#")):
        for form in forms:
            names.setdefault(form, set()).add(forms[0])
    return names
