"""Find what gives a tester away by its shape alone: amounts, long numbers and mail addresses."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache

from answerprobe.shopping.audit.redaction.secrets import Span, currency_pattern

_NUMBER = r"(?<!\d)(?:\d{1,3}(?:(?:[,.'’]\d{2,3}){1,6}|(?: \d{3}){1,4})(?!\d)|\d+)(?:[.,·٫]\d+)?"
_UNIT = re.compile(
    r" ?(?:[%°]|(?:[kmc]?(?:m|g|l|w|wh|ah|v|hz)|[kmgt]b(?:ps)?|fl|oz|lbs?|ft|feet|foot|inch(?:es)?"
    r"|met(?:er|re)s?|lit(?:er|re)s?|watts?|qt|gal|lumens?|rpm|dpi|stars?|[ap]m"
    r"|items?|pieces?)\b(?!-))"
)
_TAX = r"(?:\b(?:tax\w*|vat|[ghpq]st|mwst|ust|tva|iva|btw|moms)\b|税)"
_SUMS = rf"(?:{_TAX}|\b(?:(?:sub)?total|price|charged|paid|summe|gesamt\w*)\b|合計|合计)"
_NEARBY = r"[^\d\n\[\]]{0,24}"
_RATE = r"(\d+(?:[.,]\d+)?) ?(?:%|per ?cent\b)"
_TAX_RATES = re.compile(
    rf"{_TAX}{_NEARBY}{_RATE}|(?<![\d.,])(?:{_RATE}(?={_NEARBY}{_TAX})|([12]?\d[.,]\d{{2,4}}) ?%)"
)
_DATE_OR_TIME = re.compile(
    r"(?<![\d./-])(?:(?:19|20)\d\d([./-])[01]?\d\1[0-3]?\d"
    r"|[0-3]?\d([./-])[0-3]?\d\2(?:19|20)?\d\d)(?![./-]?\d)|(?<!\d)\d\d?:\d\d(?::\d\d)?(?!\d)"
)
_CODE = re.compile(r"(?<![a-z\d])[a-z\d]+(?:(?:[_/-]|-\s*\n\s*|[‐-―])[a-z\d]+)*", re.ASCII)
_GROUPS = re.compile(
    r"(?<![\d.,])\+?(?:\((?=\d+\)))?\d+(?:(?:\) ?|[ .‐-―-]| - | \()\d{2,})+(?![.,]?\d)"
)
_LABELLED = re.compile(
    r"(?:[#№]|\b(?:order|invoice|tracking|confirmation|ref(?:erence)?|bestell\w+|commande|pedido)"
    r"(?:\s+(?:number|no|nr|id|code))?\b\.?(?:\s+is)?[ :#]|\bend(?:ing|s)(?: in| with)?"
    r"|\b(?:visa|mastercard|amex|discover|maestro|card|debit|credit|(?:apple|google) pay|digits"
    r"|last (?:4|four))\b|[*•·]{2}|\bx{2,})"
    r"[\s:#*•·.…(-]{0,20}+((?=[a-z\d-]{4})[a-z-]*\d[a-z\d-]*)"
)
_LETTERS_ONLY = re.compile(r"\b(?:order|confirmation) ?(?:(?:number|id|code) ?:|#) ?([a-z]{5,})\b")
_NUMBER_WORD = (
    r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand"
    r"|(?:twen|thir|fou?r|fif|six|seven|eigh|nine)(?:teen|ty))"
)
_IN_WORDS = re.compile(
    rf"\b{_NUMBER_WORD}(?:[\s-](?:and\s)?{_NUMBER_WORD}){{0,8}}"
    r"(?=\s(?:dollars?|euros?|cents?|pence|pounds?(?! of))\b)"
)
_STATE = re.compile(r"\b[a-z]{2}(?=,? +\d{5}(?:-\d{4})?(?!\d))")
_MAIL = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)+")
_LONG, _LONG_IN_GROUPS = 5, 7


def amounts_in(plain: str) -> Iterator[tuple[Decimal, Span]]:
    """Yield each amount of money in text in its plain form, with the place of its digits."""
    plain = _undated(plain)
    for found in _amounts().finditer(plain):
        group = found.lastgroup or 0
        if group == "priced" or not _UNIT.match(plain, found.end()):
            yield _value(found[group]), found.span(group)
    for found in _amounts_before_currency().finditer(plain):
        yield _value(found[1]), found.span(1)


def identifiers_in(plain: str) -> Iterator[Span]:
    """Yield the place of each long or labelled number, tax rate, mail address and sum in words."""
    plain = _undated(plain)
    for pattern, least in ((_CODE, _LONG), (_GROUPS, _LONG_IN_GROUPS)):
        for found in pattern.finditer(plain):
            if _digits(found[0]) >= least and not _is_measure(plain, found):
                yield found.span()
    yield from (f.span(1) for f in _LABELLED.finditer(plain) if not _is_described(f[1]))
    yield from (found.span(found.lastindex or 0) for found in _TAX_RATES.finditer(plain))
    yield from (found.span(1) for found in _LETTERS_ONLY.finditer(plain))
    for pattern in (_MAIL, _IN_WORDS):
        yield from (found.span() for found in pattern.finditer(plain))


def states_in(plain: str, lower: Sequence[bool]) -> Iterator[Span]:
    """Yield the place of each pair of capitals before a ZIP code."""
    return (found.span() for found in _STATE.finditer(plain) if not lower[found.end() - 1])


def _undated(plain: str) -> str:
    return _DATE_OR_TIME.sub(lambda found: "~" * len(found[0]), plain)


def _digits(text: str) -> int:
    return sum(map(str.isdigit, text))


def _is_measure(plain: str, found: re.Match[str]) -> bool:
    """Such as `20000 mAh` or `100-240V`."""
    numbers = re.compile(r"\d{1,5}(?:[-–/]\d{1,4})?").match(plain, found.start())
    unit = numbers and _UNIT.match(plain, numbers.end())
    return bool(unit and unit.end() >= found.end())


def _is_described(code: str) -> bool:
    """What is ordered may follow the word, as in `order 4-pack`."""
    return bool(re.fullmatch(r"\d{1,3}-[a-z]+", code))


def _value(number: str) -> Decimal:
    digits, cents = re.sub(r"\D", "", number), re.search(r"\D(\d\d?)$", number)
    return Decimal(digits).scaleb(-len(cents[1]) if cents else 0)


@cache
def _amounts() -> re.Pattern[str]:
    return re.compile(
        # Raised cents are read as a second number, or as part of the first.
        rf"{currency_pattern()}\.?\s*+[-−]?(?P<priced>{_NUMBER}(?:\s\d\d(?![\w.,:]))?|[.,]\d\d)"
        r"|(?<!\d[.,])(?P<with_cents>(?<!\d)\d+(?:[,.'’ ]\d{3}){0,4}"
        r"(?:[.,·٫€$£]\d\d(?![.,]?\d)|[.,:]-))"
        rf"|{_SUMS}[ \t:=]*+(?:(?:of|is|was)\s+)?(?P<named>{_NUMBER})"
    )


@cache
def _amounts_before_currency() -> re.Pattern[str]:
    cents = r"¢|cents?\b|pence\b"
    return re.compile(rf"({_NUMBER})(?:[ \t]*+(?!pounds? of )(?:{currency_pattern()}|{cents})|p\b)")
