"""Finding every phrase of a language's data file in one pass over the tokens.

A phrase may hold `(this|that)` choices, `word*` for any ending, `*word` for any beginning,
`#` for a number in digits and `...` for a few words of the same clause.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

from answerprobe.values.text.tokens import is_digits, split, tokens_per_word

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


_START = itemgetter(0)
_NOTHING: dict[str, Mark] = {}
_mark = partial(tuple.__new__, Mark)  # twice as fast as Mark(...), in the rules' hottest loop


class _Node:
    __slots__ = ("affixed", "entries", "following", "open_ended")

    def __init__(self) -> None:
        self.following: dict[str, _Node] = {}
        self.entries: dict[str, Any] = {}
        self.affixed = False
        self.open_ended = False
        """It may go on with a word that is not among the keys of `following`."""

    def step(self, word: str) -> list["_Node"]:
        keys = [word] if word != "#" else []
        if is_digits(word):
            keys.append("#")
        elif self.affixed and len(word) <= _LONGEST_WORD:
            keys += _affixes(word)
        return [self.following[key] for key in keys if key in self.following]


@lru_cache(maxsize=1 << 12)
def _affixes(word: str) -> list[str]:
    beginnings = [word[:n] + "*" for n in range(2, len(word) + 1)]
    return beginnings + ["*" + word[n:] for n in range(len(word) - 2)]


class _Opening(NamedTuple):
    """What a word means by itself, and how a longer phrase may go on from it."""

    plain: list[str]
    valued: list[tuple[str, Any]]
    nodes: list[_Node]
    next_words: set[str]
    open_ended: bool


class Marks:
    """The phrases found in one text, by the list that they come from."""

    def __init__(self, found: dict[str, list[Mark]], by_start: dict[int, dict[str, Mark]]) -> None:
        self._found = found
        self._by_start = by_start
        self._by_end: dict[str, dict[int, Mark]] = {}

    def all(self, tag: str) -> Sequence[Mark]:
        return self._found.get(tag, ())

    def all_of(self, tags: Iterable[str]) -> list[Mark]:
        """Return the marks of several lists, one list after the other."""
        return list(chain.from_iterable(filter(None, map(self._found.get, tags))))

    def at(self, tag: str, start: int) -> Mark | None:
        return self._by_start.get(start, _NOTHING).get(tag) if tag in self._found else None

    def ending(self, tag: str, end: int) -> Mark | None:
        if tag not in self._found:
            return None
        ends = self._by_end.get(tag)
        if ends is None:
            ends = self._by_end[tag] = {mark.end: mark for mark in self.all(tag)}
        return ends.get(end)

    def within(self, tag: str, start: int, end: int) -> Sequence[Mark]:
        """Return the marks that start in `start:end`."""
        marks = self._found.get(tag)
        if not marks or marks[-1].start < start or marks[0].start >= end:
            return ()
        return marks[bisect_left(marks, start, key=_START) : bisect_left(marks, end, key=_START)]

    def past(self, tag: str, start: int) -> int:
        """Return the position after the phrase at `start`, or `start` if there is none."""
        mark = self._by_start.get(start, _NOTHING).get(tag)
        return mark.end if mark else start

    def past_any(self, tags: Container[str], start: int) -> int:
        """Return the position after the longest phrase of these lists, or `start`."""
        end = start
        for tag, mark in self._by_start.get(start, _NOTHING).items():
            if tag in tags and mark.end > end:
                end = mark.end
        return end


class Lexicon:
    """Phrases, each under the tag of its list."""

    def __init__(self) -> None:
        self._root = _Node()
        self._openings: dict[str, _Opening | None] = {}

    def add(self, tag: str, phrase: str, value: Any = None) -> None:
        """Add a phrase in the data files' notation."""
        for spelling in expand(phrase):
            self._insert(tag, keys_of(spelling), value)

    def add_literal(self, tag: str, text: str, value: Any) -> None:
        self._insert(tag, split(text), value)

    def _insert(self, tag: str, keys: list[str], value: Any) -> None:
        node = self._root
        for key in keys:
            node.affixed |= "*" in key
            node.open_ended |= node.affixed or key in ("#", _GAP)
            node = node.following.setdefault(key, _Node())
        if isinstance(value, frozenset):
            value |= node.entries.get(tag, value)
        node.entries[tag] = value

    def most_steps(self) -> int:
        """Return a bound on the work that `scan` does for one word, whatever the text."""
        return _steps(self._root)

    def scan(self, words: Sequence[str], accidents: Container[int] = ()) -> Marks:
        """Find the phrases. One that lies inside a longer one of its list or an idiom is lost.

        At `accidents`, a phrase of two tokens would join the end of one word to the next word.
        """
        found: dict[str, list[Mark]] = defaultdict(list)
        by_start: dict[int, dict[str, Mark]] = {}
        idiom_end = reach = 0
        if len(self._openings) > _REMEMBERED_WORDS:
            self._openings = {}
        openings, last = self._openings, len(words) - 1
        for start, word in enumerate(words):
            if word not in openings:
                openings[word] = self._opening(word)
            opening = openings[word]
            if opening is None:
                continue
            end = start + 1
            plain = _mark((start, end, None))
            here = dict.fromkeys(opening.plain, plain)
            for tag, value in opening.valued:
                here[tag] = _mark((start, end, value))
            by_start[start] = here
            goes_on = start < last and (opening.open_ended or words[end] in opening.next_words)
            if not goes_on and reach < end and _IDIOM not in here:
                for tag in here:
                    found[tag].append(here[tag])
                continue
            for node in opening.nodes if goes_on else ():
                _go_on(node, words, start, end, here)
            accident = start + 2 if start in accidents else None
            if _IDIOM in here and here[_IDIOM].end != accident:
                idiom_end = max(idiom_end, here[_IDIOM].end)
            for tag, mark in tuple(here.items()):
                marks, end = found[tag], mark.end
                if end <= idiom_end or end == accident or (marks and marks[-1].end >= end):
                    del here[tag]
                else:
                    marks.append(mark)
                    reach = max(reach, end)
            reach = max(reach, idiom_end)
        return Marks(found, by_start)

    def _opening(self, word: str) -> _Opening | None:
        nodes = self._root.step(word)
        alone: dict[str, Mark] = {}
        for node in nodes:
            _follow(node, [word], 0, 1, alone)
        opening = _Opening(
            plain=[tag for tag, mark in alone.items() if mark.value is None],
            valued=[(tag, mark.value) for tag, mark in alone.items() if mark.value is not None],
            nodes=[node for node in nodes if node.following],
            next_words={key for node in nodes for key in node.following},
            open_ended=any(node.open_ended for node in nodes),
        )
        return opening if nodes else None


def _follow(node: _Node, words: Sequence[str], start: int, at: int, best: dict[str, Mark]) -> None:
    for tag, value in node.entries.items():
        known = best.get(tag)
        if known is None or known.end < at:
            best[tag] = _mark((start, at, value))
        elif known.end == at and isinstance(value, frozenset):
            best[tag] = _mark((start, at, value | known.value))
    if node.following and at < len(words):
        _go_on(node, words, start, at, best)


def _go_on(node: _Node, words: Sequence[str], start: int, at: int, best: dict[str, Mark]) -> None:
    if not node.open_ended:
        if following := node.following.get(words[at]):
            _follow(following, words, start, at + 1, best)
        return
    for following in node.step(words[at]):
        _follow(following, words, start, at + 1, best)
    if gap := node.following.get(_GAP):
        reach = _LONGEST_GAP * tokens_per_word(words[start])
        for resume in range(at, min(at + reach + 1, len(words))):
            if words[resume] in _GAP_STOPS:
                break
            for following in gap.step(words[resume]):
                _follow(following, words, start, resume + 1, best)


def _steps(node: _Node, reach: int = 0) -> int:
    """Return the most steps that any text can take from a node. A first word sets `reach`."""
    below = {
        key: _steps(each, reach or _LONGEST_GAP * tokens_per_word(key))
        for key, each in node.following.items()
        if key != _GAP
    }
    gap = node.following.get(_GAP)
    across = (reach + 1) * _steps(gap, reach) if gap else 0
    # A word fits one whole key, `#`, and all the keys that are its beginnings or its endings.
    whole = below.pop("#", 0) + max(below.values(), default=0)
    beginnings = [
        sum(below.get(key[:n] + "*", 0) for n in range(1, len(key)))
        for key in below
        if key.endswith("*")
    ]
    endings = [
        sum(below.get("*" + key[n:], 0) for n in range(1, len(key)))
        for key in below
        if key.startswith("*")
    ]
    affixed = max(beginnings, default=0) + max(endings, default=0)
    return 1 + len(node.entries) + whole + affixed + across


def phrases_in(listed: str) -> list[str]:
    return [phrase.strip() for phrase in re.split(r",|\n(?! )", listed) if phrase.strip()]


def expand(phrase: str) -> Iterator[str]:
    """Spell out a phrase's choices."""
    choice = _CHOICE.search(phrase)
    if choice is None:
        yield phrase
        return
    for option in choice[1].split("|"):
        yield from expand(phrase[: choice.start()] + option + phrase[choice.end() :])


def keys_of(spelling: str) -> list[str]:
    keys: list[str] = []
    for piece in spelling.split():
        tokens = [_GAP] if piece == _GAP else split(piece.strip("*"))
        if piece.startswith("*"):
            tokens[0] = "*" + tokens[0]
        elif piece.endswith("*"):
            tokens[-1] += "*"
        keys += tokens
    return keys
