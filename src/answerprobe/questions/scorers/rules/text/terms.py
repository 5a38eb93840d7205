"""The words and numbers of a text that carry meaning, and where a value's own stand in it."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice, pairwise
from typing import Literal, NamedTuple

from answerprobe.questions.scorers.rules.text.spelling import Likeness, likeness, sound
from answerprobe.values.kinds import email, url
from answerprobe.values.kinds.base import Verdict
from answerprobe.values.lazy import lazy
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.lexicon import Mark
from answerprobe.values.text.tokens import is_dense, is_digits, is_hangul, is_unspaced, is_word

_ROMAN = re.compile(r"(XL|L?X{0,3})(IX|IV|V?I{0,3})")
_ROMAN_DIGITS = {"I": 1, "V": 5, "X": 10, "L": 50}
_FILLERS = (
    "pleasantries", "hedges", "copulas", "particles", "negation", "instead", "but", "or", "and",
    "now", "yes", "choices", "only", "articles", "advice", "concludes", "final",
)  # fmt: skip
# Later mentions of a word are not weighed, which keeps time linear in a text that repeats itself.
MOST_HITS = 24
# One capital at the start of so few tokens tells nothing.
_TERSE = 3
_LONGEST_PREFIX = 2

Grade = Literal["same", "near", "other"]


class Term(NamedTuple):
    """A word, a number or a phrase with synonyms, at tokens `start:end` of its text."""

    start: int
    end: int
    key: str
    capital: bool = False
    light: bool = False
    """A title or a generic noun, which a name may drop: Dr, station."""
    sense: str | None = None
    """The key that it shares with its synonyms."""
    number: Decimal | None = None

    @property
    def initial(self) -> bool:
        return len(self.key) == 1 and self.number is None and not is_dense(self.key)


class Hit(NamedTuple):
    start: int
    end: int
    likeness: Likeness


class Finding(NamedTuple):
    """Tokens that give the value, come near it, or give something else that looks like it."""

    start: int
    end: int
    grade: Grade
    reason: str


class Decision(NamedTuple):
    """The verdict on a fact, and the tokens that it rests on."""

    start: int
    end: int
    verdict: Verdict
    reason: str


class Wording:
    """A text, indexed for the search of terms."""

    def __init__(self, text: Answer) -> None:
        self.text = text
        self._hits: dict[tuple[object, ...], list[Hit]] = {}

    @lazy
    def caseless(self) -> bool:
        """Whether capitals say nothing here, because all letters or none are capitals."""
        text = self.text.text
        return text[len(self.text) <= _TERSE :].islower() or text.isupper()

    @lazy
    def light(self) -> set[int]:
        marks = (*self.text.marks.all("titles"), *self.text.marks.all("sorts"))
        return {at for mark in marks for at in range(mark.start, mark.end)}

    @lazy
    def fillers(self) -> set[int]:
        """The tokens of phrases that join, hedge or deny, and so are no part of a value."""
        text, tokens = self.text, set[int]()
        for mark in (mark for tag in _FILLERS for mark in text.marks.all(tag)):
            # A Korean syllable is a particle only at the end of its word.
            goes_on = text.joined(mark.end) and is_hangul(text.word(mark.end))
            if not (goes_on and mark.end == mark.start + 1):
                tokens.update(range(mark.start, mark.end))
        return tokens

    @lazy
    def in_links(self) -> set[int]:
        """The tokens of web and email addresses. A bare domain in prose still names its site."""
        text = self.text.fresh()
        pages = (m for m in url.find(text, ()) if m.faint or "/" in text.words[m.start : m.end])
        spans = [(m.start, m.end) for m in pages] + [(m.start, m.end) for m in email.find(text, ())]
        return {at for span in spans for at in range(*span)}

    @lazy
    def senses(self) -> dict[int, Mark]:
        marks = self.text.marks.all("synonyms")
        return {
            m.start: m for m in marks if m.end > m.start + 1 or len(self.text.words[m.start]) > 1
        }

    @lazy
    def numbers(self) -> dict[int, Mark]:
        """Numerals, ordinals and Roman numerals by their first token."""
        text = self.text
        found: dict[int, Mark] = {}
        for at, numeral in text.numerals.items():
            end, value = numeral.end, numeral.grouped or numeral.readings[0]
            if numeral.spelled and (ordinal := text.marks.at("ordinals", end + 1)):
                if text.word(end) == "-" and ordinal.value < 10:
                    end, value = ordinal.end, value + ordinal.value
            elif text.joined(end):
                end = text.marks.past("ordinal_endings", end)
            year = found.get(at - 2) if text.word(at - 1) in ("-", "/") else None
            if year and len(text.words[at - 2]) == 4 and year.value % 100 < value < 100:
                value += year.value // 100 * 100  # 1979-80
            found[at] = Mark(at, end, value)
        for mark in text.marks.all("ordinals"):
            if mark.start - 2 not in found or found[mark.start - 2].end != mark.end:
                found.setdefault(mark.start, mark._replace(value=Decimal(mark.value)))
        for word, places in text.positions.items():
            if not word.strip("ivxl") and _ROMAN.fullmatch(word.upper()):
                romans = (at for at in places if self._is_roman(at))
                found.update((at, Mark(at, at + 1, _roman_value(word))) for at in romans)
        return found

    def _is_roman(self, at: int) -> bool:
        text = self.text
        if len(text.words[at]) > 1:
            return text.written[at].isupper() or (self.caseless and text.is_content(at - 1))
        if not (text.capitalized(at) and text.capitalized(at - 1) and text.is_content(at - 1)):
            return False
        middle_initial = text.word(at + 1) == "." and text.capitalized(at + 2)
        return text.words[at] == "i" or not (middle_initial and text.is_content(at + 2))

    def is_footnote(self, at: int) -> bool:
        """Whether the token is a citation number that has lost its brackets: `Austen1`."""
        text = self.text
        before = text.word(at - 1)
        glued = text.joined(at) and ((len(before) > 2 and is_word(before)) or before in (")", '"'))
        return glued and is_digits(text.words[at]) and len(text.words[at]) <= 3

    def terms(self, start: int, end: int, *, common: bool = False) -> list[Term]:
        """Return the terms in `start:end`, with the words that carry no content if `common`."""
        text, terms, at = self.text, [], start
        while at < end:
            mark = self.senses.get(at) or self.numbers.get(at)
            term = Term(at, at + 1, text.words[at], text.capitalized(at), at in self.light)
            if mark:
                term = term._replace(end=mark.end, key="".join(text.words[at : mark.end]))
                meaning = "sense" if at in self.senses else "number"
                terms.append(term._replace(**{meaning: mark.value}))
            elif text.is_content(at) or self.is_initial(at) or (common and term.key.isalnum()):
                terms.append(term)
            at = term.end
        return terms

    def is_initial(self, at: int) -> bool:
        text = self.text
        word = text.word(at)
        if len(word) != 1 or not word.isalpha() or is_dense(word) or text.word(at - 1) == "'":
            return False
        if text.word(at + 1) == "." and (text.capitalized(at) or self.caseless):
            return True
        unusual = word not in text.language.words.common or text.is_content(at - 1)
        return text.capitalized(at) and unusual and text.word(at + 1) != "'"

    def hits(self, term: Term) -> list[Hit]:
        """Return where a term of another text stands in this one, in any of its forms."""
        key = (term.key, term.capital, term.sense, term.number)
        if key not in self._hits:
            self._hits[key] = sorted(set(self._search(term)))[:MOST_HITS]
        return self._hits[key]

    def _search(self, term: Term) -> list[Hit]:
        text = self.text
        meaning = term.sense if term.number is None else term.number
        hits = [Hit(m.start, m.end, Likeness.SAME) for m in self._meanings.get(meaning, ())]
        if is_digits(term.key):
            return hits
        if not text.language.covered and not term.key.isascii() and term.key == term.key.upper():
            hits += self._in_longer_words(term.key)
        for word in self._by_sound.get(sound(term.key)[:1], ()):
            like = self.compare(term, word)
            if like:
                hits += (Hit(at, at + 1, like) for at in text.positions[word][:MOST_HITS])
            elif len(term.key) > 3 and term.key.startswith(word):
                hits += filter(None, (self._in_pieces(term, at) for at in text.positions[word]))
        if term.capital and term.number is None and not self.caseless:
            # Without their capitals, `US` and `The Who` are everyday words.
            return [h for h in hits if text.capitalized(h.start) or self._is_rare(h.start)]
        return hits

    def _in_longer_words(self, key: str) -> Iterator[Hit]:
        """Thai has no spaces, and Hebrew and Arabic join `in` and `the` to the next word."""
        spare = len(self.text.text) if is_unspaced(key) else _LONGEST_PREFIX
        for word, places in self.text.positions.items():
            if len(key) > 2 and key in word and len(word) - len(key) <= spare:
                yield from (Hit(at, at + 1, Likeness.FORM) for at in places[:MOST_HITS])

    def _is_rare(self, at: int) -> bool:
        """Whether the word is no everyday one, or is quoted as a word."""
        text = self.text
        quoted = text.word(at - 1) == '"' and not text.word(at + 1).isalnum()
        return quoted or (len(text.words[at]) > 2 and text.is_content(at))

    def compare(self, term: Term, word: str) -> Likeness:
        """Compare a term of another text with a word of this one."""
        if word == term.key:
            return Likeness.SAME
        language = self.text.language
        if term.number is not None or word in language.words.common:
            return Likeness.NONE
        return likeness(term.key, word, language, name=term.capital)

    def _in_pieces(self, term: Term, at: int) -> Hit | None:
        """Find `steamship` in `steam ship`, and `BBC` in `B.B.C.`."""
        rest = term.key
        for end in range(at, min(at + 12, len(self.text))):
            word = self.text.words[end]
            if word in (rest, rest + "s") or word + "s" == rest:
                return Hit(at, end + 1, Likeness.FORM)
            if word not in ("-", ".", "'"):
                if not rest.startswith(word):
                    break
                rest = rest[len(word) :]
        return None

    @lazy
    def _by_sound(self) -> dict[str, list[str]]:
        words: dict[str, list[str]] = {}
        for word in self.text.positions:
            words.setdefault(sound(word)[:1], []).append(word)
        return words

    @lazy
    def _meanings(self) -> dict[object, list[Mark]]:
        marks: dict[object, list[Mark]] = {}
        for mark in (*self.senses.values(), *self.numbers.values()):
            marks.setdefault(mark.value, []).append(mark)
        return marks

    def hits_of(self, terms: tuple[Term, ...]) -> list[list[Hit]]:
        """Return each term's hits. Two terms that are run together here share a hit."""
        hits = [self.hits(term) for term in terms]
        for n, (one, other) in enumerate(pairwise(terms)):
            places = islice(self.text.positions.get(one.key + other.key, ()), MOST_HITS)
            if one.number is None and (joint := [Hit(at, at + 1, Likeness.FORM) for at in places]):
                hits[n], hits[n + 1] = hits[n] + joint, hits[n + 1] + joint
        return hits


def _roman_value(word: str) -> Decimal:
    digits = [_ROMAN_DIGITS[letter] for letter in word.upper()]
    return Decimal(sum(-a if a < b else a for a, b in pairwise([*digits, 0])))
