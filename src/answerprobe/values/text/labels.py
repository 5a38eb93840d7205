"""What a fact's label and cues say, and where an answer repeats them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from answerprobe.values.facts import Fact
from answerprobe.values.text.language import Language, load_language
from answerprobe.values.text.lexicon import Mark
from answerprobe.values.text.passage import Passage
from answerprobe.values.text.tokens import akin, is_dense, split

Topic = tuple[str, str]
"""A group and one of its members, such as `("who", "child")`."""


def members_of(group: str, *marks: Mark | None) -> set[str]:
    """Return the members of one group that these topic phrases name."""
    return {member for mark in marks if mark for name, member in mark.value if name == group}


class Places(NamedTuple):
    """Where a text repeats a label."""

    cues: Sequence[int]
    words: Sequence[int]
    tokens: frozenset[int]
    """All tokens of the cues and the words."""


_NOWHERE = Places((), (), frozenset())


@dataclass(frozen=True, eq=False)
class Label:
    topics: frozenset[Topic]
    cues: tuple[tuple[str, ...], ...]
    words: tuple[str, ...]
    """The label's words that no list knows."""
    negative: bool
    """It is worded as a denial, like `dogs prohibited`."""
    required: bool
    """It is about a duty, like `booking required`."""
    status: str | None
    """It is about whether the subject trades, like `still open`: `open`, `paused` or `closed`."""
    units: frozenset[str]

    def places_in(self, passage: Passage) -> Places:
        if not (self.cues or self.words):
            return _NOWHERE
        places: Places | None = passage.searches.get(self)
        if places is None:
            cued = sorted(self.cues_in(passage))
            words = sorted(at for word in self.words for at in passage.places_of(word))
            tokens = frozenset(words).union(*(range(*span) for span in cued))
            places = passage.searches[self] = Places([at for at, _ in cued], words, tokens)
        return places

    def cues_in(self, passage: Passage) -> Iterator[tuple[int, int]]:
        """Yield where each cue starts and ends. A cue may take an ending."""
        for cue in self.cues:
            for at in passage.places_of(cue[0]):
                following = passage.words[at : at + len(cue)]
                if len(following) == len(cue) and all(map(akin, following, cue)):
                    yield at, at + len(cue)

    def whole_in(self, passage: Passage) -> Iterator[int]:
        """Yield where the label's words all stand close together."""
        for at in passage.places_of(self.words[0]) if self.words else ():
            reach = 2 * len(self.words)
            near = passage.words[max(0, at - reach) : at + reach + 1]
            if all(any(akin(word, other) for other in near) for word in self.words):
                yield at


def read_label(fact: Fact, language: Language) -> Label:
    """Read the label and cues in the answer's language and in English, as labels often are."""
    return _read_label(fact.label, fact.cues, language)


@lru_cache(maxsize=1 << 12)
def _read_label(text: str, written_cues: tuple[str, ...], language: Language) -> Label:
    """Most subjects have facts with the same labels."""
    topics: set[Topic] = set()
    unknown: dict[str, bool] = {}
    negative = required = False
    status, units = None, set[str]()
    cues = [tuple(split(cue)) for cue in written_cues]
    for rules in (language, load_language("en")):
        label = Passage(text.replace("_", " "), rules)
        for passage in (label, *(Passage(cue, rules) for cue in written_cues)):
            for mark in passage.marks.all("topics"):
                topics |= mark.value
        tags = ("topics", "about", "allowed", "forbidden", "required", "plain_words")
        known = {at for tag in tags for m in label.marks.all(tag) for at in range(m.start, m.end)}
        for at, word in enumerate(label.words):
            unknown[word] = unknown.get(word, True) and label.is_content(at) and at not in known
        units.update(mark.value for mark in label.marks.all("units"))
        for mark in label.marks.all("status"):
            status = mark.value if mark.end - mark.start == len(label) else status
        required |= bool(label.marks.all("required"))
        negative |= bool(label.marks.all("forbidden") or label.marks.at("negation", 0))
    words = tuple(word for word, kept in unknown.items() if kept)
    if words and all(map(is_dense, words)):
        # One character is no word, so such a label counts only as a whole.
        cues, words = [*cues, words] if len(words) > 1 else cues, ()
    cued = tuple(filter(None, cues))
    return Label(frozenset(topics), cued, words, negative, required, status, frozenset(units))
