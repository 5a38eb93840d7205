"""A language's words, from its data file, and its conventions, from Unicode's locale data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from answerprobe.values.text.language_files import NEUTRAL, NUMBERED, covered_codes, language_data
from answerprobe.values.text.lexicon import Lexicon, expand
from answerprobe.values.text.locale_names import locale_names, region_currencies, stand_ins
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


@dataclass(frozen=True, eq=False)
class Language:
    """The rules for reading one language, in one region if its tag names one."""

    code: str
    region: str | None
    covered: bool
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
def load_language(tag: str, *, conventions: bool = True) -> Language:
    """Load a language. Without its conventions, `1.234` and `03/04/2026` have two readings."""
    from babel.numbers import get_decimal_symbol

    code, region = parse_tag(tag)
    covered = code in covered_codes()
    words = _words(code)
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


@cache
def common_words(code: str) -> frozenset[str]:
    """Return the words that carry no content, without loading the rest of the language."""
    return frozenset(split(language_data(code).get("common", ""))) - {",", "\n"}


@cache
def listed_in(code: str, table: str) -> tuple[tuple[str, str], ...]:
    """Return each key of a table with each spelling under it, or nothing without such a file."""
    lists = language_data(code).get(table, {}) if code in covered_codes() else {}
    phrases = ((key, phrase) for key, listed in lists.items() for phrase in _phrases(listed))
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


def _phrases(listed: str) -> list[str]:
    return [phrase.strip() for phrase in re.split(r",|\n(?! )", listed) if phrase.strip()]


def _entries(data: dict[str, Any]) -> Iterator[tuple[str, str, Any]]:
    for table in _PLAIN:
        for tag, listed in data.get(table, {}).items():
            yield from ((tag, phrase, None) for phrase in _phrases(listed))
    for table in NUMBERED + _NAMED:
        for key, listed in data.get(table, {}).items():
            value = int(key) if table in NUMBERED else key
            yield from ((table, phrase, value) for phrase in _phrases(listed))
    for what, listed in data.get("asks", {}).items():
        yield from ((f"asks_{what}", phrase, None) for phrase in _phrases(listed))
    # A phrase may stand under several of these keys, so its value is a set.
    for kind, listed in data.get("about", {}).items():
        yield from (("about", phrase, frozenset([kind])) for phrase in _phrases(listed))
    for group, members in data.get("topics", {}).items():
        for member, listed in members.items():
            topic = frozenset([(group, member)])
            yield from (("topics", phrase, topic) for phrase in _phrases(listed))


@lru_cache(maxsize=64)
def _words(code: str) -> Words:
    lexicon, covered = Lexicon(), code in covered_codes()
    data = language_data(code if covered else NEUTRAL)
    abbreviations = set(split(data.get("abbreviations", "")))
    if locale := _locale(code, None):
        for tag, phrase, value in () if covered else stand_ins(locale):
            lexicon.add(tag, phrase, value)
        for tag, name, value in locale_names(locale):
            # Without a file, nothing tells `closed on Monday` from `open on Monday`.
            if covered or tag in ("months", "currencies", "units"):
                lexicon.add_literal(tag, name, value)
            if tag.startswith("short"):
                abbreviations.update(split(name))
    number_parts: dict[str, int] = {}
    for tag, phrase, value in (*_entries(language_data(NEUTRAL)), *_entries(data)):
        if tag not in _BY_TABLE:
            lexicon.add(tag, phrase, value)
        if tag in ("numbers", "number_joiners"):
            for spelling in expand(phrase):
                number_parts["".join(split(spelling))] = -1 if value is None else value
    settings = data.get("settings", {})
    common = common_words(code if covered else NEUTRAL)
    equals = frozenset(_phrases(data.get("grammar", {}).get("equals", "")))
    return Words(lexicon, common, frozenset(abbreviations), number_parts, equals, settings)
