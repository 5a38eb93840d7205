"""A study's own language file. It may be a stranger's, so all of it is checked before use."""

import hashlib
import json
import re
from collections.abc import Collection, Iterator
from functools import cache, cached_property
from itertools import islice
from typing import Any

from answerprobe.records import Id, Record
from answerprobe.values.text.language_files import NEUTRAL, NUMBERED, covered_codes, language_data
from answerprobe.values.text.lexicon import expand, keys_of, phrases_in
from answerprobe.values.text.locale_names import WEEKDAYS, currency_codes
from answerprobe.values.text.units import UNITS

MOST_CHARACTERS = 200_000
_LONGEST_PHRASE = 200
_MOST_SPELLINGS = 30_000
_MOST_TOKENS = 24
_MOST_GAPS = 2
_ADDRESS_TABLES = ("addresses", "streets", "name_words", "areas", "regions")
_RANGES = {
    "months": range(1, 13),
    "short_months": range(1, 13),
    "clock_offsets": range(-59, 60),
    "clock_endings": range(-59, 60),
    "clock_times": range(1441),
    "eras": range(1, 3000),
}
_ANY_NUMBER = range(10**15)
UNKNOWN_KEY = "unknown key"

ESSENTIAL = (
    "common",
    "stance.negation",
    "grammar.but",
    "stance.past",
    "topics.who.adult",
    "topics.who.child",
    "topics.who.reduced",
    "hours.closed",
    "replies.not_found",
)
"""Without these, a child's price or a denied one would be taken for a wrong answer."""


class LanguageFile(Record):
    """What such a file says. Its words are added to any that the package has for the language."""

    id: Id
    """The language's code, without a region."""
    words: dict[str, str | bool]
    """By dotted key, as `replies.refusal`."""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.payload(), sort_keys=True).encode()).hexdigest()

    def __hash__(self) -> int:
        return hash(self.digest)

    def lacking(self) -> list[str]:
        return [key for key in ESSENTIAL if key not in self.words]

    def tables(self) -> dict[str, Any]:
        """Return it in the shape of a shipped file, in an order that no archive can change."""
        tables: dict[str, Any] = {}
        for key, value in sorted(self.words.items()):
            *path, last = key.split(".")
            table = tables
            for step in path:
                table = table.setdefault(step, {})
            table[last] = value
        return tables

    def mistakes(self) -> Iterator[tuple[str, str]]:
        """Yield each key that cannot be used, with the reason."""
        if sum(len(key) + len(str(each)) for key, each in self.words.items()) > MOST_CHARACTERS:
            yield "", f"has more than the limit of {MOST_CHARACTERS:,} characters"
            return
        room = _MOST_SPELLINGS
        for key, value in self.words.items():
            if mistake := _key_mistake(key) or _value_mistake(key, value):
                yield key, mistake
                continue
            for phrase in phrases_in(str(value)) if "." in key else ():
                if len(phrase) > _LONGEST_PHRASE:
                    yield key, f"has a phrase of over {_LONGEST_PHRASE} characters; add commas"
                    continue
                spellings = list(islice(expand(phrase), room + 1))
                room -= len(spellings)
                if room < 0:
                    yield key, f"takes the file past {_MOST_SPELLINGS:,} spellings of its (a|b)s"
                    return
                if mistake := next(filter(None, map(_spelling_mistake, spellings)), None):
                    yield key, f'"{phrase}" {mistake}'


def flattened(tables: dict[str, Any], depth: int = 3) -> Iterator[tuple[str, Any]]:
    for name, value in tables.items():
        if isinstance(value, dict) and depth > 1:
            yield from ((f"{name}.{key}", each) for key, each in flattened(value, depth - 1))
        else:
            yield name, value


@cache
def known_keys() -> frozenset[str]:
    shipped = (flattened(language_data(code)) for code in (NEUTRAL, *covered_codes()))
    return frozenset(key for pairs in shipped for key, _ in pairs)


def stemmers() -> Collection[str]:
    from snowballstemmer import algorithms  # type: ignore[import-untyped, unused-ignore]

    return tuple(algorithms())


def _key_mistake(key: str) -> str | None:
    table, _, name = key.partition(".")
    if table in _ADDRESS_TABLES:
        return "cannot be in a study's own file, since all languages share the words of addresses"
    if table in NUMBERED:
        allowed = _RANGES.get(table, _ANY_NUMBER)
        if re.fullmatch(r"-?[0-9]{1,15}", name) and int(name) in allowed:
            return None
        return f"must end in a whole number from {allowed[0]} to {allowed[-1]:,}"
    members = name.split(" ")
    is_known = (
        key in known_keys()
        or (table == "currencies" and currency_codes().issuperset(members))
        or (table == "days" and set(WEEKDAYS).issuperset(members))
        or (table == "units" and name in UNITS)
        or (table == "synonyms" and name.isidentifier())
    )
    return None if is_known else UNKNOWN_KEY


def _value_mistake(key: str, value: str | bool) -> str | None:
    if key == "settings.stemmer":
        return None if value in stemmers() else f"must be one of {', '.join(stemmers())}"
    if key.startswith("settings."):
        return None if isinstance(value, bool) else "must be true or false"
    return None if isinstance(value, str) else "must be words in quotes"


def _spelling_mistake(spelling: str) -> str | None:
    pieces = spelling.split()
    if re.search(r"[()|]", spelling):
        return "needs its choices in one pair of brackets, as (this|that), with no comma inside"
    if any(each.count("*") > 1 or "*" in each[1:-1] or each == "*" for each in pieces):
        return "needs each * at one end of a word, as in word* or *word"
    if not pieces or "..." in (pieces[0], pieces[-1]):
        return "must begin and end with a word"
    if pieces.count("...") > _MOST_GAPS:
        return f"has more than {_MOST_GAPS} gaps (...)"
    return f"has more than {_MOST_TOKENS} words" if len(keys_of(spelling)) > _MOST_TOKENS else None
