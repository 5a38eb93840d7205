"""What is known of a locale beyond its language file: Unicode's names, and `words.toml`."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from importlib.resources import files
from itertools import takewhile
from typing import TYPE_CHECKING, TypeVar

from answerprobe.values.text.language import load_language, parse_tag
from answerprobe.values.text.language_files import NEUTRAL
from answerprobe.values.text.lexicon import Lexicon
from answerprobe.values.text.locale_names import WEEKDAYS, region_currencies
from answerprobe.values.text.passage import Passage
from answerprobe.values.text.tokens import is_dense, is_word

if TYPE_CHECKING:
    from babel import Locale

T = TypeVar("T")
_SAME_WORDS = {"no": "nb", "nn": "nb", "bs": "hr", "tl": "fil"}
_DAY_SETS = {"daily": range(7), "weekdays": range(5), "holidays": (7,)} | {
    name: (day,) for day, name in enumerate(WEEKDAYS)
}
_DAY_PARTS = {"am": "am", "morning": "am", "pm": "pm", "afternoon": "pm", "evening": "pm"}


@lru_cache(maxsize=256)
def locale_of(tag: str) -> "Locale | None":
    from babel import Locale, UnknownLocaleError

    parts = tag.split("-") if parse_tag(tag)[0] != NEUTRAL else []
    for size in range(len(parts), 0, -1):
        try:
            return Locale.parse("_".join(parts[:size]))
        except (UnknownLocaleError, ValueError):
            continue
    return None


@cache
def _words() -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__package__) / "words.toml").read_text("utf-8"))


@lru_cache(maxsize=64)
def vocabulary(tag: str) -> Lexicon:
    """The keys of `words.toml` are its tags. Days are sets, in which 7 is a public holiday."""
    lexicon, code = Lexicon(), parse_tag(tag)[0]
    for table in (_words()[NEUTRAL], _words().get(_SAME_WORDS.get(code, code), {})):
        for key, phrases in table.items():
            for phrase in phrases.split(", "):
                if key in _DAY_SETS:
                    lexicon.add("days", phrase, frozenset(_DAY_SETS[key]))
                else:
                    lexicon.add(key, phrase)
    for name, day in names(tag, "days").items():
        lexicon.add_literal("days", name, frozenset([day]))
    for name, month in names(tag, "months").items():
        lexicon.add_literal("months", name, month)
    locale = locale_of(tag)
    for widths in locale.day_periods.values() if locale else ():
        for width in ("wide", "abbreviated"):
            for period, name in widths.get(width, {}).items():
                if part := _DAY_PARTS.get(period.rstrip("12")):
                    lexicon.add_literal(part, name, None)
    return lexicon


@lru_cache(maxsize=128)
def names(tag: str, of: str) -> dict[str, int]:
    """Return the names of `days` or `months`, folded. One that fits two is left out."""
    found: dict[str, set[int]] = {}
    for number, name in _names(locale_of(tag), of):
        if any(map(is_word, words := Passage(name.rstrip("."), load_language(NEUTRAL)).words)):
            found.setdefault(" ".join(words), set()).add(number)
    return {name: min(numbers) for name, numbers in found.items() if len(numbers) == 1}


def _names(locale: "Locale | None", of: str) -> Iterator[tuple[int, str]]:
    for widths in getattr(locale, of).values() if locale else ():
        for width in ("wide", "abbreviated", "short"):
            listed = dict(widths.get(width, {}))
            yield from listed.items()
            # Thai, Hebrew and others begin each name with "day", which people leave out.
            shared = _beginning(name for name in listed.values() if " " in name)
            shared = shared.rpartition(" ")[0] or _beginning(listed.values())
            if of == "days" and width == "wide" and len(shared) > 1 and not is_dense(shared[0]):
                yield from ((day, name.removeprefix(shared)) for day, name in listed.items())


def _beginning(words: Iterable[str]) -> str:
    """Return the letters that all the words begin with."""
    same = takewhile(lambda letters: len(set(letters)) == 1, zip(*words, strict=False))
    return "".join(letters[0] for letters in same)


def inflected(word: str, known: Mapping[str, T]) -> T | None:
    """Return the one meaning of the names that `word` shortens, or gives another ending."""
    meanings = set()
    for name, meaning in known.items():
        same = len(_beginning([word, name]))
        other_ending = 5 <= len(name) <= same + 2 and len(word) <= same + 3
        if same >= 3 and (same == len(word) or other_ending):
            meanings.add(meaning)
    return meanings.pop() if len(meanings) == 1 else None


@lru_cache(maxsize=256)
def currencies(tag: str) -> tuple[str, ...]:
    """Return the region's currency, or else those of the countries that speak it, main first."""
    from babel.core import get_global
    from babel.languages import get_official_languages

    (code, region), used = parse_tag(tag), region_currencies()
    if region in used:
        return (used[region],)
    likely = get_global("likely_subtags")
    home = likely.get(tag.replace("-", "_"), likely.get(code, "")).rpartition("_")[2]
    speaking = (
        country
        for country in used
        if any(
            one.partition("_")[0] == code for one in get_official_languages(country, False, True)
        )
    )
    return tuple(dict.fromkeys(used[country] for country in (home, *speaking) if country in used))
