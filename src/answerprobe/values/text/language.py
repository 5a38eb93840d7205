"""A language's words, from its data file, and its conventions, from Unicode's locale data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from answerprobe.errors import InputError
from answerprobe.terminal import one_line
from answerprobe.values.text.language_files import NEUTRAL, NUMBERED, covered_codes, language_data
from answerprobe.values.text.lexicon import Lexicon, expand, phrases_in
from answerprobe.values.text.locale_names import locale_names, region_currencies, stand_ins
from answerprobe.values.text.own_language import LanguageFile
from answerprobe.values.text.tokens import split

if TYPE_CHECKING:
    from babel import Locale

_TAG = re.compile(
    r"(?P<code>[a-z]{2,3})(?:-[a-z]{4})?(?:-(?P<region>[a-z]{2}|\d{3}))?(?:-[a-z\d]{1,8})*",
    re.IGNORECASE | re.ASCII,
)

_NAMED = ("currencies", "units", "days", "day_parts", "day_parts_before", "synonyms", "status")
_PLAIN = ("grammar", "stance", "replies", "polarity", "values", "hours", "addresses")
# These are looked up across all languages, through `listed_in`.
_BY_TABLE = ("fillers", "links", "lead_ins")
_MOST_STEPS = 1_200


@dataclass(frozen=True, eq=False)
class Words:
    """What a language's data file holds."""

    lexicon: Lexicon
    common: frozenset[str]
    """Words that carry no content."""
    abbreviations: frozenset[str]
    """Words whose full stop ends no sentence."""
    number_parts: dict[str, int]
    """Number words that may be run together, as in `vierundzwanzig`. A joining word is -1."""
    equals: frozenset[str]
    """The words for `is`."""
    settings: dict[str, Any]
    own_common: frozenset[str]
    """Those of `common` that only a study's own file has."""


@dataclass(frozen=True, eq=False)
class Language:
    """The rules for reading one language, in one region if its tag names one."""

    code: str
    region: str | None
    covered: bool
    """Whether there are words enough to tell what a differing value belongs to."""
    words: Words
    decimal_mark: str | None
    """None when it is not known."""
    date_orders: tuple[str, ...]
    """The ways to read 03/04/2026: `dmy`, `mdy` or both."""
    currency: str | None

    @property
    def verb_last(self) -> bool:
        return bool(self.words.settings.get("verb_last"))


def parse_tag(tag: str) -> tuple[str, str | None]:
    """Return the language and region of a BCP 47 tag."""
    match = _TAG.fullmatch(tag) if isinstance(tag, str) else None
    if match is None:
        raise ValueError(f"{tag!r} is not a language tag. Write one such as 'en' or 'pt-BR'.")
    return match["code"].lower(), match["region"] and match["region"].upper()


def covers(language: str) -> bool:
    """Whether the rules have words for the language of this BCP 47 tag."""
    return parse_tag(language)[0] in covered_codes()


@lru_cache(maxsize=256)
def load_language(
    tag: str, *, conventions: bool = True, own: LanguageFile | None = None
) -> Language:
    """Load a language. Without its conventions, `1.234` and `03/04/2026` have two readings."""
    from babel.numbers import get_decimal_symbol

    code, region = parse_tag(tag)
    own = own if own and own.id == code else None
    for key, message in own_mistakes(own) if own else ():
        mistake = one_line(f"{key} {message}".strip(), 300)
        raise InputError(f'The study\'s language file for "{code}" cannot be used: {mistake}.')
    covered, words = _is_covered(code, own), _words(code, own)
    regional = _locale(code, region) if region else None
    locale = (regional or _locale(code, None)) if conventions else None
    orders: tuple[str, ...] = ("dmy", "mdy")
    if locale and (regional or not words.settings.get("date_order_varies")):
        pattern = locale.date_formats["short"].pattern
        # Where the year comes first, a date that ends in its year follows no local habit.
        if not pattern.startswith("y"):
            orders = ("dmy",) if pattern.find("d") < pattern.find("M") else ("mdy",)
    return Language(
        code=code,
        region=region,
        covered=covered,
        words=words,
        decimal_mark=get_decimal_symbol(locale) if locale else None,
        date_orders=orders,
        currency=region_currencies().get(region or ""),
    )


@lru_cache(maxsize=64)
def own_mistakes(own: LanguageFile) -> tuple[tuple[str, str], ...]:
    """Return each key of a study's file that cannot be used, with the reason."""
    if found := tuple(own.mistakes()):
        return found
    lexicon = Lexicon()
    for entry in _entries(own.tables()):
        lexicon.add(*entry)
    if lexicon.most_steps() > _MOST_STEPS:
        return (("", "has so many overlapping * and ... that matching could take too long"),)
    return ()


def _is_covered(code: str, own: LanguageFile | None) -> bool:
    return code in covered_codes() or bool(own and not own.lacking())


@cache
def common_words(code: str) -> frozenset[str]:
    """Return the words that carry no content, without loading the rest of the language."""
    return frozenset(split(language_data(code).get("common", ""))) - {",", "\n"}


@cache
def listed_in(code: str, table: str) -> tuple[tuple[str, str], ...]:
    """Return each key of a table with each spelling under it, or nothing without such a file."""
    lists = language_data(code).get(table, {}) if code in covered_codes() else {}
    phrases = ((key, phrase) for key, listed in lists.items() for phrase in phrases_in(listed))
    return tuple((key, spelling) for key, phrase in phrases for spelling in expand(phrase))


def setting_of(code: str, name: str) -> Any:
    return language_data(code).get("settings", {}).get(name)


def _locale(code: str, region: str | None) -> "Locale | None":
    from babel import Locale, UnknownLocaleError

    if code == NEUTRAL:
        return None
    try:
        return Locale.parse(f"{code}_{region}" if region else code)
    except (UnknownLocaleError, ValueError):
        return None


def _entries(data: dict[str, Any]) -> Iterator[tuple[str, str, Any]]:
    for table in _PLAIN:
        for tag, listed in data.get(table, {}).items():
            yield from ((tag, phrase, None) for phrase in phrases_in(listed))
    for table in NUMBERED + _NAMED:
        for key, listed in data.get(table, {}).items():
            value = int(key) if table in NUMBERED else key
            yield from ((table, phrase, value) for phrase in phrases_in(listed))
    for what, listed in data.get("asks", {}).items():
        yield from ((f"asks_{what}", phrase, None) for phrase in phrases_in(listed))
    # A phrase may stand under several of these keys, so its value is a set.
    for kind, listed in data.get("about", {}).items():
        yield from (("about", phrase, frozenset([kind])) for phrase in phrases_in(listed))
    for group, members in data.get("topics", {}).items():
        for member, listed in members.items():
            topic = frozenset([(group, member)])
            yield from (("topics", phrase, topic) for phrase in phrases_in(listed))


@lru_cache(maxsize=64)
def _words(code: str, own: LanguageFile | None) -> Words:
    lexicon, shipped, covered = Lexicon(), code in covered_codes(), _is_covered(code, own)
    data, added = language_data(code if shipped else NEUTRAL), own.tables() if own else {}
    abbreviations = {
        word for each in (data, added) for word in split(each.get("abbreviations", ""))
    }
    if locale := _locale(code, None):
        for tag, phrase, value in () if shipped else stand_ins(locale):
            lexicon.add(tag, phrase, value)
        for tag, name, value in locale_names(locale):
            # Without a file, nothing tells `closed on Monday` from `open on Monday`.
            if covered or tag in ("months", "currencies", "units"):
                lexicon.add_literal(tag, name, value)
            if tag.startswith("short"):
                abbreviations.update(split(name))
    number_parts: dict[str, int] = {}
    for tag, phrase, value in (
        *_entries(language_data(NEUTRAL)),
        *_entries(data),
        *_entries(added),
    ):
        if tag not in _BY_TABLE:
            lexicon.add(tag, phrase, value)
        if tag in ("numbers", "number_joiners"):
            for spelling in expand(phrase):
                number_parts["".join(split(spelling))] = -1 if value is None else value
    common = common_words(code if shipped else NEUTRAL)
    own_common = frozenset(split(added.get("common", ""))) - {",", "\n"} - common
    equals = (each.get("grammar", {}).get("equals", "") for each in (data, added))
    return Words(
        lexicon=lexicon,
        common=common | own_common,
        abbreviations=frozenset(abbreviations),
        number_parts=number_parts,
        equals=frozenset(phrases_in(",".join(equals))),
        settings=data.get("settings", {}) | added.get("settings", {}),
        own_common=own_common,
    )
