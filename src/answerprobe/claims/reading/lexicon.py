"""Finding every phrase of a language's data file in one pass over the tokens.

A phrase may hold `(this|that)` choices, `word*` for any ending, `*word` for any beginning,
`#` for a number in digits and `...` for a few words of the same clause.
"""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple

from answerprobe.claims.reading.tokens import is_dense, is_digits, split

_CHOICE = re.compile(r"\(([^()]*)\)")
_GAP = "..."
_LONGEST_GAP = 8
_GAP_STOPS = frozenset(".!?;。\n")
_LONGEST_WORD = 48
_REMEMBERED_WORDS = 1 << 16
_IDIOM = "idioms"


class Mark(NamedTuple):
    """A phrase found at tokens `start:end`, with the value that its entry gives it."""

    start: int
    end: int
    value: Any


class _Node:
    __slots__ = ("affixed", "entries", "following")

    def __init__(self) -> None:
        self.following: dict[str, _Node] = {}
        self.entries: dict[str, Any] = {}
        self.affixed = False

    def step(self, word: str) -> list["_Node"]:
        keys = [word] if word != "#" else []
        if is_digits(word):
            keys.append("#")
        elif self.affixed and len(word) <= _LONGEST_WORD:
            keys += [word[:n] + "*" for n in range(2, len(word) + 1)]
            keys += ["*" + word[n:] for n in range(len(word) - 2)]
        return [self.following[key] for key in keys if key in self.following]


class Marks:
    """The phrases found in one text, by the list that they come from."""

    def __init__(self, found: dict[str, list[Mark]]) -> None:
        self._found = found
        self._starts = {tag: [mark.start for mark in marks] for tag, marks in found.items()}
        self._first = {(tag, m.start): m for tag, marks in found.items() for m in marks}
        self._last = {(tag, m.end): m for tag, marks in found.items() for m in marks}

    def all(self, tag: str) -> Sequence[Mark]:
        return self._found.get(tag, ())

    def at(self, tag: str, start: int) -> Mark | None:
        return self._first.get((tag, start))

    def ending(self, tag: str, end: int) -> Mark | None:
        return self._last.get((tag, end))

    def within(self, tag: str, start: int, end: int) -> Sequence[Mark]:
        """Return the marks that start in `start:end`."""
        starts = self._starts.get(tag)
        if not starts:
            return ()
        return self._found[tag][bisect_left(starts, start) : bisect_left(starts, end)]

    def past(self, tag: str, start: int) -> int:
        """Return the position after the phrase at `start`, or `start` if there is none."""
        mark = self._first.get((tag, start))
        return mark.end if mark else start


class Lexicon:
    """Phrases, each under the tag of its list."""

    def __init__(self) -> None:
        self._root = _Node()
        self._openings: dict[str, list[_Node]] = {}

    def add(self, tag: str, phrase: str, value: Any = None) -> None:
        """Add a phrase in the data files' notation."""
        for spelling in expand(phrase):
            self._insert(tag, _keys(spelling), value)

    def add_literal(self, tag: str, text: str, value: Any) -> None:
        self._insert(tag, split(text), value)

    def _insert(self, tag: str, keys: list[str], value: Any) -> None:
        node = self._root
        for key in keys:
            node.affixed |= "*" in key
            node = node.following.setdefault(key, _Node())
        if isinstance(value, frozenset):
            value |= node.entries.get(tag, value)
        node.entries[tag] = value

    def scan(self, words: Sequence[str], accidents: Container[int] = ()) -> Marks:
        """Find the phrases. One that lies inside a longer one of its list or an idiom is lost.

        At `accidents`, a phrase of two tokens would join the end of one word to the next word.
        """
        found: dict[str, list[Mark]] = {}
        idiom_end = 0
        if len(self._openings) > _REMEMBERED_WORDS:
            self._openings = {}
        openings = self._openings
        for start, word in enumerate(words):
            nodes = openings.get(word)
            if nodes is None:
                nodes = openings[word] = self._root.step(word)
            if not nodes:
                continue
            longest: dict[str, Mark] = {}
            for node in nodes:
                _follow(node, words, start, start + 1, longest)
            if start in accidents:
                longest = {tag: mark for tag, mark in longest.items() if mark.end != start + 2}
            if _IDIOM in longest:
                idiom_end = max(idiom_end, longest[_IDIOM].end)
            for tag, mark in longest.items():
                if mark.end > idiom_end:
                    marks = found.setdefault(tag, [])
                    if not marks or marks[-1].end < mark.end:
                        marks.append(mark)
        return Marks(found)


def _follow(node: _Node, words: Sequence[str], start: int, at: int, best: dict[str, Mark]) -> None:
    for tag, value in node.entries.items():
        if tag not in best or best[tag].end < at:
            best[tag] = Mark(start, at, value)
        elif best[tag].end == at and isinstance(value, frozenset):
            best[tag] = Mark(start, at, value | best[tag].value)
    if not node.following or at == len(words):
        return
    for following in node.step(words[at]):
        _follow(following, words, start, at + 1, best)
    if gap := node.following.get(_GAP):
        # A word of a script without spaces takes several tokens.
        reach = _LONGEST_GAP * (2 if is_dense(words[start]) else 1)
        for resume in range(at, min(at + reach + 1, len(words))):
            if words[resume] in _GAP_STOPS:
                break
            for following in gap.step(words[resume]):
                _follow(following, words, start, resume + 1, best)


def expand(phrase: str) -> Iterator[str]:
    """Spell out a phrase's choices."""
    choice = _CHOICE.search(phrase)
    if choice is None:
        yield phrase
        return
    for option in choice[1].split("|"):
        yield from expand(phrase[: choice.start()] + option + phrase[choice.end() :])


def _keys(spelling: str) -> list[str]:
    keys: list[str] = []
    for piece in spelling.split():
        tokens = [_GAP] if piece == _GAP else split(piece.strip("*"))
        if piece.startswith("*"):
            tokens[0] = "*" + tokens[0]
        elif piece.endswith("*"):
            tokens[-1] += "*"
        keys += tokens
    return keys
