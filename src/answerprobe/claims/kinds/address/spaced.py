"""Addresses in scripts with spaces: a street's name, its number, and the places after them."""

import re
from collections.abc import Iterator, Sequence

from answerprobe.claims.kinds.address.parts import AGREES, Address, changed, spellings, street_word
from answerprobe.claims.kinds.base import Mention, Ruling
from answerprobe.claims.reading.answer import Answer
from answerprobe.claims.reading.language import listed_in
from answerprobe.claims.reading.tokens import is_dense, is_digits, is_word, split

_POSTCODE = re.compile(
    r"\b(?:[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|\d{4} ?[A-Z]{2}(?= )"
    r"|\d{2}\.\d{3}-\d{3}|\d{4,5}-\d{3}|\d{5}(?=-\d{4})|\d{4,6})\b"
)
_HOUSE = re.compile(r"\d{1,5}(?: ?[A-Za-z](?![\w']))?")
_LONGEST_NAME = 12
_LONGEST_TAIL = 30


def _role(word: str) -> str | None:
    """Return `fillers`, `links` or `lead_ins` for the small words of an address."""
    return spellings("addresses").get(word)


def _is_name(answer: Answer, at: int) -> bool:
    ordinal = is_digits(answer.word(at - 1)) and answer.joined(at) and _is_ordinal(answer, at - 1)
    return answer.capitalized(at) or ordinal or _is_ordinal(answer, at)


def _is_ordinal(answer: Answer, at: int) -> bool:
    ending = answer.word(at + 1) in ("st", "nd", "rd", "th") and answer.joined(at + 1)
    return is_digits(answer.word(at)) and ending


def _is_house(answer: Answer, at: int) -> bool:
    word = answer.word(at)
    if not is_digits(word) or len(word) > 5 or not answer.is_free(at, at + 1):
        return False
    timed = answer.word(at + 1) == ":" and answer.joined(at + 2)
    measured = answer.marks.at("units", at + 1) and len(answer.words[at + 1]) > 1
    return not (timed or measured or _is_ordinal(answer, at))


def _binds(answer: Answer, at: int) -> bool:
    """Whether the token is a sign within a name, as in `St. Olave's` or `Karl-Marx`."""
    word = answer.word(at)
    if word == ".":
        before = answer.word(at - 1)
        short = len(before) == 1 or before in spellings("streets") or _role(before) == "fillers"
        short = short or before in spellings("name_words") or before.endswith("str")
        if not short or (len(before) > 5 and not before.endswith("str")) or not answer.joined(at):
            return False
        return answer.word(at + 1) in (",", "\n") or not answer.starts_sentence(at + 1)
    if word in ("-", "'", "/"):
        return answer.joined(at) and (answer.joined(at + 1) or word == "/")
    return word == "s" and answer.word(at - 1) == "'"


def find(answer: Answer, registered: Sequence[Address]) -> Iterator[Mention[Address]]:
    names = {word for address in registered for word in address.street}
    anchors = [
        at
        for word, positions in answer.positions.items()
        if word in names or street_word(word) or (len(word) in (4, 5) and is_digits(word))
        for at in positions
    ]
    done = 0
    for at in sorted(anchors):
        span = _street_around(answer, at, done) if at >= done else None
        if span is None:
            continue
        start, end = span[0], _tail_end(answer, span[1])
        address = read(answer, start, end, span[1])
        known = any(_same_street(address, one) for one in registered)
        if answer.is_free(start, end) and _is_address(answer, address, start, known):
            done, bare = end, not address.numbers
            yield Mention(start, end, (address,), faint=bare, shared=bare)


def _is_address(answer: Answer, address: Address, start: int, known: bool) -> bool:
    if not address.street:
        return False
    if address.numbers:
        return bool(address.sort or address.postcode) or known
    # A street's name alone is often part of the place's own name.
    restated = all(word in answer.question.positions for word in address.street)
    return address.sort is not None and not restated and answer.word(start) != ""


def _street_around(answer: Answer, at: int, earliest: int) -> tuple[int, int] | None:
    """Return the tokens of the street with its number, given one word of it or its postcode."""
    if is_digits(answer.words[at]):
        if not (answer.word(at - 1) == "," and _is_house(answer, at - 2)):
            return None
        at -= 3
        if not (answer.capitalized(at) and at >= earliest):
            return None
    word = street_word(answer.words[at])
    leads = word is not None and not word[0]
    end = _name_end(answer, at + 1, leads) if word is None or leads else _past_stop(answer, at + 1)
    start = at
    if not answer.capitalized(at) and not (leads and _is_lowercase_street(answer, at, end)):
        return None
    while answer.capitalized(at) and start > max(earliest, at - _LONGEST_NAME):
        before = start - 1
        opening = answer.starts_sentence(before) and not answer.is_content(before)
        if _role(answer.words[before]) == "lead_ins" or opening:
            break
        if not (_is_name(answer, before) or _binds(answer, before)):
            break
        if is_digits(answer.word(before - 1)) and not _is_name(answer, before):
            break
        start = before
    while not answer.words[start].isalnum():
        start += 1
    first = _house_before(answer, start, earliest)
    return (first, end) if first < start else (start, _house_after(answer, end))


def _is_lowercase_street(answer: Answer, at: int, end: int) -> bool:
    """`rue des Tanneurs` is a street, but `the way to Rome` and `via Zoom` are none."""
    own = any(answer.words[at] in split(p) for _, p in listed_in(answer.language.code, "streets"))
    numbered = _house_before(answer, at, 0) < at or _house_after(answer, end) > end
    return end > at + 1 and (numbered or (own and bool(answer.setting("streets_lead"))))


def _name_end(answer: Answer, at: int, linked: bool) -> int:
    """Return the end of the capitalized words from `at`. If `linked`, `de la` may join them."""
    end = probe = at
    while probe < min(at + _LONGEST_NAME, len(answer)):
        word = answer.words[probe]
        if _role(word) in ("fillers", "lead_ins") or _POSTCODE.match(
            answer.text, answer.starts[probe]
        ):
            break
        dated = linked and is_digits(word) and answer.word(probe + 1) == "de"  # Rua 25 de Março
        if _is_name(answer, probe):
            end = probe + 1
            if street_word(word) and answer.word(end) == "." and not _binds(answer, end):
                break
        elif not (_binds(answer, probe) or dated or (linked and _role(word) == "links")) or (
            word == "." and not linked and not _is_house(answer, probe + 1)
        ):
            break
        probe += 1
    return _past_stop(answer, end)


def _past_stop(answer: Answer, at: int) -> int:
    return at + (answer.word(at) == "." and _binds(answer, at))


def _house_before(answer: Answer, start: int, earliest: int) -> int:
    at = start - 1 - (answer.word(start - 1) == "," and not answer.capitalized(start))
    suffix = answer.word(at) in ("bis", "ter") or (len(answer.word(at)) == 1 and answer.joined(at))
    at -= suffix and is_word(answer.word(at))
    if at < earliest or not _is_house(answer, at) or at in answer.layout.list_numbers:
        return start
    ranged = answer.word(at - 1) == "-" and answer.joined(at) and _is_house(answer, at - 2)
    return at - 2 * (ranged and at - 2 >= earliest)


def _house_after(answer: Answer, end: int) -> int:
    at = end + (answer.word(end) == ",")
    signed = at
    while at < signed + 4 and (_role(answer.word(at)) == "fillers" or answer.word(at) in ".:°#"):
        at += 1
    if at > signed and answer.word(signed) in ".:":
        return end
    if not _is_house(answer, at):
        return end
    long = len(answer.words[at]) > 3
    if answer.word(end) == "," and (
        answer.is_content(at + 1) if long else answer.marks.at("units", at + 1)
    ):
        return end
    at += 1
    if answer.word(at) in ("-", "/") and answer.joined(at) and len(answer.word(at + 1)) <= 3:
        at += 2 * answer.joined(at + 1)
    letter = len(answer.word(at)) == 1 and answer.word(at).isascii() and is_word(answer.word(at))
    return at + (letter and (answer.joined(at) or answer.word(at + 1) == ","))


def _tail_end(answer: Answer, street_end: int) -> int:
    """Read on over the district, the town and the postcode."""
    end = at = street_end
    while at < min(street_end + _LONGEST_TAIL, len(answer)) and answer.is_free(at, at + 1):
        word = answer.words[at]
        code = _POSTCODE.match(answer.text, answer.starts[at])
        label = answer.word(at + 1) == ":" or answer.marks.at("about", at) or is_dense(word)
        if label or answer.marks.at("days", at) or answer.marks.at("topics", at):
            if _role(word) != "fillers":
                break
        if code and (answer.word(at - 1) != "in" or answer.capitalized(at + 1)):
            end = at = answer.tokens_at(*code.span())[1]
            continue
        if word == "\n":
            line = answer.text[answer.ends[at] : answer.ends[at] + 60].partition("\n")[0]
            if not _POSTCODE.search(line) or ":" in line or line.lstrip().startswith("-"):
                break
        elif (answer.capitalized(at) and (answer.is_content(at) or len(word) == 2)) or (
            is_digits(word) and _role(answer.word(at - 1)) == "fillers"
        ):
            end = at + 1
        elif not (word in ",-/—" or _binds(answer, at) or _role(word)) or (
            word == "." and street_word(answer.word(at - 1))
        ):
            break
        at += 1
    return end


def read(answer: Answer, start: int, end: int, street_end: int | None = None) -> Address:
    """Split tokens into parts. Without `street_end` they are a whole, registered address."""
    first, last = (start, street_end) if street_end else _registered_street(answer)
    names: list[str] = []
    sort = None
    for at in range(first, last):
        word = answer.words[at]
        split_word = street_word(word)
        saint = word == "st" and answer.capitalized(at + 1 + (answer.word(at + 1) == "."))
        if (
            split_word
            and not (saint and not names)
            and not (is_digits(answer.word(at - 1)) and answer.joined(at))
        ):
            if split_word[1] == "quarter":
                names, first = [], at + 1
                continue
            sort, word = split_word[1], split_word[0]
        if (
            is_word(word)
            and not _role(word)
            and not (is_digits(answer.word(at - 1)) and answer.joined(at))
        ):
            names += [spellings("name_words").get(word, word)] * (
                word != "s" or not answer.joined(at)
            )
        elif _is_ordinal(answer, at) or (is_digits(word) and answer.word(at + 1) == "de"):
            names.append(word)
    numbers = [w for w in answer.words[first:last] if is_digits(w) and w not in names]
    outside = [at for at in range(start, end) if not first <= at < last]
    code = _POSTCODE.search(answer.show(last, end) + " ") or _POSTCODE.search(
        answer.show(start, first)
    )
    coded = split(code[0]) if code else []
    places = [answer.words[at] for at in outside if answer.capitalized(at)]
    places = [w for w in places if w not in coded and not _role(w) and not street_word(w)]
    own = {key for key, _ in listed_in(answer.language.code, "streets")}
    native = any(
        word.endswith("".join(split(phrase.lstrip("*"))))
        for word in answer.words[first:last]
        if street_word(word)
        for _, phrase in listed_in(answer.language.code, "streets")
    )
    described = any(_role(word) == "lead_ins" for word in answer.words[last : last + 2])
    return Address(
        text=" ".join(answer.show(start, end).replace("\n", ", ").split()),
        street=tuple(names),
        sort=sort,
        numbers=tuple(numbers),
        postcode="".join(filter(str.isalnum, coded)) or None,
        places=tuple(places),
        loose_places=(described and not code) or (sort in own and not native) or not own,
    )


def _registered_street(written: Answer) -> tuple[int, int]:
    """Return the part between commas that names the street, with a number that stands apart."""
    commas = [-1, *written.positions.get(",", ()), len(written)]
    parts = [(a + 1, b) for a, b in zip(commas, commas[1:], strict=False) if a + 1 < b]

    def merit(part: tuple[int, int]) -> tuple[bool, bool]:
        words = written.words[part[0] : part[1]]
        if not any(is_word(word) and not _role(word) for word in words):
            return False, False
        sorted_ = any((found := street_word(w)) and found[1] != "quarter" for w in words)
        numbered = any(map(is_digits, words)) and not _POSTCODE.search(
            written.show(part[0] + 1, part[1])
        )
        return sorted_, numbered

    start, end = max(parts, key=merit)
    if is_digits(written.word(start - 2)) and start == 2:
        return 0, end
    if is_digits(written.words[start]) and not _is_ordinal(written, start):
        code = _POSTCODE.search(written.text, written.ends[start], written.ends[end - 1])
        return start, written.tokens_at(*code.span())[0] if code else end
    for at in range(start + 1, end):
        if _is_house(written, at) and written.word(at + 1) != "de":
            return start, _house_after(written, at)
    return start, _house_after(written, end)


def _plain(word: str) -> str:
    return re.sub("(?<=[aou])e", "", word)


def _same_street(stated: Address, registered: Address) -> bool:
    one, other = ([_plain(word) for word in a.street] for a in (stated, registered))
    if not one or not other:
        return False
    if "".join(one).rstrip("s") == "".join(other).rstrip("s"):
        return True
    # An initial stands for its word. Words may be added or left out, but not exchanged.
    added = [w for w in one if not any(w == o or (len(w) == 1 and o[0] == w) for o in other)]
    dropped = [o for o in other if not any(w == o or (len(w) == 1 and o[0] == w) for w in one)]
    shared = [word for word in one if word in other and word not in spellings("name_words")]
    return not (added and dropped) and (bool(shared) or not (added or dropped))


def compare(stated: Address, registered: Address) -> Ruling:
    if not _same_street(stated, registered):
        if set(stated.street) <= set(registered.places) or not stated.numbers:
            return Ruling("unverifiable", "it names a street or square that may lie nearby")
        return changed("street")
    if stated.sort and registered.sort not in (None, stated.sort):
        return changed("street")
    if stated.numbers and registered.numbers and not _same_house(stated, registered):
        return changed("number")
    if (
        stated.postcode
        and registered.postcode
        and not (
            stated.postcode.startswith(registered.postcode)
            or registered.postcode.startswith(stated.postcode)
        )
    ):
        return changed("postcode")
    towns, known = ({_plain(w) for w in a.places if len(w) > 2} for a in (stated, registered))
    if towns and known and not towns & known:
        if not stated.loose_places:
            return changed("town")
        if not (stated.postcode and registered.postcode):
            return Ruling("unverifiable", "it names a place that the registered address does not")
    return AGREES


def _same_house(stated: Address, registered: Address) -> bool:
    return stated.numbers[0] in registered.numbers or registered.numbers[0] in stated.numbers
