"""The parts of an address, and the words for streets in all covered languages."""

from functools import cache, lru_cache
from typing import NamedTuple

from answerprobe.claims.kinds.base import Ruling
from answerprobe.claims.reading.language import covered_codes, listed_in
from answerprobe.claims.reading.tokens import split

AGREES = Ruling("correct", "every part that it gives is in the registered address")
_SHORTEST_NAME = 3


class Address(NamedTuple):
    text: str
    street: tuple[str, ...]
    """The words of its name, or in a script without spaces each area from the largest down."""
    sort: str | None = None
    """`avenue` for `Ave.` and `Avenida`."""
    numbers: tuple[str, ...] = ()
    postcode: str | None = None
    places: tuple[str, ...] = ()
    """The words after the street: district, town, region."""
    dense: bool = False
    loose_places: bool = False
    """The places may be a description or a translation, so a difference proves nothing."""


def changed(part: str) -> Ruling:
    return Ruling("incorrect", f"its {part} differs from the registered address")


@cache
def spellings(table: str) -> dict[str, str]:
    """Return each word of a table with its key. An address keeps its language in any answer."""
    found: dict[str, str] = {}
    for code in covered_codes():
        for key, phrase in listed_in(code, table):
            found.setdefault("".join(split(phrase)), key)
    return found


@cache
def _endings() -> tuple[str, ...]:
    endings = (word[1:] for word in spellings("streets") if word.startswith("*"))
    return tuple(sorted(endings, key=len, reverse=True))


@lru_cache(maxsize=1 << 14)
def street_word(word: str) -> tuple[str, str] | None:
    """Split `hafenstrasse` into its name and its sort. The name is empty for `street`."""
    known = spellings("streets")
    if sort := known.get(word) or known.get("*" + word):
        return "", sort
    if word.endswith(_endings()):
        ending = next(ending for ending in _endings() if word.endswith(ending))
        if len(word) - len(ending) >= _SHORTEST_NAME:
            return word.removesuffix(ending), known["*" + ending]
    return None
