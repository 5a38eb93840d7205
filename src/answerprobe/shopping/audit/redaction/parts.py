"""Find the parts and abbreviations of a name or an address, such as `Dana` or `418 Elm Ave`."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import NamedTuple

from answerprobe.shopping.audit.redaction.secrets import Span, plain_form

_WORD = re.compile(r"\d+|[^\W\d_]+")
_WITHIN_A_NAME = re.compile(r"[.,'’#]?[\s>-]*#?")
_UNSPACED = "\u0e00"
"""From Thai on come the scripts that put no space between words."""
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})
_COMMON_WORDS = re.compile(
    r"st(reet)?|av(e|enue|enida)?|r(oa)?d|lane|ln|dr(ive)?|court|ct|place|pl|boulevard|blvd|way"
    r"|close|terrace|square|circle|highway|hwy|parkway|apartment|apt|suite|unit|flat|floor|box|po"
    r"|str(asse)?|weg|platz|rue|calle|via|rua|ul(ica)?|north|south|east|west|new|old|city|store"
    r"|shop|market|card|ending|account|order|test(er)?|the|and|of|in|on|at|to|no|for|you|mrs?|ms"
    r"|jr|van|von|de[lnrs]?|d[aiou]|l[ae]|el"
)
"""Alone, these identify nobody. They are hidden only next to the rest of a listed string."""
_SHORTEST_NUMBER = 4
_FLAT = r"(?:#|\b(?:apt|apartment|suite|ste|unit|flat)\b)[ .#]{0,3}"
_FLAT_NUMBER = re.compile(rf"{_FLAT}([a-z]?\d+[a-z]?)\b")


class _Word(NamedTuple):
    text: str
    start: int
    end: int
    is_lower: bool
    is_cut: bool
    """A full stop or an ellipsis follows it."""
    is_joined: bool
    """It follows the word before as the words of one name do."""


def words_in(text: str) -> list[str]:
    return _WORD.findall(plain_form(text))


class Parts:
    """`ordinary` words, such as a colour that is also a surname, count only with a capital."""

    def __init__(self, strings: Iterable[str], ordinary: Set[str], public: Set[str]) -> None:
        self._ordinary, strings = ordinary, list(strings)
        flats = {each for string in strings for each in _FLAT_NUMBER.findall(plain_form(string))}
        self._flats = [_flat(each) for each in sorted(flats) if not public >= {*words_in(each)}]
        phrases = (phrase for string in strings for phrase in _phrases(string, ordinary))
        self._phrases = [
            (words, [word for word in words if _is_telling(word) and word not in public])
            for words in dict.fromkeys(phrases)
        ]

    def spans(self, plain: str, lower: Sequence[bool]) -> Iterator[Span]:
        """Search text in its plain form. `lower` says which of its letters were in lower case."""
        words = list(_words(plain, lower)) if self._phrases else []
        yield from (found.span(1) for flat in self._flats for found in flat.finditer(plain))
        for phrase, telling in self._phrases:
            for at, word in enumerate(words):
                is_telling = any(self._stands_for(word, each) for each in telling)
                if is_telling or word.text in phrase:
                    first, last = _extent(words, at, phrase)
                    if is_telling or _is_whole(words[first : last + 1], phrase):
                        yield words[first].start, words[last].end
            yield from _unspaced(plain, telling)
            yield from _initials(plain, lower, phrase)

    def _stands_for(self, word: _Word, part: str) -> bool:
        text = word.text
        if text[0] != part[0] or part.isdigit():
            return text == part
        if word.is_lower and (text in self._ordinary or len(part) < 3):
            return False
        if text.startswith(part):  # with an ending, or written out
            return text in (part, f"{part}s", f"{part}es") or len(part) > 5
        if word.is_lower or text in self._ordinary:
            return False
        if len(part) > 4 and text.startswith(part[:-1]):  # in another grammatical case
            return len(text) <= len(part) + 2
        if not _shortens(text, part):
            return False
        if part.startswith(text):
            return len(text) >= (3 if word.is_cut else 5)
        return len(text) > 3 and (word.is_cut or not re.search("[aeiou]", text[1:]))


def _phrases(string: str, ordinary: Set[str]) -> Iterator[tuple[str, ...]]:
    """Yield the words of each line of an address, or of the name in an e-mail address."""
    if mail := re.fullmatch(r"([^\s@+]+)(\+\S*)?@\S+", string):
        yield from ((word,) for word in words_in(mail[1]) if word not in ordinary and word[2:])
        return
    for spelling in (string, string.lower().translate(_UMLAUTS)):
        yield from filter(None, (tuple(words_in(line)) for line in re.split(r"[,;\n]", spelling)))


def _flat(number: str) -> re.Pattern[str]:
    """`4B` tells by itself, and `4` only after a word such as `Unit`."""
    return re.compile(rf"{_FLAT * number.isdigit()}\b({number})\b")


def _is_telling(word: str) -> bool:
    if word.isdigit():
        return len(word) >= _SHORTEST_NUMBER
    return len(word) > 1 and not _COMMON_WORDS.fullmatch(word) and word not in ("th", "nd")


def _words(plain: str, lower: Sequence[bool]) -> Iterator[_Word]:
    before = 0
    for found in _WORD.finditer(plain):
        start, end = found.span()
        is_joined = bool(_WITHIN_A_NAME.fullmatch(plain, before, start))
        yield _Word(found[0], start, end, lower[start], plain[end : end + 1] == ".", is_joined)
        before = end


def _shortens(short: str, long: str) -> bool:
    """`Rd` and `Blvd` keep the first letter of their words, and some others in order."""
    letters = iter(long)
    return short[0] == long[0] and short.isalpha() and all(each in letters for each in short)


def _is_form_of(word: _Word, part: str) -> bool:
    if word.is_lower and not _COMMON_WORDS.fullmatch(word.text):
        return word.text == part
    return word.text == part or _shortens(word.text, part) or _shortens(part, word.text)


def _extent(words: Sequence[_Word], at: int, phrase: Sequence[str]) -> tuple[int, int]:
    """Return the first and last of the neighbours that belong to the phrase, in any order."""
    ends = []
    for step in (-1, 1):
        end, left = at, [part for part in phrase if part != words[at].text]
        while 0 <= end + step < len(words) and words[max(end, end + step)].is_joined:
            if not (part := next((p for p in left if _is_form_of(words[end + step], p)), None)):
                break
            left.remove(part)
            end += step
        ends.append(end)
    return ends[0], ends[1]


def _is_whole(words: Sequence[_Word], phrase: Sequence[str]) -> bool:
    """`12 N St` has no telling word, and is all of `12 North Street`."""
    return len(words) >= max(2, min(len(phrase), 3))


def _unspaced(plain: str, parts: Iterable[str]) -> Iterator[Span]:
    for part in (part for part in parts if part >= _UNSPACED):
        # A full name of a few characters is the family name and then the given name.
        pieces = (part, part[:2], part[-2:]) if len(part) <= 5 else (part,)
        yield from (found.span() for found in re.finditer("|".join(pieces), plain))


def _initials(plain: str, lower: Sequence[bool], phrase: Sequence[str]) -> Iterator[Span]:
    if len(phrase) > 1 and all(word.isalpha() and word < _UNSPACED for word in phrase):
        dotted = r"\. ?".join(word[0] for word in phrase)
        found = re.finditer(rf"(?<![\w.]){dotted}\b", plain)
        yield from (each.span() for each in found if not lower[each.start()])
