"""Numbers in digits, in words, or in both: `1.250,50`, `vierundzwanzig`, `1만 2천`."""

import re
from decimal import Decimal
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from answerprobe.values.text.language import Words
from answerprobe.values.text.passage import Passage
from answerprobe.values.text.tokens import is_dense, is_digits, is_hangul

_DIGITS = re.compile(
    r"""(?: [1-9]\d{0,2} (?P<group>[., ']) \d{3} (?: (?P=group) \d{3} ){0,6}  # 1,250,000
          | [1-9]\d? (?: ,\d\d ){1,4} ,\d{3}                                # 12,50,000
        ) (?: (?!(?P=group)) [.,] (?P<decimals>\d{1,12}) )? (?!\d)
      | \d{1,24} (?: [.,] (?P<fraction>\d{1,12}) )? (?!\d)""",
    re.VERBOSE,
)
_NO_DIGIT = re.compile(r"\D")
_FRACTIONS = {"½": Decimal("0.5"), "¼": Decimal("0.25"), "¾": Decimal("0.75")}
_SLASHED = {f"{n}/{d}": Decimal(n) / d for d in (2, 4, 8) for n in range(1, d, 2)}
_POWER = re.compile(r"(?: ?[×x] ?10\^|[eE](?=[+-]?\d\d?\b))([+-]?\d\d?)(?!\d)")
_HALF, _QUARTER = _FRACTIONS["½"], _FRACTIONS["¼"]
_JOINER = -1
_MOST_PARTS = 24


class Numeral(NamedTuple):
    start: int
    end: int
    readings: tuple[Decimal, ...]
    """Two when `1.234` may be either and the language does not say which."""
    step: Decimal = Decimal(1)
    """The place of its last digit: 100000 for `1.2 million`."""
    spelled: bool = False
    grouped: Decimal | None = None
    """What `1.234` is if its mark groups thousands, whatever the language says."""

    @property
    def whole(self) -> int | None:
        """Its value, if that is one whole number."""
        value = self.readings[0]
        return int(value) if len(self.readings) == 1 and value == int(value) else None


class _Part(NamedTuple):
    end: int
    value: Decimal
    in_digits: bool = False


def find_numerals(passage: Passage) -> dict[int, Numeral]:
    """Return the numerals by their first token, in order."""
    words = [*_FRACTIONS, *filter(str.isdecimal, passage.positions)]
    if passage.setting("compound_numbers"):
        words += [word for word in passage.positions if _compound(word, passage.language.words)]
    firsts = {mark.start for mark in passage.marks.all_of(("numbers", "halves"))}
    firsts.update(passage.places_of_any(words))
    # Chinese numbers its weekdays: 周六十点 is Saturday at ten, and no sixty.
    firsts.difference_update(mark.end - 1 for mark in passage.marks.all("days"))
    numerals: dict[int, Numeral] = {}
    done = 0
    for start in sorted(firsts):
        if start >= done and (numeral := _read(passage, start)):
            done = numeral.end
            if numeral.readings:
                numerals[numeral.start] = numeral
    return numerals


def _read(passage: Passage, start: int) -> Numeral | None:
    """Read a number with its fraction and its scale. One that cannot be read has no readings."""
    word = passage.words[start]
    if word in _FRACTIONS:
        numeral = Numeral(start, start + 1, (_FRACTIONS[word],), _QUARTER)
    elif (half := passage.marks.at("halves", start)) and _is_measured(passage, half.end):
        numeral = Numeral(start, half.end, (Decimal(half.value) / 2,), _HALF, spelled=True)
    elif found := _read_digits(passage, start) if is_digits(word) else _read_words(passage, start):
        numeral = _with_fraction(passage, found)
    else:
        return None
    if power := _POWER.match(passage.text, passage.ends[numeral.end - 1]):
        end, scale = passage.tokens_at(*power.span())[1], Decimal(10) ** int(power[1])
        return Numeral(start, end, tuple(n * scale for n in numeral.readings), numeral.step * scale)
    if numeral.spelled and numeral.step == 1:
        return _with_last_word(passage, numeral)
    if not passage.word(numeral.end).isalpha():
        return numeral
    parts = _following_parts(passage, numeral.end, after_digits=True)
    if parts and _is_scale(parts[0].value):
        sums = [_add_up([_Part(numeral.end, value, True), *parts]) for value in numeral.readings]
        if sums[0][0] == numeral.end:  # 5,200 thousand
            sums = [(parts[0].end, value * parts[0].value) for value in numeral.readings]
        end = sums[0][0]
        step = numeral.step * parts[0].value if end == parts[0].end else Decimal(1)
        numeral = Numeral(start, end, tuple(total for _, total in sums), step)
    return _with_last_word(passage, numeral)


def _with_fraction(passage: Passage, numeral: Numeral) -> Numeral:
    """Read on over `point five`, `and a half` and `1/2`."""
    marks, end, whole = passage.marks, numeral.end, numeral.whole
    if whole is None:
        return numeral
    if not numeral.spelled:
        if passage.word(numeral.start - 1) in (".", ",") and _is_bare_mark(
            passage, numeral.start - 1
        ):
            step = Decimal(1).scaleb(-len(passage.words[numeral.start]))
            return Numeral(numeral.start - 1, end, (whole * step,), step)
        for at, units in ((end, whole), (numeral.start, 0)) if "/" in passage.positions else ():
            fraction = "".join(passage.words[at : at + 3])
            if fraction in _SLASHED and passage.word(at + 3) != "/" and passage.word(at - 1) != "/":
                return Numeral(numeral.start, at + 3, (units + _SLASHED[fraction],), _QUARTER)
    half = marks.at("and_a_half", end)
    if half and whole < 100 and (_is_measured(passage, half.end) or half.end == len(passage)):
        return numeral._replace(end=half.end, readings=(whole + _HALF,), step=_HALF)
    point = marks.at("decimal_point", end) if numeral.spelled else None
    if point is None:
        return numeral
    parts = _following_parts(passage, point.end, after_digits=False)
    parts = list(takewhile(lambda part: part.value < 100, parts))
    # 点 also means o'clock, so it needs a unit after it.
    if not parts or (is_dense(passage.words[end]) and not _is_measured(passage, parts[-1].end)):
        return numeral
    if all(0 <= part.value < 10 for part in parts):
        end, decimals = parts[-1].end, "".join(str(part.value) for part in parts)
    else:
        end, total = _add_up(parts)
        decimals = str(abs(total))
    step = Decimal(1).scaleb(-len(decimals))
    return numeral._replace(end=end, readings=(whole + int(decimals) * step,), step=step)


def _is_measured(passage: Passage, at: int) -> bool:
    return passage.marks.past_any(("numbers", "dozens", "units", "currencies"), at) > at


def _is_bare_mark(passage: Passage, at: int) -> bool:
    """Whether a point opens a number, as in `$.80`."""
    opens = not passage.joined(at) or passage.word(at - 1) in ("$", "(", "\n")
    return opens and passage.joined(at + 1)


def _with_last_word(passage: Passage, numeral: Numeral) -> Numeral:
    """Read `three dozen` and `a million and a half`, and give up on `three fifths`."""
    marks, end, value = passage.marks, numeral.end, numeral.readings[0]
    if dozen := marks.at("dozens", end):
        return numeral._replace(end=dozen.end, readings=(value * 12,))
    if sign := marks.at("fraction_signs", end):
        parts = _following_parts(passage, sign.end, after_digits=False)
        last = parts[-1].end if parts else sign.end + is_digits(passage.word(sign.end))
        return numeral._replace(end=last, readings=())
    scale = marks.ending("numbers", end)
    if scale and scale.value >= 1000 and (half := marks.at("and_a_half", end)):
        return numeral._replace(end=half.end, readings=(value + scale.value * _HALF,))
    if passage.setting("last_unit_omitted") and end - numeral.start > 2:
        # 两万五 is 25,000: a last digit counts the unit below the one before it.
        unit, digit = marks.ending("numbers", end - 1), passage.words[end - 1]
        last = scale.value if scale else int(digit) if len(digit) == 1 and is_digits(digit) else 0
        if unit and unit.value >= 100 and 0 < last < 10:
            return numeral._replace(readings=(value - last + last * unit.value // 10,))
    if passage.word(end) == "k" and passage.joined(end):
        return numeral._replace(end=end + 1, readings=(value * 1000,), step=numeral.step * 1000)
    return numeral


def _read_digits(passage: Passage, start: int) -> Numeral | None:
    match = _DIGITS.match(passage.text, passage.starts[start])
    if match is None:
        return None
    if match[0] == passage.words[start] and passage.word(start + 1) not in _FRACTIONS:
        return Numeral(start, start + 1, (Decimal(match[0]),))
    end = passage.tokens_at(*match.span())[1]
    decimals = match["decimals"] or match["fraction"] or ""
    value = Decimal(_NO_DIGIT.sub("", match[0])).scaleb(-len(decimals))
    step = Decimal(1).scaleb(-len(decimals))
    if passage.word(end) in _FRACTIONS:
        return Numeral(start, end + 1, (value + _FRACTIONS[passage.words[end]],), _QUARTER)
    mark = match["group"]
    if mark not in (".", ",") or end - start != 3:
        return Numeral(start, end, (value,), step)
    decimal_mark = passage.language.decimal_mark
    if decimal_mark is None:
        return Numeral(start, end, (value, value / 1000), step, grouped=value)
    if decimal_mark == mark:
        return Numeral(start, end, (value / 1000,), step / 1000, grouped=value)
    return Numeral(start, end, (value,), step, grouped=value)


def _read_words(passage: Passage, start: int) -> Numeral | None:
    first = passage.words[start]
    if is_hangul(first) and passage.joined(start) and is_hangul(passage.word(start - 1)):
        return None
    parts = _following_parts(passage, start, after_digits=False)
    if not parts:
        return None
    if is_dense(first) and len(parts) > 2 and all(part.value < 10 for part in parts):
        # Years are read out digit by digit: 二〇〇九.
        end, total = parts[-1].end, Decimal("".join(str(part.value) for part in parts))
    else:
        end, total = _add_up(parts)
    # Most Korean digits are also everyday syllables, so a lone one must stand apart.
    if is_hangul(first) and end == start + 1 and total < 10 and passage.joined(end):
        return None
    return Numeral(start, end, (total,), spelled=True)


def _following_parts(passage: Passage, at: int, *, after_digits: bool) -> list[_Part]:
    """Return the number words from `at` on, with the digits between those of `1万5000`."""
    parts: list[_Part] = []
    words = passage.language.words
    while len(parts) < _MOST_PARTS:
        word = passage.word(at)
        after_dense_scale = bool(parts) and is_dense(passage.word(at - 1)) and parts[-1].value >= 10
        if mark := passage.marks.at("numbers", at):
            if (
                (unit := passage.marks.at("units", at))
                and unit.end > mark.end
                and (parts or after_digits)
            ):
                break  # 千克 is a kilogram
            if after_digits and is_hangul(word) and not _is_scale(Decimal(mark.value)):
                break
            parts.append(_Part(mark.end, Decimal(mark.value)))
        elif passage.setting("compound_numbers") and (values := _compound(word, words)):
            parts += [_Part(at + 1, Decimal(value)) for value in values]
        elif after_dense_scale and is_digits(word) and (digits := _read_digits(passage, at)):
            parts.append(_Part(digits.end, digits.readings[0], True))
        elif parts and (joiner := passage.marks.at("number_joiners", at)):
            parts.append(_Part(joiner.end, Decimal(_JOINER)))
        elif parts and passage.is_hyphen(at):
            at += 1
            continue
        else:
            break
        at = parts[-1].end
    return parts


def _is_scale(value: Decimal) -> bool:
    return value >= 100 and value.normalize().as_tuple().digits == (1,)


def _add_up(parts: list[_Part]) -> tuple[int, Decimal]:
    """Return the end and the value of the longest run of parts that makes one number."""
    terms = [parts[0].value]
    end, joined = parts[0].end, False
    for part in parts[1:]:
        value, last = part.value, terms[-1]
        if value == _JOINER or value == 0:
            joined = True
            continue
        counts_tens = value == 10 and 1 <= last < 10  # 二十
        if not part.in_digits and not joined and (counts_tens or _is_scale(value)) and last < value:
            smaller = Decimal(0)
            while terms and terms[-1] < value:
                smaller += terms.pop()
            terms.append(smaller * value)
        elif _fits_after(last, value) or (part.end == end and last < 10 <= value < 100):
            terms.append(value)  # twenty-four, or vierundzwanzig within one word
        else:
            break
        end, joined = part.end, False
    return end, sum(terms, Decimal(0))


def _fits_after(last: Decimal, value: Decimal) -> bool:
    """Whether `value` fills the zeros at the end of `last`. French also counts 60 + 12."""
    zeros = int(last.normalize().as_tuple().exponent)
    return zeros > 0 and (value < 10**zeros or (last in (60, 80) and value < 20))


@lru_cache(maxsize=1 << 14)
def _compound(word: str, words: Words) -> tuple[int, ...]:
    """Split a word that consists of number words alone."""
    if not 5 <= len(word) <= 80:
        return ()
    splits: dict[int, tuple[int, ...]] = {0: ()}
    for start in range(len(word)):
        if start in splits:
            for end in range(start + 1, len(word) + 1):
                if (value := words.number_parts.get(word[start:end])) is not None:
                    splits.setdefault(end, (*splits[start], value))
    values = splits.get(len(word), ())
    return values if values and _JOINER not in (values[0], values[-1]) else ()
