"""Find private strings and exact amounts in text, however they are cased, spaced or wrapped."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from urllib.parse import unquote

from answerprobe.values.text.locale_names import currency_codes

REMOVED = "[removed]"

_UNIT = re.compile(r"(?:%[0-9A-Fa-f]{2})+|&#?\w{1,10};|\\u[0-9A-Fa-f]{4}|\\[nrt]|.", re.DOTALL)
_ESCAPE = re.compile(r"[%&\\]")
_LONG = 7
"""From this many letters and digits on, other words seldom hold a string by chance."""
_ANY_GAP = r"[\W_]*+"
_SPACING = r"(?:[-=]?\s[\s>]*+)?"
_WRAP = r"(?:[ \t]*+[-=]?[\r\n][\s>]*+)?"
_GROUPING = r"(?:[,.'’]?\s*+)"
_SIGN = r"[$£¥฿\u20a0-\u20c0円元원]"
_NAMES = (
    *("dollars?", "euros?", "pounds?", "francs?", "yen", "yuan", "rupees?", "pesos?", "reais"),
    *("kron[aeo]r?", "zloty", "bucks", "kr", "fr", "zl", "kc", "lei", "r[sm]?", "руб"),
)
_ALSO_WORDS = {"ALL", "TRY", "TOP", "CUP", "PEN", "MAD", "GEL", "MOP"}
_TELLING = 100
"""From here on a whole amount is sought without its currency, as other numbers seldom equal it."""
_LOCAL_DIGITS = 7
_PLAIN_LETTERS = str.maketrans({"ı": "i", "ł": "l", "đ": "d", "ø": "o", "æ": "ae", "œ": "oe"})

Span = tuple[int, int]
Secret = str | Decimal


class PrivateMatter:
    def __init__(self, strings: Iterable[str] = (), amounts: Iterable[Decimal] = ()) -> None:
        # Most texts lack the bare letters or digits, which spares making a pattern and trying it.
        self._clues: dict[Secret, str] = {each: clue for each in strings if (clue := _clue(each))}
        # Nothing is learnt from an amount of zero, and text is full of zeros.
        self._clues |= {each: folded(f"{each.normalize():f}") for each in amounts if each}

    def all_in(self, text: str) -> set[Secret]:
        return {secret for secret, _ in self._found(text)}

    def first_in(self, text: str) -> str | None:
        return next((_spelled(secret) for secret, _ in self._found(text)), None)

    def spans(self, text: str) -> list[Span]:
        """Return where the secrets stand, in order, with those that overlap joined."""
        return joined(span for _, span in self._found(text))

    def masked(self, text: str) -> str:
        return without(text, self.spans(text))

    def _found(self, text: str) -> Iterator[tuple[Secret, Span]]:
        for plain, starts, ends in readings(text):
            bare = re.sub(r"[\W_]+", "", plain)
            for secret in (secret for secret, clue in self._clues.items() if clue in bare):
                for found in _pattern(secret).finditer(plain):
                    yield secret, (starts[found.start()], ends[found.end() - 1])


def joined(spans: Iterable[Span]) -> list[Span]:
    apart: list[Span] = []
    for start, end in sorted(spans):
        if apart and start <= apart[-1][1]:
            start, before = apart.pop()
            end = max(end, before)
        apart.append((start, end))
    return apart


def without(text: str, spans: Sequence[Span]) -> str:
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return REMOVED.join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


@cache
def folded(text: str) -> str:
    """Return the letters and digits that a string is known by."""
    return "".join(_words(text))


def _clue(secret: str) -> str:
    """A phone number is written with and without the codes of its country and area."""
    is_phone = re.fullmatch(r"\(?[+0][\d\s()./-]+", secret)
    return folded(secret)[-_LOCAL_DIGITS:] if is_phone else folded(secret)


def _spelled(secret: Secret) -> str:
    in_cents = isinstance(secret, Decimal) and secret == round(secret, 2)
    return f"{secret:.2f}" if in_cents else str(secret)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", plain_form(text))


def plain_form(text: str) -> str:
    return "".join(map(_plain, text))


def readings(text: str) -> Iterator[tuple[str, Sequence[int], Sequence[int]]]:
    """`%40` may be an @ in a link, or the end of `5%40.10`, so both readings are searched."""
    for decoding in (False, True) if _ESCAPE.search(text) else (False,):
        yield _read(text, decoding)


def _read(text: str, decoding: bool) -> tuple[str, Sequence[int], Sequence[int]]:
    """Return text in its plain form, and where each character of that starts and ends in it."""
    if text.isascii() and not decoding:
        return text.lower(), range(len(text)), range(1, len(text) + 1)
    parts: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    at = 0
    for unit in _UNIT.findall(text) if decoding else text:
        parts.append(plain := _plain(unit))
        starts += [at] * len(plain)
        at += len(unit)
        ends += [at] * len(plain)
        if ends and not plain:
            ends[-1] = at  # an accent goes with its letter
    return "".join(parts), starts, ends


@cache
def _plain(unit: str) -> str:
    """Decode one character, and drop its case, accents and width. An invisible one is dropped."""
    if unit[0] == "\\" and len(unit) > 1:
        unit = chr(int(unit[2:], 16)) if unit[1] == "u" else "\n"
    letters = unicodedata.normalize("NFKD", html.unescape(unquote(unit))).casefold()
    kept = (each for each in letters if unicodedata.category(each) not in ("Mn", "Mc", "Cf"))
    return "".join(str(unicodedata.decimal(each, each)) for each in kept).translate(_PLAIN_LETTERS)


@cache
def _pattern(secret: Secret) -> re.Pattern[str]:
    return _string_pattern(secret) if isinstance(secret, str) else _amount_pattern(abs(secret))


def _string_pattern(secret: str) -> re.Pattern[str]:
    words = _words(secret)
    letters = "".join(words)
    if len(letters) >= _LONG:
        clue, codes = _clue(secret), ""
        for digit in letters.removesuffix(clue):
            codes = f"(?:{codes}{digit}{_ANY_GAP})?"
        return re.compile(codes + _ANY_GAP.join(clue))
    whole = _ANY_GAP.join(_SPACING.join(word) for word in words)
    return re.compile(f"(?<!{_run_of(letters[0])}){whole}(?!{_run_of(letters[-1])})")


def _run_of(character: str) -> str:
    """Return what would make a short string part of another word or number."""
    if character.isdigit():
        return r"\d"
    # From Thai on come the scripts that put no space between words.
    return r"[^\W\d_\u0e00-\U0010ffff]" if character < "\u0e00" else "(?!)"


@cache
def currency_pattern() -> str:
    codes = "|".join((*_NAMES, *sorted(currency_codes() - _ALSO_WORDS))).lower()
    return rf"(?:{_SIGN}|(?<![a-z])(?:{codes})(?![a-z]))"


def _amount_pattern(amount: Decimal) -> re.Pattern[str]:
    whole, _, fraction = f"{amount.normalize():f}".partition(".")
    # Above the thousands, India groups its digits in twos.
    gaps = [_GROUPING if n > 2 and (n % 3 == 0 or n % 2) else _WRAP for n in range(len(whole))]
    units = "".join(map(str.__add__, whole[:-1], gaps[:0:-1])) + whole[-1]
    cents = _WRAP.join(fraction.ljust(2, "0"))
    forms = [rf"(?<!\d){units}\s*+[.,·٫€$£]\s*+(?:{cents}|{fraction or '[-–]'})0*+(?!\d)"]
    # With raised cents, or none, only a currency tells an amount from any other number.
    bare = rf"{units}(?:\s*+{cents}){'' if fraction else '?'}(?![.,]?\d)"
    currency = currency_pattern()
    after = "" if amount >= _TELLING and not fraction else rf"(?=\s*+{currency}|:-)"
    forms += [rf"{currency}\s*+{bare}", rf"(?<!\d)(?<!\d[.,]){bare}{after}"]
    return re.compile("|".join(forms))
