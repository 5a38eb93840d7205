"""The ways to write each registered name, as keys that are looked up in one pass over a text."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from answerprobe.values.entities import Entity
from answerprobe.values.text.markup import strip_markup
from answerprobe.values.text.tokens import TOKEN, fold

# Accents, the optional vowels of Hebrew and Arabic, and the stroke that lengthens an Arabic word.
_OPTIONAL = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0640\u0670]")
_UMLAUTS = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "å": "aa", "ø": "oe"}
)
_JOINERS = ("&", "+")


@cache
def word_table(name: str) -> Any:
    return tomllib.loads((files(__package__) / "words.toml").read_text("utf-8"))[name]


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(word_table(name).split())


@lru_cache(maxsize=1 << 16)
def key_of(token: str) -> str:
    """Return what a token adds to the key of a name. Most signs add nothing."""
    if token in _JOINERS:
        return token
    if unicodedata.category(token[0])[0] not in "LNM":
        return ""
    bare = _OPTIONAL.sub("", unicodedata.normalize("NFD", fold(token)))
    return unicodedata.normalize("NFC", bare)


class Spelling(NamedTuple):
    entity: str
    words: tuple[str, ...]
    signs: frozenset[str]
    """The punctuation in the registered name."""
    has_capital: bool
    has_article: bool
    """It was registered with `The`, which is not among its words."""
    ordinary: bool | None = None

    @property
    def key(self) -> str:
        return "".join(self.words)


def spelling_of(entity: str, name: str) -> Spelling:
    tokens = TOKEN.findall(strip_markup(name).text)
    keys = [key for key in map(key_of, tokens) if key]
    has_article = len(keys) > 1 and keys[0] == "the"
    signs = frozenset(token for token in tokens if not key_of(token))
    own = tuple(keys[has_article:])
    return Spelling(entity, own, signs, name != name.lower(), has_article)


def clashes(entities: Iterable[Entity]) -> Iterator[tuple[str, str]]:
    """Yield an entity's id with what is wrong, for each name that could not be counted."""
    owners: dict[str, str] = {}
    for entity in entities:
        for name in (entity.name, *entity.aliases):
            key = spelling_of(entity.id, name).key
            if not key.strip("&+"):
                yield entity.id, f'"{name}" has no letter or digit'
            elif (owner := owners.setdefault(key, entity.id)) != entity.id:
                yield entity.id, f'"{name}" reads the same as a name of "{owner}"; keep it for one'


class Spellings:
    def __init__(self, entities: Sequence[Entity]) -> None:
        registered = [each for entity in entities for each in _registered(entity)]
        derived: dict[str, Spelling | None] = {}
        for spelling, name in registered:
            spelled_out = spelling_of(spelling.entity, name.translate(_UMLAUTS)).words
            for form in sorted(_other_forms(spelling.words) | _other_forms(spelled_out)):
                other = spelling._replace(words=form)
                rival = derived.setdefault(other.key, other)
                if rival and rival.entity != other.entity:
                    derived[other.key] = None  # it could mean either
        self.by_key = {key: each for key, each in derived.items() if each}
        self.by_key |= {each.key: each for each, _ in registered}
        self.beginnings = {key[:n] for key in self.by_key for n in range(1, len(key) + 1)}
        self.vocabulary = {word for each in self.by_key.values() for word in each.words}
        long = sorted(word for word in self.vocabulary if len(word) > 3)
        self.stems = {word.rstrip("aeiouyаяоеиы"): word for word in long} | {w: w for w in long}


def _registered(entity: Entity) -> Iterator[tuple[Spelling, str]]:
    names = {name: spelling_of(entity.id, name) for name in (entity.name, *entity.aliases)}
    fewest = min(len(each.words) for each in names.values())
    for name, each in names.items():
        yield each._replace(ordinary=entity.ordinary if len(each.words) == fewest else None), name


def _other_forms(name: tuple[str, ...]) -> set[tuple[str, ...]]:
    forms = {name}
    if len(name) > 1 and name[-1] in words("company_forms"):
        forms.add(name[:-1])
    if len(name) > 2 and name[0] in words("articles"):
        forms |= {form[1:] for form in forms if len(form) > 2}
    swaps = list(word_table("spellings").items())
    swaps += [(short, long) for long, short in swaps]
    for joiner in set(name[1:-1]) & {*_JOINERS, *words("ands")}:
        others = words("ands") if joiner in _JOINERS else ("and", "n")
        swaps += [(joiner, other) for other in (*_JOINERS, *others)]
    swapped = (
        tuple(new if word == old else word for word in form)
        for old, new in swaps
        for form in forms
        if old in form and len(form) > 1
    )
    return forms | set(swapped)
