"""English nouns, in which most facts are written: their odd forms, and those that say little."""

import re
from functools import lru_cache

CLASS_NOUNS = frozenset((
    "type", "kind", "sort", "form", "style", "variety", "breed", "species", "genre", "category",
    "cuisine", "cooking", "attire", "clothing", "architecture", "language", "origin", "process",
    "method", "activity", "period",
))  # fmt: skip
"""They name the class of a value and not the value: `Gothic style`, `a kind of cheese`."""

_ENDINGS = [
    (re.compile(f"{form}$"), plain)
    for form, plain in (
        ("(?<=..)ies", "y"), ("(?<=[al])ves", "f"), ("(?<=.i)ves", "fe"), ("(?<=..)men", "man"),
        ("^mice", "mouse"), ("^feet", "foot"), ("^teeth", "tooth"), ("^geese", "goose"),
        ("(?<=...)ours?", "or"), ("(?<=[bt])res?", "er"), ("(?<=..)ences?", "ense"),
    )
]  # fmt: skip


@lru_cache(maxsize=1 << 16)
def plain_noun(word: str) -> str:
    """Return a folded noun in the singular and in American spelling, where a stemmer cannot."""
    for form, plain in _ENDINGS:
        word = form.sub(plain, word)
    return word
