"""The parts of an address, and the address tables of all covered languages."""

from functools import cache
from typing import NamedTuple

from answerprobe.values.kinds.base import Judgment
from answerprobe.values.text.language import listed_in
from answerprobe.values.text.language_files import covered_codes
from answerprobe.values.text.tokens import split

AGREES = Judgment("correct", "every part that it gives is in the registered address")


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


def changed(part: str) -> Judgment:
    return Judgment("incorrect", f"its {part} differs from the registered address")


@cache
def spellings(table: str) -> dict[str, str]:
    """Return each word of a table with its key. An address keeps its language in any answer."""
    found: dict[str, str] = {}
    for code in covered_codes():
        for key, phrase in listed_in(code, table):
            found.setdefault("".join(split(phrase)), key)
    return found
