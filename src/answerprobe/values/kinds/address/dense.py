"""Addresses in Chinese, Japanese and Korean, which run from the largest area to the number."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from answerprobe.values.kinds.address.parts import AGREES, Address, changed, spellings
from answerprobe.values.kinds.base import Judgment, Mention
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.tokens import is_dense, is_digits, is_hangul, is_hiragana

_POSTCODE = re.compile(r"〒 ?(\d{3})-?(\d{4})|(?<![\d-])(\d{3}-\d{4}|\d{5,6})(?![\d-])")
_DIGITS = dict(zip("一二三四五六七八九", "123456789", strict=True))
_LONGEST = 40
_SMALLEST = "street"


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    def one_of(words: list[str]) -> str:
        return "|".join(sorted(words, key=len, reverse=True))

    signs = one_of([word for word, key in spellings("addresses").items() if key == "number_signs"])
    areas = one_of(list(spellings("areas")))
    number = (
        rf"\d{{1,5}}+(?! ?[번가]?[길가](?![가-힣]))(?:(?:{signs}|[-ー](?=\d))\d{{0,5}}+){{0,5}}"
    )
    return (
        re.compile(number),
        re.compile(
            rf"([一二三四五六七八九十]{{1,3}})(?=(?:{signs})(?:[\d一二三四五六七八九十]|\W|$|[ぁ-ん]))"
        ),
        re.compile(rf"(?:[가-힣\d]+(?![가-힣\d])|[^\s,]{{2,}}?(?:{areas})(?!{areas})|[^\s,]+)"),
    )


def _in_digits(match: re.Match[str]) -> str:
    tens, ten, ones = match[1].rpartition("十")
    return (_DIGITS.get(tens, "1") if ten else "") + _DIGITS.get(ones, "0")


def read(text: str) -> Address:
    number, spelled, area = _patterns()
    code = _POSTCODE.search(text)
    rest = spelled.sub(_in_digits, _POSTCODE.sub(" ", text, count=1))
    rest = re.sub(r"(?<=[로길]) (?=\d+번?길)|[()]", "", rest)
    house = number.search(rest)
    return Address(
        text=text,
        street=tuple(area.findall(rest[: house.start() if house else None])),
        numbers=tuple(re.findall(r"\d+", house[0])) if house else (),
        postcode=re.sub(r"\D", "", code[0]) if code else None,
        dense=True,
    )


def _level(area: str) -> str | None:
    levels = spellings("areas")
    return next((levels[area[-n:]] for n in (5, 4, 3, 2, 1) if area[-n:] in levels), None)


def _stem(area: str) -> str:
    signs = (area[-n:] for n in (5, 4, 3, 2, 1) if area[-n:] in spellings("areas"))
    stem = area.removesuffix(next(signs, ""))
    return stem if len(stem) > 1 else area


def find(answer: Answer, registered: Sequence[Address]) -> Iterator[Mention[Address]]:
    known = {area for address in registered for area in address.street}
    signs, done = (*spellings("areas"), *known), 0
    for numeral in answer.free_numerals():
        at = numeral.start
        if at < done or not is_dense(answer.word(at - 1)) or is_hiragana(answer.words[at - 1]):
            continue
        before = answer.text[max(0, answer.starts[at] - _LONGEST) : answer.starts[at]]
        if not any(map(before.__contains__, signs)):
            continue
        start, end = _start(answer, at, done), _end(answer, at)
        if end == at or not answer.is_free(start, end):
            continue
        address = read(answer.show(start, end))
        if address.numbers and _is_address(answer, address, end, known):
            done = end
            yield Mention(start, end, (address,))


def _is_address(answer: Answer, address: Address, end: int, known: set[str]) -> bool:
    if not address.street or any(answer.marks.at(tag, end) for tag in ("units", "counters")):
        return False
    last, levels = address.street[-1], [level for a in address.street if (level := _level(a))]
    if any(last.endswith(area) for area in known):
        return True
    numbered = len(address.numbers) > 1 or not is_digits(answer.words[end - 1])
    if is_hangul(last[-1]):
        # 로 also ends everyday words, so a street needs its town or a word for `address`.
        sentence = answer.layout.sentence(end - 1)
        named = answer.is_about("address", sentence.start, end)
        return _level(last) in (_SMALLEST, "quarter") and (len(levels) > 1 or named)
    return len(levels) > 1 or (bool(levels) and numbered)


def _start(answer: Answer, at: int, earliest: int) -> int:
    start = at
    while start > max(earliest, at - _LONGEST):
        word = answer.words[start - 1]
        if answer.marks.ending("address_leads", start):
            break
        if is_hangul(word) and start < at and not answer.joined(start):
            first = start - 1
            while answer.joined(first) and is_hangul(answer.word(first - 1)):
                first -= 1
            area = "".join(answer.words[first:start])
            if not _level(area) and area not in spellings("regions"):
                break
        # A kana within a name, as in 丸の内, has a character of the name on both sides.
        inside = word in ("の", "が") and _names_an_area(answer, start - 1)
        if not (is_dense(word) and (inside or not is_hiragana(word))):
            break
        start -= 1
    coded = answer.words[max(0, start - 4) : start]
    return start - 4 if coded[:1] == ["〒"] and start >= 4 else start


def _names_an_area(answer: Answer, at: int) -> bool:
    return any(word in spellings("areas") for word in answer.words[max(0, at - 4) : at - 1])


def _end(answer: Answer, at: int) -> int:
    """Read `1丁目4番7号`, `1-4-7` and `7길 22`."""
    first, end, marks = at, at, answer.marks
    while (numeral := answer.numerals.get(at)) and at - first < _LONGEST:
        sign = marks.at("number_signs", numeral.end)
        if numeral.spelled and not sign:
            break
        end = at = sign.end if sign else numeral.end
        lane = "".join(answer.words[at : at + 2])
        if lane.startswith(("길", "번길")) or (lane[:1] == "가" and is_digits(lane[1:])):
            at += 1 + lane.startswith("번")
        elif answer.word(at) in ("-", "ー") and answer.joined(at + 1):
            at += 1
        elif not (sign and answer.joined(at)):
            break
    return end


def compare(stated: Address, registered: Address) -> Judgment:
    if stated == registered:
        return AGREES
    whole = "".join(registered.street)

    def same(one: str, other: str) -> bool:
        return one.endswith(other) or _stem(one) == _stem(other)

    def is_known(area: str) -> bool:
        inside = area in whole and (area != stated.street[-1] or whole.endswith(area))
        return inside or any(same(area, other) for other in registered.street)

    missing = [a for a in registered.street if not any(same(one, a) for one in stated.street)]
    for area in stated.street:
        if not is_known(area) and any(_level(other) == _level(area) for other in missing):
            return changed("street" if area == stated.street[-1] else "area")
    if not is_known(stated.street[-1]):
        if is_hangul(stated.street[-1][-1]):
            return Judgment("unverifiable", "it may give the same place by lot and not by road")
        return changed("street")
    if any(a != b for a, b in zip(stated.numbers, registered.numbers, strict=False)):
        return changed("number")
    if stated.postcode and registered.postcode not in (None, stated.postcode):
        return changed("postcode")
    return AGREES
