"""Prices: an amount with a currency, or a word for `free`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from answerprobe.values.kinds import amounts
from answerprobe.values.kinds.amounts import Amount, Tolerance
from answerprobe.values.kinds.base import Judgment, Kind, Mention, MisfitError, read_typed
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.lexicon import Mark
from answerprobe.values.text.locale_names import currency_codes
from answerprobe.values.text.numerals import Numeral
from answerprobe.values.text.tokens import is_dense, is_digits, is_word

_FREE = Amount(Decimal(0), Decimal(0))
_PAID = Amount(Decimal("0.01"), Decimal("0.01"), "at least")
_CENTS = "cents"
_LARGE = 100_000
_KNOWN_NOUNS = ("units", "topics", "counters", "months", "days", "day_parts", "oclock")


@dataclass(frozen=True, slots=True)
class Money:
    amount: Amount
    currencies: tuple[str, ...]
    """Every currency that its sign may stand for. None for `free` or a bare number."""
    guessed: bool = False
    """The currency comes from the region, since the sign alone allows several."""


class _Price(NamedTuple):
    start: int
    end: int
    numeral: Numeral
    currency: str | None


def find(answer: Answer, registered: Sequence[Money]) -> Iterator[Mention[Money]]:
    done = 0
    for numeral in answer.free_numerals():
        if numeral.start < done:
            continue
        first = last = _read_price(answer, numeral, done)
        if second := _second_half(answer, first):
            last = second
        currency = last.currency or first.currency
        if currency is None:
            if _is_bare_price(answer, numeral):
                bare = (Money(amount, ()) for amount in amounts.amounts_of(numeral, numeral))
                yield Mention(numeral.start, numeral.end, tuple(bare), faint=True, shared=True)
            continue
        done = last.end
        manner = amounts.manner_of(answer, first.start, done)
        readings = amounts.amounts_of(first.numeral, last.numeral, manner)
        start = first.start
        if (minus := _minus_before(answer, first)) is not None:
            start, readings = minus, [amounts.negative(amount) for amount in readings]
        yield Mention(start, done, tuple(_in(answer, currency, one) for one in readings))
    yield from _free(answer, any(not money.amount.low for money in registered))


def _minus_before(answer: Answer, price: _Price) -> int | None:
    """Read the loss in `-$3 million`. Before a small price, a dash is only punctuation."""
    return (
        amounts.minus_before(answer, price.start) if price.numeral.readings[0] >= _LARGE else None
    )


def _free(answer: Answer, expected: bool) -> Iterator[Mention[Money]]:
    """Find `free`, and `not free` where that would contradict a fact."""
    marks = answer.marks
    for start, end, _ in marks.all("free"):
        if answer.word(start - 1) == "-" and answer.joined(start):
            continue  # step-free
        before, after = marks.ending("negation", start), marks.at("denied_after", end)
        if expected and (before or after):
            start, end = before.start if before else start, after.end if after else end
        amount = _PAID if expected and (before or after) else _FREE
        yield Mention(start, end, (Money(amount, ()),), faint=True, shared=True)


def _in(answer: Answer, currency: str, amount: Amount) -> Money:
    if currency == _CENTS:
        return Money(Amount(amount.low / 100, amount.high / 100, amount.manner), ())
    codes = tuple(currency.split())
    local = answer.language.currency
    if local and len(codes) > 1 and local in codes:
        return Money(amount, (local,), guessed=True)
    return Money(amount, codes)


def _second_half(answer: Answer, first: _Price) -> _Price | None:
    """Read on from `€10` to the end of `€10–15`, but not of `from €10 to €12` after `rose`."""
    at = amounts.after_range_word(answer, first.start, first.end)
    if at is None:
        return None
    sentence = answer.layout.sentence(first.start)
    changed = answer.marks.within("changed", sentence.start, sentence.end)
    if changed and answer.word(first.end) not in amounts.DASHES:
        return None
    sign = _currency_at(answer, at)
    numeral = answer.numerals.get(sign.end if sign else at)
    last = _read_price(answer, numeral, at) if numeral else None
    if last is None or last.numeral.readings[0] <= first.numeral.readings[0]:
        return None
    spaced_dash = answer.words[first.end] == "-" and not answer.joined(first.end)
    if spaced_dash and not (first.currency and last.currency):
        return None  # "Age 3 - €12" is a label and its price
    return last


def _read_price(answer: Answer, numeral: Numeral, earliest: int) -> _Price:
    start, end = numeral.start, numeral.end
    if answer.word(end) in (",", ".") and answer.word(end + 1) == "-" and answer.joined(end + 1):
        end += 2  # 12,- €
    before = _currency_before(answer, start)
    if before and before.start < earliest:
        before = None
    if before and answer.joined(end) and (scale := amounts.SHORT_SCALES.get(answer.word(end))):
        readings = tuple(value * scale for value in numeral.readings)
        end += 1
        numeral = Numeral(numeral.start, end, readings, numeral.step * scale)
    after = _currency_at(answer, end)
    if before and after:
        # `$14 CAD` names its currency twice; in `€14 €6` the second sign is the next price's.
        if after.end in answer.numerals or not set(after.value.split()) & set(before.value.split()):
            after = None
    elif after and after.end in answer.numerals and answer.joined(after.end):
        after = after if answer.joined(end) else None  # "Age 12 €6"
    if numeral.spelled and not (after and is_word(answer.words[after.start])):
        before = after = None
    sign = after or before
    if sign is None:
        return _Price(start, numeral.end, numeral, None)
    if numeral.grouped is not None:
        numeral = _with_grouping(answer, numeral, sign.value)
    if after:
        numeral, end = _with_cents(answer, numeral, after)
    if end == (after.end if after else numeral.end):
        numeral, end = _with_minor_unit(answer, numeral, sign.value, end)
    return _Price(before.start if before else start, end, numeral, sign.value)


def _with_grouping(answer: Answer, numeral: Numeral, currency: str) -> Numeral:
    """Few prices have three decimals, so `1,250 €` may be a thousand even in German."""
    from babel.numbers import get_currency_precision

    assert numeral.grouped is not None
    if all(get_currency_precision(code) == 0 for code in currency.split()):
        return numeral._replace(readings=(numeral.grouped,), step=Decimal(1))
    return numeral._replace(readings=tuple(dict.fromkeys((*numeral.readings, numeral.grouped))))


def _with_cents(answer: Answer, numeral: Numeral, sign: Mark) -> tuple[Numeral, int]:
    """Add the cents of `9€50`, `9 euros 50` and `nine dollars and fifty cents`."""
    cents = answer.numerals.get(answer.marks.past_any(("and", "cents_joiners"), sign.end))
    if cents is None or numeral.whole is None or cents.whole is None or cents.whole > 99:
        return numeral, sign.end
    unit = _currency_at(answer, cents.end)
    if unit and unit.value == _CENTS:
        end = unit.end
    else:
        following = answer.word(cents.end)
        ends_there = not answer.is_content(cents.end) and following not in (":", "-", "%", "/")
        two_digits = cents.spelled or len(answer.words[cents.start]) == 2
        joined = cents.start == sign.end or answer.marks.at("cents_joiners", sign.end)
        if unit or not joined or not (ends_there and two_digits and cents.whole > 4):
            return numeral, sign.end
        if is_dense(answer.words[sign.start]):
            return numeral, sign.end
        end = cents.end
    return numeral._replace(readings=(numeral.whole + Decimal(cents.whole) / 100,)), end


def _with_minor_unit(
    answer: Answer, numeral: Numeral, currency: str, end: int
) -> tuple[Numeral, int]:
    """`12 zł 50 gr` has two readings, since a word that no list knows may be the minor unit."""
    minor = answer.numerals.get(answer.marks.past_any(("and", "cents_joiners"), end))
    if minor is None or not minor.whole or numeral.whole is None or currency == _CENTS:
        return numeral, end
    from babel.numbers import get_currency_precision

    unit, places = minor.end, max(map(get_currency_precision, currency.split()))
    if sign := _currency_at(answer, unit):
        possible = sign.value == _CENTS  # `£12 50p`
    else:
        possible = answer.is_content(unit) and answer.marks.past_any(_KNOWN_NOUNS, unit) == unit
    goes_on = minor.start > end and answer.is_content(unit + 1)  # `€12 and 50 stalls take part`
    if minor.whole >= 10**places or goes_on or not possible:
        return numeral, end
    # Some currencies also have a unit for tenths.
    sizes = (10**places, 10) if minor.whole < 10 else (10**places,)
    sums = (numeral.whole + Decimal(minor.whole) / size for size in sizes)
    return numeral._replace(readings=(*numeral.readings, *sums)), unit + 1


def _currency_at(answer: Answer, at: int) -> Mark | None:
    if mark := answer.marks.at("currencies", at):
        # `5 p.m.` is no 5p, and in `12 a $5 fee` the sign is the next price's.
        loose = answer.word(mark.end - 1) == "$" and mark.end - at > 1 and not answer.joined(at + 1)
        return None if loose or answer.marks.at("day_parts", at) else mark
    code = answer.written[at] if at < len(answer) else ""
    return Mark(at, at + 1, code) if code in currency_codes() else None


def _currency_before(answer: Answer, at: int) -> Mark | None:
    """Signs and codes may come first; names such as `euros` and 円 do not."""
    if mark := answer.marks.ending("currencies", at):
        last = answer.word(at - 1)
        letters = answer.written[mark.start]
        apart = mark.end - mark.start > 1 and last == "$" and not answer.joined(at - 1)
        if apart and not (len(letters) > 1 and letters.isupper()):  # `a $5 fee` is not in A$
            dollar = answer.language.words.lexicon.scan([last]).all("currencies")[0]
            return Mark(at - 1, at, dollar.value)
        verb = (
            at > 1 and letters.islower() and len(last) == 3 and last.upper() != mark.value
        )  # won 6
        return None if verb or is_dense(last) or (is_word(last) and len(last) > 3) else mark
    return _currency_at(answer, at - 1) if at and len(answer.words[at - 1]) == 3 else None


def _is_bare_price(answer: Answer, numeral: Numeral) -> bool:
    """Whether a number with no currency is a price: the whole answer, or in a price column."""
    sentence = answer.layout.sentence(numeral.start)
    if numeral.start != sentence.start or sentence.end - numeral.end > 1:
        return False
    if not is_digits(answer.words[numeral.start]) or is_word(answer.word(numeral.end)):
        return False
    return len(answer.layout.sentences) == 1 or any(
        _currency_at(answer, at) for span in sentence.headings for at in range(*span)
    )


def parse(typed: str) -> Money:
    readings = [money for money in read_typed(typed, find) if money.amount.is_exact]
    if not readings or not all(money.currencies for money in readings):
        raise MisfitError(
            f"{typed!r} is not a price. Write an amount with its currency, such as '14.50 EUR'; "
            "free is '0 EUR'."
        )
    codes = list(dict.fromkeys(code for money in readings for code in money.currencies))
    if len(codes) > 1:
        example = spell(replace(readings[0], currencies=(codes[0],)))
        raise MisfitError(f"{typed!r} fits several currencies. Write a code, as in {example!r}.")
    if len(readings) > 1:
        raise amounts.ambiguous(typed, [repr(spell(money)) for money in readings])
    return readings[0]


def parse_tolerance(typed: str, value: Money) -> Tolerance:
    for money in read_typed(typed, find):
        if value.currencies[0] in money.currencies:
            return Tolerance(parse(f"{money.amount.spell()} {value.currencies[0]}").amount.low)
    return amounts.parse_tolerance(typed)


def spell(money: Money) -> str:
    return f"{money.amount.spell(places=2)} {'/'.join(money.currencies[:3])}".strip()


def compare(stated: Money, registered: Money, tolerance: Tolerance | None) -> Judgment:
    value = registered.amount.low
    ruling = amounts.compare_amounts(stated.amount, value, tolerance)
    comparable = not stated.currencies or registered.currencies[0] in stated.currencies
    if comparable or not value or not stated.amount.high:
        return ruling
    if stated.amount.is_exact and stated.amount.low == value and not stated.guessed:
        return Judgment("incorrect", "it is the registered amount in another currency")
    return Judgment("unverifiable", "it is in another currency, and no exchange rate is registered")


KIND = Kind(
    parse=parse,
    spell=spell,
    find=find,
    compare=compare,
    parse_tolerance=parse_tolerance,
    changes=True,
)
