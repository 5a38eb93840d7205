"""Phone numbers."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from answerprobe.values.kinds.base import DIFFERENT, SAME, Judgment, Kind, Mention, MisfitError
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.tokens import split

_RUN = re.compile(
    r"(?<![\dA-Za-z+])(?<!\d[.,:])(?:\(?\+ ?)?(?:\(\d{1,5}\)|\d{1,15}+\)?)"
    r"(?:(?: ?[/ー-] ?|[. ]|(?<=\))|(?=\())(?:\(\d{1,5}\)|\d{1,12}+(?![:,]\d))){0,9}"
)
_OPENING = re.compile(r"[0-9(+][0-9]*")
_GROUP = re.compile(r"\d+\)?")
_OTHER_VALUE = re.compile(
    r"\d{4}([./-]) ?\d\d?\1 ?\d\d?(?!\d|\1\d)|\d\d?([./-]) ?\d\d?\2 ?\d{4}(?!\d)"  # a date
    r"|\d\d?\.\d\d ?- ?\d\d?\.\d\d|(?:1\d|20)\d\d ?[/-] ?(?:1\d|20)\d\d$"  # times, years
    r"|\d{1,3}(?:[. ]\d{3})+ ?- ?\d{1,3}(?:[. ]\d{3})+$|\d+\.\d+$|\d{5}-\d{3,4}$"  # amounts, codes
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[. ]\d{3})+|[1-9]\d*")
_LENGTHS = range(7, 16)
_UNMISTAKABLE = 10
_SHORTEST_LOCAL = 6


def find(answer: Answer, registered: Sequence[str]) -> Iterator[Mention[str]]:
    """A number is its digits, after a `+` if it has a country code."""
    shortest = min([_LENGTHS.start, *map(len, registered)])
    at = 0
    while opening := _OPENING.search(answer.text, at):
        match = _RUN.match(answer.text, opening.start())
        at = match.end() if match else opening.end()
        if match is None or len(match[0]) < shortest:
            continue
        following = answer.tokens_at(at, at)[0]
        counted = any(
            answer.marks.at(tag, following) for tag in ("units", "hour_sign", "day_parts")
        )
        written, known = _first_number(match[0], registered, counted)
        at = match.start() + len(written)
        first = match.start() + (written.startswith("(") and ")" not in written)
        start, end = answer.tokens_at(first, at - (written[-1] == ")" and "(" not in written))
        if answer.is_free(start, end) and (
            known or _is_phone(answer, written, start, end, bool(registered))
        ):
            yield Mention(start, end, (_digits(written),))


def _digits(written: str) -> str:
    if "+" in written:
        return "+" + re.sub(r"\(0\)|\D", "", written)
    return re.sub(r"\D", "", written)


def _first_number(run: str, registered: Sequence[str], counted: bool) -> tuple[str, bool]:
    """Cut off what follows a number, such as a second one, and say whether it is registered."""
    cuts = [m.end() for m in _GROUP.finditer(run) if run[m.end() : m.end() + 1] in ("", " ", "/")]
    for cut in reversed(cuts):
        # A pair of digits after a space continues the number; `24/7` or `9-17` does not.
        spaced = re.search(r" \d+$", run[:cut]) and not counted
        continues = spaced and re.fullmatch(r" \d{1,4}", run[cut:])
        digits = _digits(run[:cut])
        if not continues and any(compare(digits, one).verdict == "correct" for one in registered):
            return run[:cut], True
    for cut in cuts:
        if run[cut:].startswith((" /", "/", " - ")) and len(_digits(run[:cut])) >= 9:
            return run[:cut], False
    return run, False


def _is_phone(answer: Answer, written: str, start: int, end: int, expected: bool) -> bool:
    size = len(_digits(written).lstrip("+"))
    if size not in _LENGTHS:
        return False
    if "+" in written:
        return True
    marks = answer.marks
    measured = any(marks.at(tag, end) for tag in ("currencies", "units", "counters"))
    if _OTHER_VALUE.match(written) or marks.ending("currencies", start):
        return False
    if (
        answer.word(start - 1) == "〒"
        or answer.word(start - 1 - (answer.word(start - 1) == ":")) == "isbn"
    ):
        return False
    plain = _THOUSANDS.fullmatch(written) is not None
    if written[0] in "0(" or (not plain and size >= _UNMISTAKABLE):
        return size > _LENGTHS.start
    if measured:
        return False
    if expected and not plain and size == _UNMISTAKABLE - 1:
        return True
    sentence = answer.layout.sentence(start)
    spans = ((sentence.start, sentence.end), *sentence.headings[:2])
    if any(answer.is_about("phone", *span) for span in spans):
        return True
    question = answer.question
    return expected and size > _LENGTHS.start and question.is_about("phone", 0, len(question))


def parse(typed: str) -> str:
    import phonenumbers

    plain = " ".join(split(typed.removeprefix("tel:")))
    digits = _digits(plain.replace("( 0 )", "(0)"))
    if digits.startswith("00"):
        digits = "+" + digits[2:]
    if re.fullmatch(r"[\d(+][\d ()+./‐-―-]*", plain):
        if not digits.startswith("+") and 3 <= len(digits) < _LENGTHS.stop:
            return digits
        try:
            number = phonenumbers.parse(digits)
        except phonenumbers.NumberParseException:
            pass
        else:
            if len(digits) - 1 in _LENGTHS:
                return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
    raise MisfitError(f"{typed!r} is not a phone number. Write one such as '+49 40 1234567'.")


@lru_cache(maxsize=1 << 12)
def _parts(digits: str, country: int = 0) -> tuple[int, str]:
    """Return the country code and the national number, as dialled from within `country`."""
    import phonenumbers

    try:
        number = phonenumbers.parse(digits, phonenumbers.region_code_for_country_code(country))
    except phonenumbers.NumberParseException:
        return 0, digits.lstrip("+0")
    return number.country_code or 0, phonenumbers.national_significant_number(number)


def compare(stated: str, registered: str, _: None = None) -> Judgment:
    # Most numbers differ in their last digits, which saves asking the numbering plans.
    if stated[-3:] != registered[-3:]:
        return DIFFERENT
    if stated.startswith("00"):
        stated = "+" + stated[2:]
    country = _parts(registered)[0] or _parts(stated)[0]
    one, other = _parts(stated, country), _parts(registered, country)
    if one == other:
        return SAME
    if not stated.startswith("+") and len(stated) >= _SHORTEST_LOCAL:
        if stated.lstrip("0") == other[1].lstrip("0"):
            return SAME
        if other[1].endswith(stated) and len(other[1]) - len(stated) in (1, 2, 3, 4):
            return Judgment("correct", "it is the registered number without its area code")
    return DIFFERENT


KIND = Kind(
    parse=parse,
    spell=str,
    find=find,
    compare=compare,
    changes=True,
    self_evident=True,
    several=True,
    needs_words=False,
)
