"""Where an address begins and ends, in a script with spaces."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from answerprobe.values.kinds.address import spaced
from answerprobe.values.kinds.address.parts import Address
from answerprobe.values.kinds.address.words import (
    POSTCODE,
    binds,
    is_anchor,
    is_dated,
    is_house,
    is_name,
    is_ordinal,
    is_own,
    role,
    street_word,
    unit_end,
)
from answerprobe.values.kinds.base import Mention
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.layout import Span
from answerprobe.values.text.tokens import is_dense, is_digits, is_word

_LONGEST_NAME = 12
_LONGEST_TAIL = 30
_LONGEST_LINE = 60
_NUMBER_SIGNS = frozenset(("n", "o", ".", ":", "°", "#"))
_SEPARATORS = frozenset(",-/—")


def find(answer: Answer, registered: Sequence[Address]) -> Iterator[Mention[Address]]:
    """Start from a word for a street, a registered street's name or a postcode."""
    names = {word for address in registered for word in address.street}
    words = {*filter(is_anchor, answer.positions), *(names & answer.positions.keys())}
    done = 0
    for at in answer.places_of_any(words):
        street = _street_around(answer, at, done) if at >= done else None
        if street is None:
            continue
        whole = Span(street.start, _tail_end(answer, street.end))
        address = spaced.read(answer, whole, street)
        if answer.is_free(*whole) and _is_address(answer, address, registered):
            done, bare = whole.end, not (address.numbers or address.postcode)
            yield Mention(*whole, (address,), faint=bare, shared=bare)


def _is_address(answer: Answer, address: Address, registered: Sequence[Address]) -> bool:
    if not address.street:
        return False
    if address.numbers or (address.postcode and address.sort):
        known = any(spaced.same_street(address, one) for one in registered)
        return bool(address.sort or address.postcode) or known
    # A street's name alone is often part of the place's own name.
    restated = all(word in answer.question.positions for word in address.street)
    return address.sort is not None and not restated


def _street_around(answer: Answer, at: int, earliest: int) -> Span | None:
    """Return the tokens of the street with its number, given one word of it or its postcode."""
    if is_digits(answer.words[at]):
        coded = answer.word(at - 1) == "," and is_house(answer, at - 2) and is_name(answer, at + 1)
        at -= 3
        if not coded or at < earliest or answer.marks.at("months", at):
            return None
    word = street_word(answer, at)
    leads = word is not None and not word.name
    if not (answer.capitalized(at) or (leads and any(map(answer.capitalized, range(at, at + 6))))):
        return None
    following = at + (word.size if word else 1)
    end = (
        _past_stop(answer, following) if word and word.name else _name_end(answer, following, leads)
    )
    if answer.capitalized(at):
        start = _name_start(answer, at, earliest)
    elif word and leads and end > following:
        # `rue des Tanneurs` is a street, but `the way to Rome` and `via Zoom` are none.
        numbered = _house_before(answer, at, earliest) < at or _house_after(answer, end) > end
        usual = is_own(word, answer.language.code) and answer.setting("streets_lead")
        if not (numbered or usual):
            return None
        start = at
    else:
        return None
    first = _house_before(answer, start, earliest)
    return Span(first, end) if first < start else Span(start, _house_after(answer, end))


def _name_start(answer: Answer, start: int, earliest: int) -> int:
    for before in range(start - 1, max(earliest, start - _LONGEST_NAME) - 1, -1):
        opening = answer.starts_sentence(before) and not answer.is_content(before)
        # `Line` is said of telephones, but is part of the name in `4100 County Line Road`.
        inside = is_name(answer, before - 1) and not answer.starts_sentence(before - 1)
        label = answer.marks.at("about", before) and not (inside or is_house(answer, before - 1))
        if opening or label or role(answer.words[before]) == "lead_ins":
            break
        if is_name(answer, before):
            start = before
        elif not binds(answer, before):
            break
    return start


def _name_end(answer: Answer, at: int, linked: bool) -> int:
    """Return the end of the capitalized words from `at`. If `linked`, `de la` may join them."""
    end = at
    for probe in range(at, min(at + _LONGEST_NAME, len(answer))):
        word = answer.words[probe]
        numbering = word == "n" and answer.word(probe + 1) in _NUMBER_SIGNS and probe > at + 1
        if role(word) in ("fillers", "lead_ins") or numbering:
            break
        if POSTCODE.match(answer.text, answer.starts[probe]):
            break
        if is_name(answer, probe):
            end = probe + 1
        elif not (
            binds(answer, probe) or (linked and (role(word) == "links" or is_dated(answer, probe)))
        ):
            break
    return _past_stop(answer, end)


def _past_stop(answer: Answer, at: int) -> int:
    return at + (answer.word(at) == "." and binds(answer, at))


def _house_before(answer: Answer, start: int, earliest: int) -> int:
    at = start - 1 - (answer.word(start - 1) == "," and not answer.capitalized(start))
    word = answer.word(at)
    at -= word in ("bis", "ter") or (len(word) == 1 and is_word(word) and answer.joined(at))
    if at < earliest or not is_house(answer, at) or at in answer.layout.list_numbers:
        return start
    ranged = answer.word(at - 1) == "-" and answer.joined(at) and is_house(answer, at - 2)
    return at - 2 * (ranged and at - 2 >= earliest)


def _house_after(answer: Answer, end: int) -> int:
    """Return the end of a number that follows a street, as in `, n.º 15` or `12-14a`."""
    first = at = end + (answer.word(end) == ",")
    if answer.word(at) not in (".", ":"):
        while at < first + 4 and (
            answer.word(at) in _NUMBER_SIGNS or role(answer.word(at)) == "fillers"
        ):
            at += 1
    if not is_house(answer, at):
        return end
    if first > end and len(answer.words[at]) > 3 and answer.is_content(at + 1):
        return end  # a postcode and its town
    at += 1
    joined = answer.joined(at) and answer.joined(at + 1) and len(answer.word(at + 1)) <= 3
    if joined and (
        answer.words[at] in "-/" or (answer.words[at] == "." and is_digits(answer.words[at + 1]))
    ):
        at += 2
    letter = len(answer.word(at)) == 1 and answer.word(at).isascii() and is_word(answer.word(at))
    return at + (letter and (answer.joined(at) or answer.word(at + 1) == ","))


def _tail_end(answer: Answer, street_end: int) -> int:
    """Read on over the district, the town and the postcode."""
    end = at = street_end
    while at < min(street_end + _LONGEST_TAIL, len(answer)) and not _ends_tail(answer, at):
        word = answer.words[at]
        code = POSTCODE.match(answer.text, answer.starts[at])
        if code and (answer.word(at - 1) != "in" or answer.capitalized(at + 1)):
            end = at = answer.tokens_at(*code.span())[1]
            continue
        if (unit := unit_end(answer, at)) > at:
            end = at = unit
            continue
        named = answer.capitalized(at) and (answer.is_content(at) or len(word) == 2)
        if named or (is_digits(word) and role(answer.word(at - 1)) == "fillers"):
            end = at + 1
        elif "".join(answer.words[at : at + 3]) == "s/n":  # a house without a number
            at += 2
        elif not (word in _SEPARATORS or word == "\n" or binds(answer, at) or role(word)):
            break
        at += 1
    return end


def _ends_tail(answer: Answer, at: int) -> bool:
    word = answer.words[at]
    if answer.marks.at("months", at) and is_digits(answer.word(at + 1)):
        return True
    if word == "\n":
        line = answer.text[answer.ends[at] : answer.ends[at] + _LONGEST_LINE].partition("\n")[0]
        return not POSTCODE.search(line) or ":" in line or line.lstrip().startswith("-")
    if (
        not answer.is_free(at, at + 1)
        or is_dense(word)
        or answer.starts_sentence(at) > (answer.word(at - 1) == "\n")
    ):
        return True
    label = answer.word(at + 1) == ":" or any(answer.marks.at(t, at) for t in ("about", "days"))
    return label and role(word) != "fillers"


def registered_street(written: Answer) -> Span:
    """Return the part of a whole address that names the street, with its number."""
    commas = [-1, *written.positions.get(",", ()), len(written)]
    parts = [Span(a + 1, b) for a, b in pairwise(commas) if a + 1 < b]

    def merit(part: Span) -> tuple[bool, bool]:
        words = written.words[part.start : part.end]
        if not any(is_word(word) and not role(word) for word in words):
            return False, False
        sorts = {word.sort for at in range(*part) if (word := street_word(written, at))}
        coded = POSTCODE.search(written.show(*part)) and part.start > 0
        return bool(sorts - {"quarter"}), any(map(is_digits, words)) and not coded

    start, end = max(parts, key=merit)
    if start == 2 and is_digits(written.words[0]):
        return Span(0, end)
    if is_digits(written.words[start]) and not is_ordinal(written, start):
        code = POSTCODE.search(written.text, written.ends[start], written.ends[end - 1])
        return Span(start, written.tokens_at(*code.span())[0] if code else end)
    for at in range(start + 1, end):
        if is_house(written, at) and not is_dated(written, at):
            return Span(start, _house_after(written, at))
    return Span(start, _house_after(written, end))
