"""Everything that the rules know about one answer before they look at its facts."""

from collections.abc import Iterator
from functools import lru_cache

from answerprobe.values.lazy import lazy
from answerprobe.values.text.language import Language
from answerprobe.values.text.layout import Layout
from answerprobe.values.text.numerals import Numeral, find_numerals
from answerprobe.values.text.passage import Passage

_SHORT = 1000
_LONGEST_TITLE = 14


class Answer(Passage):
    """A passage with its layout, its numerals and the question that it answers."""

    def __init__(self, source: str, language: Language, question: "Answer | None" = None) -> None:
        super().__init__(source, language)
        self._question = question
        self._taken = bytearray(self._size)

    @property
    def question(self) -> "Answer":
        return read_short("", self.language) if self._question is None else self._question

    @lazy
    def layout(self) -> Layout:
        return Layout(self)

    @lazy
    def numerals(self) -> dict[int, Numeral]:
        listed = self.layout.list_numbers
        return {at: found for at, found in find_numerals(self).items() if at not in listed}

    @lazy
    def request(self) -> frozenset[str]:
        """A question's words that ask, apart from remarks, quoted passages and definitions."""
        signs = self.positions.get('"', [])
        pairs = zip(signs[::2], signs[1::2], strict=False)
        quoted = {
            at
            for first, last in pairs
            if last - first > _LONGEST_TITLE
            for at in range(first, last)
        }
        own = [one for one in self.layout.sentences if one.end - 1 not in quoted]
        asking = [one for one in own if self.words[one.end - 1] == "?"] or own[:2]
        places = {at for one in asking for at in range(one.start, one.end)} - quoted
        if "(" in self.positions:
            places = {at for at in places if not self.is_bracketed(at, at + 1)}
        return frozenset(self.words[at] for at in places)

    def is_bracketed(self, start: int, end: int) -> bool:
        return self.word(self.layout.clause(start, end).start - 1) == "("

    def starts_sentence(self, at: int) -> bool:
        return at < len(self) and self.layout.sentence(at).start == at

    def starts_statement(self, at: int) -> bool:
        """Whether a capital here may be due to its place alone."""
        return self.starts_sentence(at) or self.word(at - 1) == ":"

    def fresh(self) -> "Answer":
        """Return a copy in which no token is taken."""
        other = object.__new__(Answer)
        vars(other).update(vars(self))
        other._taken = bytearray(len(self))
        return other

    def take(self, start: int, end: int) -> None:
        """Reserve tokens for one value, so that a phone number is not also read as a year."""
        self._taken[start:end] = b"\x01" * (end - start)

    def is_free(self, start: int, end: int) -> bool:
        return self._taken.find(1, start, end) < 0

    def free_numerals(self) -> Iterator[Numeral]:
        find = self._taken.find
        return (n for n in self.numerals.values() if find(1, n.start, n.end) < 0)


def is_short(text: str) -> bool:
    return len(text) < _SHORT


def read_short(text: str, language: Language) -> Answer:
    """Read a question or a label. A study meets the same ones again and again.

    The result is shared, so tokens may be taken only in a `fresh` copy.
    """
    return _read_once(text, language) if is_short(text) else Answer(text, language)


@lru_cache(maxsize=1 << 10)
def _read_once(text: str, language: Language) -> Answer:
    answer = Answer(text, language)
    # Worked out now, so that the copies share them.
    _ = answer.numerals, answer.positions, answer.request
    return answer
