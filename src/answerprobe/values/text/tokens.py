"""Tokens: runs of letters, runs of digits, and single signs.

In Chinese, Japanese and Korean each character is a token, so a phrase is found with or without
spaces and whatever particle follows it.
"""

import re
import unicodedata
from functools import lru_cache

_DENSE = "\u3005\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af"
_VOWEL_SIGNS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0de3\u0e31-\u0e4e"
TOKEN = re.compile(
    rf"[^\W\d_¼-¾⅐-⅞{_DENSE}](?:[^\W\d_¼-¾⅐-⅞{_DENSE}]+|[{_VOWEL_SIGNS}])*+|\d+|\S|\n"
)
LATIN_OR_DIGIT = r"A-Za-z0-9À-ÖØ-öø-ɏ"
"""For a character class: what web and email addresses are made of."""
DENSE_SIGN = re.compile(f"[{_DENSE}]")
_ACCENTS = re.compile("[\u0300-\u036f]")
# These words are nothing but their accent: `è` (is) is not `e` (and), nor `sí` (yes) `si` (if).
_ACCENTED_WORDS = frozenset(("à", "è", "é", "sí"))
_PLAIN_LETTERS = str.maketrans({"ı": "i", "ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"})


@lru_cache(maxsize=1 << 16)
def fold(token: str) -> str:
    """Return a token without case or accents. The four Turkish i's become one."""
    if token.isascii():
        return token.lower()
    if token.isdecimal():
        return "".join(str(unicodedata.decimal(digit)) for digit in token)
    if token.lower() in _ACCENTED_WORDS:
        return token.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", token.casefold()))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS) or token


def split(text: str) -> list[str]:
    """Return the folded tokens of a short text that has no markup."""
    return [fold(token) for token in TOKEN.findall(unicodedata.normalize("NFKC", text))]


def is_dense(token: str) -> bool:
    """Whether the token is one character of Chinese, Japanese or Korean."""
    return len(token) == 1 and "\u3005" <= token <= "\ud7af" and token.isalnum()


def tokens_per_word(token: str) -> int:
    """A script without spaces takes about two tokens for a word."""
    return 2 if is_dense(token) else 1


def is_unspaced(token: str) -> bool:
    """Whether the token is in Thai, Lao, Burmese or Khmer, where one token is a whole phrase."""
    return (
        "\u0e00" <= token < "\u0f00" or "\u1000" <= token < "\u10a0" or "\u1780" <= token < "\u1800"
    )


def is_hangul(token: str) -> bool:
    return "\uac00" <= token <= "\ud7af"


def is_hiragana(token: str) -> bool:
    return "\u3041" <= token <= "\u309f"


def is_digits(token: str) -> bool:
    return token.isascii() and token.isdigit()


def is_word(token: str) -> bool:
    return token[:1].isalpha()


def akin(one: str, other: str) -> bool:
    """Whether two folded words differ at most in a short ending, as `adult` and `adults` do."""
    if one == other:
        return True
    shorter, longer = sorted((one, other), key=len)
    stem = shorter if len(shorter) <= 5 else shorter[:-1]
    return len(stem) >= 3 and len(longer) - len(stem) <= len(stem) - 2 and longer.startswith(stem)
