"""Whether two texts give the same value. None means that the texts do not settle it."""

import re
from html import unescape

from answerprobe.shopping.cart import folded
from answerprobe.shopping.checkout.checks.judging.stock import stock_of
from answerprobe.values.kinds import money
from answerprobe.values.kinds.money import Money
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.language import Language, load_language
from answerprobe.values.text.language_files import NEUTRAL

OR_MORE = " or more"
"""Ends a number of days that leaves out the time before dispatch."""
NO_RETURNS = "no returns"

_DAYS = re.compile(
    r"(?<![\d.,/])(?:(\d{1,3}) ?(?:[-–—]|to|bis|à|a|tot|and|und) ?)?(\d{1,3})[ -]?"
    r"(?:(?:working|business|calendar) )?"
    r"(?:days?|(?:werk|arbeits|kalender)?tag(?:e|en|ige[sn]?)?|jours?|d[ií]as?|giorni"
    r"|(?:werk)?dagen|(?:arbets|var)?dagar)\b"
)
_CENTS_APART = re.compile(r"(?<![\d.,])(\d+|\d{1,3}(?:[.,]\d{3})+) (\d\d)(?![\d%]|[.,]\d| %)")
# "From €79" and "2 for €9" name no one price, and in "€79 30 days" the 30 may be cents.
_OPEN_ENDED = re.compile(
    r"(?i:\b(?:from|starting at|ab|dès|desde|partir de|da|vanaf|från)"
    r"\W{1,4}(?:[a-z]{1,3}\W{1,2})?\d)"
    r"|(?<![\d.,])\d+ \d\d[ -](?!kr\b|zł|Kč|[A-Z]{3}\b)[^\W\d]|\d (?:for|für) "
)
_ID_LABEL = r"^\D*[:#]|^[^\d\s]+ "
_DISPATCH = re.compile(r"\b(?:ships|shipped|dispatch|versandfertig|versandbereit|expédi|verzonden)")
_REFUND = re.compile(r"refund|erstatt|rembours|reembols|rimbors")


def same_name(one: str, other: str) -> bool | None:
    """One may add to the other, as a cart adds the variant or data the brand."""
    shorter, longer = sorted((folded(unescape(one)), folded(unescape(other))), key=len)
    if not shorter:
        return None
    if set(shorter.split()) <= set(longer.split()):
        return True
    # A name may be cut short, or be in a script that has no spaces.
    partial = one.endswith(("…", "...")) or other.endswith(("…", "...")) or not shorter.isascii()
    if (partial and shorter in longer) or shorter.replace(" ", "") == longer.replace(" ", ""):
        return True
    # "Acme Drizzle Jacket" and "Drizzle Jacket for Men" may be one product, or two.
    shared = set(shorter.split()) & set(longer.split())
    return None if len(shared) * 3 > len(shorter.split()) * 2 else False


def same_id(one: str, other: str) -> bool | None:
    """Either may have a label before it. One that is part of the other may be its family's."""
    shorter, longer = sorted((one.casefold(), other.casefold()), key=len)
    if re.search(rf"(?<![\w-]){re.escape(shorter)}(?![\w-]|[./]\w)", longer):
        return True
    first, second = _compact(one), _compact(other)
    bare_first, bare_second = (_compact(re.sub(_ID_LABEL, "", text)) for text in (one, other))
    if first and second and (first in (second, bare_second) or second == bare_first):
        return True
    return None if bare_first in bare_second or bare_second in bare_first else False


def _compact(text: str) -> str:
    # A GTIN is padded with zeros to the length that its field asks for.
    return re.sub(r"[\W_]", "", text.casefold()).lstrip("0")


def same_option(value: str, other: str) -> bool | None:
    """`M` may be `Medium`, and `Green` may or may not be `Moss Green`."""
    shorter, longer = sorted((folded(value), folded(other)), key=len)
    if shorter == longer:
        return True
    initials = "".join(word[0] for word in longer.replace("extra", "x").split())
    part = set(shorter.split()) <= set(longer.split())
    return None if part or shorter == initials else False


def same_stock(one: str, other: str) -> bool | None:
    states = {stock_of(one), stock_of(other)}
    # Shops call what can be ordered ahead both "available" and "out of stock".
    return None if None in states or ("to come" in states and len(states) > 1) else len(states) == 1


def same_price(one: str, other: str, language: str) -> bool | None:
    first, second = _prices(one, language), _prices(other, language)
    if not first or not second:
        return None
    matches = {
        any(_equal(a, b) for a in these for b in those) for these in first for those in second
    }
    return matches.pop() if len(matches) == 1 else None


def _prices(text: str, tag: str) -> list[tuple[Money, ...]]:
    """Return the readings of each price in the text, and none at all if one is a range."""
    if _OPEN_ENDED.search(text):
        return []
    # Cents that stood raised or apart, and the dash that stands for none.
    text = re.sub(r"(?<=\d)(?: ?([.,]) | ([.,]))(?=\d\d(?!\d))", r"\1\2", text)
    text = _CENTS_APART.sub(lambda match: f"{re.sub('[.,]', '', match[1])}.{match[2]}", text)
    text = re.sub(r"(?<=\d) ?€ ?,(\d\d)\b", r",\1 €", text)
    text = re.sub(r"(?<=\d)[.,:][-–—]+", "", text)
    found = [
        mention.readings
        for mention in money.find(Answer(text, _language(tag)), ())
        # "Free" beside a price is about delivery.
        if mention.readings[0].amount.high or mention.readings[0].currencies
    ]
    return found if all(each.amount.is_exact for readings in found for each in readings) else []


def _language(tag: str) -> Language:
    # A page's language need not be the one that its prices are written for.
    try:
        return load_language(re.split("[-_]", tag)[0], conventions=False)
    except ValueError:
        return load_language(NEUTRAL)


def _equal(one: Money, other: Money) -> bool:
    apart = one.currencies and other.currencies and not set(one.currencies) & set(other.currencies)
    # Data often has a float's error in it, or a price with tax that was never rounded.
    return abs(one.amount.low - other.amount.low) * 200 <= 1 and not apart


def same_delivery(one: str, other: str) -> bool | None:
    if folded(one) == folded(other):
        return True
    first, second = _days(one), _days(other)
    if first is None or second is None:
        return None
    # "Within 4 days" keeps the promise of "2–4 days".
    if first[1] == second[1] and (None in (first[0], second[0]) or first[0] == second[0]):
        return True
    for text, own, others in ((one, first, second), (other, second, first)):
        if (text.endswith(OR_MORE) or _DISPATCH.search(text.lower())) and own[1] <= others[1]:
            return None
    return False


def same_returns(one: str, other: str) -> bool | None:
    if folded(one) == folded(other):
        return True
    days = [(None, 0) if folded(text) == NO_RETURNS else _days(text) for text in (one, other)]
    if days[0] is None or days[1] is None:
        return None
    same = days[0][1] == days[1][1]
    # The days may be those until the money is back.
    return None if not same and _REFUND.search(f"{one} {other}".lower()) else same


def _days(text: str) -> tuple[int | None, int] | None:
    """Return the least and the most days, if the text gives one such span."""
    spans = {(int(low) if low else None, int(high)) for low, high in _DAYS.findall(text.lower())}
    return spans.pop() if len(spans) == 1 else None
