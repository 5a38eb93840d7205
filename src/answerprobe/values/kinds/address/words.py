"""The words and signs of an address in a script with spaces."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from answerprobe.values.kinds.address.parts import spellings
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.language import listed_in, setting_of
from answerprobe.values.text.language_files import covered_codes
from answerprobe.values.text.tokens import is_digits, split

POSTCODE = re.compile(
    r"\b(?:[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|\d{4} ?[A-Z]{2}(?= )"
    r"|\d{2}\.\d{3}-\d{3}|\d{4,5}-\d{3}|\d{5}(?=-\d{4})|\d{4,6})\b"
)
_SHORTEST_NAME = 3
_LONGEST_ABBREVIATION = 5


class StreetWord(NamedTuple):
    spelling: str
    name: str
    """The `hafen` of `Hafenstraße`. Empty for `Street`."""
    sort: str
    size: int = 1
    """Its tokens: three for `P.zza`."""


@cache
def _endings() -> tuple[str, ...]:
    endings = (word[1:] for word in spellings("streets") if word.startswith("*"))
    return tuple(sorted(endings, key=len, reverse=True))


@cache
def _signed() -> frozenset[str]:
    """Return the first letters of the spellings that hold a sign, as `C/` does."""
    return frozenset(split(word)[0] for word in spellings("streets") if re.search(r"[./]", word))


@lru_cache(maxsize=1 << 14)
def _plain(word: str) -> StreetWord | None:
    known = spellings("streets")
    if sort := known.get(word) or known.get("*" + word):
        return StreetWord(word, "", sort)
    if word.endswith(_endings()):
        ending = next(ending for ending in _endings() if word.endswith(ending))
        if len(word) - len(ending) >= _SHORTEST_NAME:
            return StreetWord(ending, word.removesuffix(ending), known["*" + ending])
    return None


@lru_cache(maxsize=1 << 14)
def is_anchor(word: str) -> bool:
    """Whether an address may stand around the word: it is a street or may be a postcode."""
    return (
        word in _signed() or _plain(word) is not None or (len(word) in (4, 5) and is_digits(word))
    )


def street_word(answer: Answer, at: int) -> StreetWord | None:
    word = answer.word(at)
    if word in _signed() and answer.joined(at + 1) and not answer.joined(at):
        for size in range(min(3, len(answer) - at), 1, -1):
            spelling = "".join(answer.words[at : at + size])
            if sort := spellings("streets").get(spelling):
                return StreetWord(spelling, "", sort, size)
    return None if is_ordinal(answer, at - 1) else _plain(word)


@lru_cache(maxsize=1 << 12)
def is_own(word: StreetWord, code: str) -> bool:
    """Whether the word for a street belongs to this language."""
    listed = listed_in(code, "streets")
    return any("".join(split(phrase)).lstrip("*") == word.spelling for _, phrase in listed)


@lru_cache(maxsize=1 << 12)
def leads(word: StreetWord) -> bool:
    """Whether the word stands before the name in some language, as `rue` does."""
    return any(is_own(word, code) and setting_of(code, "streets_lead") for code in covered_codes())


def role(word: str) -> str | None:
    """Return `fillers`, `links` or `lead_ins` for the small words of an address."""
    return spellings("addresses").get(word)


def is_ordinal(answer: Answer, at: int) -> bool:
    ending = answer.word(at + 1) in ("st", "nd", "rd", "th") and answer.joined(at + 1)
    return ending and is_digits(answer.word(at))


def is_name(answer: Answer, at: int) -> bool:
    return answer.capitalized(at) or is_ordinal(answer, at) or is_ordinal(answer, at - 1)


def is_dated(answer: Answer, at: int) -> bool:
    """Whether a number is part of a name, as in `Rua 25 de Março` and `rue du 8 Mai`."""
    if not is_digits(answer.word(at)):
        return False
    linked = role(answer.word(at + 1)) == "links" and answer.capitalized(at + 2)
    return linked or answer.marks.at("months", at + 1) is not None


def is_house(answer: Answer, at: int) -> bool:
    word = answer.word(at)
    if not is_digits(word) or len(word) > 5 or not answer.is_free(at, at + 1):
        return False
    if answer.word(at + 1) == ":" and answer.joined(at + 2):
        return False
    counted = any(answer.marks.at(tag, at + 1) for tag in ("units", "hour_sign", "day_parts"))
    return not ((counted and len(answer.words[at + 1]) > 1) or is_ordinal(answer, at))


def unit_end(answer: Answer, at: int) -> int:
    """Return the end of a part of a building, such as `Ste. 12`, or `at` if none starts there."""
    number = at + 1 + (answer.word(at + 1) == ".")
    short = answer.capitalized(at) and 1 < len(answer.words[at]) < _LONGEST_ABBREVIATION
    counted = is_digits(answer.word(number)) and len(answer.words[number]) < 4
    abbreviated = answer.word(at) in answer.language.words.abbreviations
    return number + 1 if short and counted and abbreviated else at


def binds(answer: Answer, at: int) -> bool:
    """Whether the token is a sign within a name, as in `St. Olave's` or `Karl-Marx`."""
    word, before = answer.word(at), answer.word(at - 1)
    if word in ("-", "'", "/"):
        return answer.joined(at) and (answer.joined(at + 1) or word == "/")
    if word != ".":
        return word == "s" and before == "'"
    street = _plain(before)
    known = len(before) == 1 or role(before) == "fillers" or before in spellings("name_words")
    short = len(street.spelling if street else before) <= _LONGEST_ABBREVIATION
    if not (answer.joined(at) and short and (known or street)):
        return False
    return not answer.starts_sentence(at + 1) or is_digits(answer.word(at + 1))
