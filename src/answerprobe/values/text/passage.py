"""A text made ready for the rules."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate, chain
from typing import Any

from answerprobe.values.lazy import lazy
from answerprobe.values.text.language import Language
from answerprobe.values.text.markup import strip_markup
from answerprobe.values.text.tokens import TOKEN, akin, fold, is_dense, is_hiragana, is_word

_SPACE_AND_TOKENS = re.compile(f"({TOKEN.pattern})")
_WORD_END = re.compile("[가-힣](?<=[가-힣]{2})(?= [가-힣])")


class Passage:
    """A text's tokens and the known phrases among them. Positions count tokens."""

    def __init__(self, source: str, language: Language) -> None:
        self.source = source
        self.language = language
        self._plain = strip_markup(source, language.words.equals)
        self.text = self._plain.text
        pieces = _SPACE_AND_TOKENS.split(self.text)
        bounds = list(accumulate(map(len, pieces)))
        self.written: list[str] = pieces[1::2]
        self.words = list(map(fold, self.written))
        self._size = len(self.words)
        self.starts, self.ends = bounds[:-1:2], bounds[1::2]
        self.marks = language.words.lexicon.scan(self.words, self._last_syllables())
        self.searches: dict[object, Any] = {}
        """Where things were found, for those who would otherwise look for them again."""

    def _last_syllables(self) -> set[int]:
        """Return the syllables that end a longer Korean word and have another word after them."""
        return {bisect_left(self.starts, match.start()) for match in _WORD_END.finditer(self.text)}

    def __len__(self) -> int:
        return self._size

    def word(self, at: int) -> str:
        """Return the folded token, or nothing beyond either end."""
        return self.words[at] if 0 <= at < self._size else ""

    def joined(self, at: int) -> bool:
        """Whether the token touches the one before it."""
        return 0 < at < self._size and self.ends[at - 1] == self.starts[at]

    def is_hyphen(self, at: int) -> bool:
        """Whether the token is a dash that touches both its neighbours."""
        return self.word(at) == "-" and self.joined(at) and self.joined(at + 1)

    def capitalized(self, at: int) -> bool:
        return 0 <= at < self._size and self.written[at][0].isupper()

    def is_content(self, at: int) -> bool:
        """Whether the token is a word that carries meaning."""
        word = self.word(at)
        if not is_word(word) or word in self.language.words.common:
            return False
        return not is_hiragana(word) if is_dense(word) else len(word) > 1

    def is_stressed(self, at: int) -> bool:
        """Whether bold type, or a Japanese quotation, begins at the token."""
        first, _ = self.offsets(at, at + 1)
        return self.source[max(0, first - 2) : first].endswith(("**", "__", "「"))

    def show(self, start: int, end: int) -> str:
        """Return the tokens as written, without markup."""
        return self.text[self.starts[start] : self.ends[end - 1]] if start < end else ""

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        """Return where the tokens stand in the source, in code points."""
        return self._plain.starts[self.starts[start]], self._plain.ends[self.ends[end - 1] - 1]

    def tokens_at(self, first: int, last: int) -> tuple[int, int]:
        """Return the tokens that cover characters `first:last` of `text`."""
        return bisect_right(self.ends, first), bisect_left(self.starts, last)

    @lazy
    def positions(self) -> dict[str, list[int]]:
        """Where each folded token occurs."""
        positions: dict[str, list[int]] = {}
        for at, word in enumerate(self.words):
            positions.setdefault(word, []).append(at)
        return positions

    def places_of_any(self, tokens: Iterable[str]) -> list[int]:
        """Return where these very tokens occur, in order."""
        return sorted(chain.from_iterable(filter(None, map(self.positions.get, tokens))))

    def places_of(self, word: str) -> list[int]:
        """Return where a word occurs, with any short ending."""
        if len(word) < 3:
            return self.positions.get(word, [])
        forms = self._by_beginning.get(word[:3])
        if forms is None:
            return []
        return sorted(at for form in forms if akin(form, word) for at in self.positions[form])

    @lazy
    def _by_beginning(self) -> dict[str, list[str]]:
        forms: dict[str, list[str]] = {}
        for word in self.positions:
            forms.setdefault(word[:3], []).append(word)
        return forms

    def is_about(self, kind: str, start: int, end: int) -> bool:
        """Whether the tokens hold a word such as `price` for that kind of value."""
        return any(kind in mark.value for mark in self.marks.within("about", start, end))

    def asks(self, what: str) -> bool:
        """Whether a question has a phrase that asks for this, such as a `day`."""
        return bool(self.marks.all(f"asks_{what}"))

    def setting(self, name: str) -> Any:
        return self.language.words.settings.get(name)

    def occurrences(self, phrase: list[str]) -> list[int]:
        """Return where the folded tokens stand in a row."""
        firsts = self.positions.get(phrase[0], ()) if phrase else ()
        return [at for at in firsts if self.words[at : at + len(phrase)] == phrase]
