"""Numbers, prices and quantities as they are typed in one locale."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from itertools import product
from typing import TypeVar

from answerprobe.values.kinds import money, number, quantity
from answerprobe.values.kinds.amounts import Amount
from answerprobe.values.kinds.base import Mention, read_whole
from answerprobe.values.local.vocabulary import currencies, inflected, locale_of, vocabulary
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.language import load_language
from answerprobe.values.text.lexicon import Lexicon
from answerprobe.values.text.tokens import is_word, split
from answerprobe.values.text.units import UNITS

V = TypeVar("V")
_ONE_GROUP = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![.,]?\d)")


def read_number(typed: str, tag: str) -> list[str]:
    def find(answer: Answer, _: Sequence[object]) -> Iterable[Mention[Amount]]:
        for mention in number.find(answer, ()):
            yield replace(mention, end=answer.marks.past("counters", mention.end))

    return [one.spell() for one in _readings(typed, tag, "number", find) if one.is_exact]


def read_quantity(typed: str, tag: str) -> list[str]:
    found = _readings(typed, tag, "quantity", quantity.find)
    return [quantity.spell(one) for one in found if one.amount.is_exact]


def read_money(typed: str, tag: str) -> list[str]:
    local, words = currencies(tag), split(typed)
    for marks in (Answer(typed, load_language(tag)).marks, vocabulary(tag).scan(words)):
        if local and marks.past("free", 0) == len(words):
            return [f"0 {local[0]}"]
    if local[:1] == ("GBP",) and (pence := re.fullmatch(r"(\d{1,3}) ?(p|pence)", typed)):
        return [f"{Decimal(pence[1]) / 100:.2f} GBP"]
    spelled = []
    for one in _readings(typed, tag, "money", money.find):
        codes = one.currencies
        if len(codes) > 1:
            codes = tuple(code for code in codes if _is_local(code, typed, tag)) or codes
        if one.amount.is_exact:
            spelled += [money.spell(replace(one, currencies=(code,))) for code in codes]
    return spelled


def _is_local(code: str, typed: str, tag: str) -> bool:
    """A Brazilian or a Frenchman who writes `$` may well mean the American one."""
    from babel.numbers import get_currency_symbol

    if "$" in typed or "USD" in Answer(typed, load_language(tag)).marks.all("currencies")[0].value:
        locale = locale_of(tag)
        return currencies(tag) == (code,) and get_currency_symbol(code, locale or "en") == "$"
    return currencies(tag)[:1] == (code,)


def _readings(
    typed: str, tag: str, kind: str, find: Callable[[Answer, Sequence[V]], Iterable[Mention[V]]]
) -> tuple[V, ...]:
    from babel.numbers import get_decimal_symbol, get_group_symbol

    locale = locale_of(tag)
    point = get_decimal_symbol(locale) if locale else None
    typed = typed.replace("٬", "").replace("٫", point or ".")
    # French has no use for the point in 1.234, so there it keeps both readings.
    if locale and not set(_ONE_GROUP.findall(typed)) <= {point, get_group_symbol(locale)}:
        point = None
    language = replace(load_language(tag), decimal_mark=point, currency=None)
    answer = Answer(typed, language)
    return read_whole(answer, find) or read_whole(
        Answer(_neutral(answer, tag, kind), language), find
    )


def _neutral(answer: Answer, tag: str, kind: str) -> str:
    """Put codes and symbols in the place of local short forms: `2 mln zł`, `5 км`."""
    marks, own = _short_forms(tag, kind).scan(answer.words), vocabulary(tag).scan(answer.words)
    text, at = "", 0
    while at < len(answer):
        end, word = at + 1, answer.written[at]
        if mark := marks.at("neutral", at):
            end, word = mark.end, mark.value
        elif mark := own.at("thousand", at):
            end, word = mark.end, "×10^3 "
        elif kind == "money" and (mark := own.at("money", at)) and currencies(tag):
            end, word = mark.end, f" {currencies(tag)[0]} "
        elif named := answer.marks.at("currencies", at):
            end, word = named.end, answer.show(at, named.end)
        elif kind == "money":
            code = inflected(answer.words[at], _currency_words(tag))
            word = f" {code} " if code else word
        scale = mark is not None and word.startswith("×")
        text += word if scale or answer.joined(at) else f" {word}"
        at = end + (word != answer.written[at] and answer.word(end) == ".")
    return text.strip()


@lru_cache(maxsize=64)
def _short_forms(tag: str, kind: str) -> Lexicon:
    from babel.numbers import get_currency_symbol
    from babel.units import format_unit

    lexicon, locale = Lexicon(), locale_of(tag)
    if locale is None:
        return lexicon
    for patterns in locale.compact_decimal_formats.get("short", {}).values():
        for size, pattern in patterns.items():
            word = pattern.pattern.replace("'", "").removeprefix("0").strip().rstrip(".")
            if len(word) > 1 and "0" not in word:
                lexicon.add_literal("neutral", word, f"×10^{Decimal(size).adjusted()} ")
    for (symbol, unit), count in product(UNITS.items() if kind == "quantity" else (), (1, 5)):
        # The full stop counts: in Russian г is a gram, and г. a year.
        written = format_unit(count, unit.cldr_name, "short", locale=locale)
        if written.startswith(str(count)):
            lexicon.add_literal("neutral", written[1:], f" {symbol}")
    for code in currencies(tag) if kind == "money" else ():
        sign = get_currency_symbol(code, locale).strip("\u200e\u200f").rstrip(".")
        if any(map(is_word, split(sign))):
            lexicon.add_literal("neutral", sign, f" {code} ")
    return lexicon


@lru_cache(maxsize=64)
def _currency_words(tag: str) -> dict[str, str]:
    """Return each word in the local currencies' names.

    A word that several share is the first's, the main country's, or else has no code.
    """
    from babel.numbers import get_currency_name

    found: dict[str, str] = {}
    locale = locale_of(tag)
    for code in currencies(tag) if locale else ():
        for count in (1, 2, 5):
            for word in split(get_currency_name(code, count, locale)):
                if found.setdefault(word, code) not in (code, currencies(tag)[0]):
                    found[word] = ""
    return found
