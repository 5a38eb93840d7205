"""Reading and comparing addresses in scripts with spaces."""

import re
from collections.abc import Iterator

from answerprobe.values.kinds.address.parts import AGREES, Address, changed, spellings
from answerprobe.values.kinds.address.words import (
    POSTCODE,
    StreetWord,
    is_dated,
    is_ordinal,
    is_own,
    leads,
    role,
    street_word,
    unit_end,
)
from answerprobe.values.kinds.base import Judgment
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.layout import Span
from answerprobe.values.text.tokens import is_digits, is_word, split

_LONGEST_ABBREVIATION = 4

NEARBY = Judgment("unverifiable", "it names a street or square that may lie nearby")


def read(answer: Answer, whole: Span, street: Span) -> Address:
    """Split an address into its parts."""
    for at in range(*street):
        if (word := street_word(answer, at)) and word.sort == "quarter":
            street = Span(at + 1, street.end)
    sorts = {at: word for at in range(*street) if (word := _sort_at(answer, at, street))}
    # In `Calle de la Alameda` and `Court Road` the other word for a street is the name.
    main = min((at for at, word in sorts.items() if leads(word)), default=max(sorts, default=None))
    sort = None if main is None else sorts[main]
    names = tuple(_names(answer, street, main, sort))
    numbers = re.findall(r"\d+", re.sub(r"(?<=\d)\.(?=\d{3})", "", answer.show(*street)))
    after, before = answer.show(street.end, whole.end), answer.show(whole.start, street.start)
    code = POSTCODE.search(after + " ") or POSTCODE.search(before)
    coded = split(code[0]) if code else []
    outside = (*range(whole.start, street.start), *range(street.end, whole.end))
    places = [
        answer.words[at] for at in outside if answer.capitalized(at) and unit_end(answer, at) == at
    ]
    described = not code and role(answer.word(street.end)) == "lead_ins"
    return Address(
        text=" ".join(answer.show(*whole).replace("\n", ", ").split()),
        street=names,
        sort=sort.sort if sort else None,
        numbers=tuple(number for number in numbers if number not in names),
        postcode="".join(filter(str.isalnum, coded)) or None,
        places=tuple(word for word in places if word not in coded and not role(word)),
        loose_places=described or not (sort and is_own(sort, answer.language.code)),
    )


def _sort_at(answer: Answer, at: int, street: Span) -> StreetWord | None:
    """`St` and `Dr` before a name are a saint and a doctor."""
    titled = answer.words[at] in spellings("name_words")
    if titled and any(
        len(word) > 2 and is_word(word) for word in answer.words[at + 1 : street.end]
    ):
        return None
    return street_word(answer, at)


def _names(
    answer: Answer, street: Span, main: int | None, sort: StreetWord | None
) -> Iterator[str]:
    for at in range(*street):
        word = answer.words[at]
        if main is not None and sort and main <= at < main + sort.size:
            word = sort.name
        if is_ordinal(answer, at) or (is_dated(answer, at) and at > street.start):
            yield word
        elif is_word(word) and not role(word) and not _is_ending(answer, at):
            yield spellings("name_words").get(word, word)


def _is_ending(answer: Answer, at: int) -> bool:
    """Whether letters belong to a number, as in `12a` and `n.º`, or are a possessive."""
    word, before = answer.words[at], answer.word(at - 1)
    if is_digits(before) and (
        answer.joined(at) or word in ("bis", "ter") or not answer.capitalized(at)
    ):
        return len(word) <= 3 and not street_word(answer, at)
    signed = word in ("n", "o") and any(map(is_digits, answer.words[at + 1 : at + 4]))
    return signed or (word == "s" and before == "'")


def _plain(word: str) -> str:
    return re.sub("(?<=[aou])e", "", word)


def _stands_for(one: str, other: str) -> bool:
    """Whether two words are the same, or one abbreviates the other: `S.`, `Sta.`, `Santa`."""
    short, full = sorted((_plain(one), _plain(other)), key=len)
    if short == full or short + "s" == full:
        return True
    compass = spellings("name_words")
    initials = [
        spelling for spelling, key in compass.items() if key in (one, other) and len(spelling) == 1
    ]
    if any(
        word[0] == initial and word not in compass for word in (one, other) for initial in initials
    ):
        return True
    letters = iter(full)
    brief = (
        len(short) <= _LONGEST_ABBREVIATION and len(short) + 1 < len(full) and short not in compass
    )
    return brief and short[0] == full[0] and all(letter in letters for letter in short)


def same_street(stated: Address, registered: Address) -> bool:
    """Words of the name may be added or left out, but not exchanged."""
    one, other = stated.street, registered.street
    if not one or not other:
        return False
    if _plain("".join(one)).rstrip("s") == _plain("".join(other)).rstrip("s"):
        return True
    added = [a for a in one if not any(_stands_for(a, b) for b in other)]
    dropped = [b for b in other if not any(_stands_for(a, b) for a in one)]
    shared = {*map(_plain, one)} & {*map(_plain, other)} - spellings("name_words").keys()
    return bool(shared) and not (added and dropped)


def compare(stated: Address, registered: Address) -> Judgment:
    if stated == registered:
        return AGREES
    if not registered.street:
        return Judgment("unverifiable", "the registered street has no name to compare")
    if not same_street(stated, registered):
        if set(stated.street) <= set(registered.places) or not (stated.numbers or stated.postcode):
            return NEARBY
        return changed("street")
    if stated.sort and registered.sort not in (None, stated.sort):
        return (
            changed("street")
            if stated.numbers
            else Judgment("unverifiable", "it names a like street")
        )
    if stated.numbers and registered.numbers and not _same_house(stated, registered):
        return changed("number")
    codes = sorted(filter(None, (stated.postcode, registered.postcode)), key=len)
    if len(codes) == 2 and not codes[1].startswith(codes[0]):
        return changed("postcode")
    towns, known = ({_plain(w) for w in one.places if len(w) > 2} for one in (stated, registered))
    if towns and known and not towns & known:
        if not stated.loose_places:
            return changed("town")
        if len(codes) < 2:
            return Judgment("unverifiable", "it names a place that the registered address does not")
    return AGREES


def _same_house(stated: Address, registered: Address) -> bool:
    return stated.numbers[0] in registered.numbers or registered.numbers[0] in stated.numbers
