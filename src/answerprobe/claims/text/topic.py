"""What was asked: the words that an answer may repeat without saying anything."""

from functools import cached_property, lru_cache
from itertools import pairwise

from answerprobe.claims.reading.answer import Answer
from answerprobe.claims.reading.language import Language
from answerprobe.claims.reading.tokens import akin, is_dense
from answerprobe.claims.text.terms import Term, Wording
from answerprobe.records.facts import Fact

_LONGEST_QUESTION = 400
_RESTATED = 0.6


@lru_cache(maxsize=1 << 12)
def read_phrase(phrase: str, language: Language) -> Answer:
    return Answer(phrase, language)


class Vocabulary:
    """The content of a few short texts. Without spaces, a word is a pair of characters."""

    def __init__(self, texts: list[Answer], leave_out: frozenset[int] = frozenset()) -> None:
        self._words: dict[str, set[str]] = {}
        self._pairs: set[tuple[str, str]] = set()
        for text in texts:
            words = text.words[:_LONGEST_QUESTION]
            words = ["" if at in leave_out else word for at, word in enumerate(words)]
            self._pairs.update(pair for pair in pairwise(words) if all(map(is_dense, pair)))
            for word in words:
                if word.isalnum() and not (is_dense(word) and len(words) > 1):
                    self._words.setdefault(word[:3], set()).add(word)
            leave_out = frozenset()

    def has(self, word: str) -> bool:
        known = self._words.get(word[:3], ())
        return word in known or (word.isalpha() and any(akin(word, other) for other in known))

    def holds(self, text: Answer, at: int) -> bool:
        word = text.word(at)
        pairs = self._pairs
        if pairs and ((text.word(at - 1), word) in pairs or (word, text.word(at + 1)) in pairs):
            return True
        return self.has(word)


class Topic:
    """A fact's subject, label and cues, with the question if the fact was asked for."""

    def __init__(self, answer: Wording, fact: Fact, *, asked: bool) -> None:
        self._text = text = answer.text
        self.asked = asked
        self.question = text.question
        self.subject = read_phrase(fact.subject, text.language)
        self.labels = [read_phrase(label, text.language) for label in (fact.label, *fact.cues)]
        self._known = Vocabulary([self.question, self.subject, *self.labels], self.options)

    @cached_property
    def options(self) -> frozenset[int]:
        """The tokens of the names that the question offers to choose from."""
        question, options = self.question, set()
        for mark in question.marks.all("or")[:4]:
            for at, step in ((mark.start - 1, -1), (mark.end, 1)):
                while question.capitalized(at) or question.word(at) == ",":
                    options.add(at)
                    at += step
        return frozenset(options)

    @cached_property
    def has_parts(self) -> bool:
        """Whether the question may ask for several things."""
        return len(self.question.positions.get("?", ())) > 1

    @cached_property
    def asks_about_past(self) -> bool:
        return any(text.marks.all("past") for text in (self.question, *self.labels))

    def asks_with(self, preposition: str) -> bool:
        """Whether `in X` or `from X` can be the answer: to `where`, or to `in which`."""
        question = self.question.words
        asks_place = any(text.marks.all("where") for text in (self.question, *self.labels))
        return asks_place or preposition in question[:1] + question[-2:]

    @cached_property
    def _names_subject(self) -> Vocabulary:
        return Vocabulary([self.subject])

    @cached_property
    def _names_fact(self) -> Vocabulary:
        return Vocabulary(self.labels)

    def is_known(self, at: int) -> bool:
        """Whether the answer's token repeats the question, the subject or the label."""
        return self._known.holds(self._text, at)

    def gives(self, term: Term) -> bool:
        """Whether a term of the value goes without saying, as the question or subject has it."""
        return self._known.has(term.key)

    def is_about(self, at: int, *, by_label: bool = False) -> bool:
        """Whether the token names what is asked, and not merely the subject."""
        text = self._text
        if not text.is_content(at) or not self.is_known(at):
            return False
        if self._names_fact.holds(text, at):
            return True
        return self.asked and not by_label and not self._names_subject.holds(text, at)

    def is_labelled(self, start: int, end: int) -> bool:
        """Whether the tokens hold every word of the fact's label, or of one of its cues."""
        words = self._text.words[start:end]
        for label in self.labels:
            needed = [word for at, word in enumerate(label.words) if label.is_content(at)]
            if needed and all(any(akin(one, word) for word in words) for one in needed):
                return True
        return False

    def is_restated(self, start: int, end: int) -> bool:
        """Whether the tokens hold most of the question's words, apart from the subject."""
        question, words = self.question, self._text.words[start:end]
        tokens = range(min(len(question), _LONGEST_QUESTION))
        asked = [
            question.words[at]
            for at in tokens
            if question.is_content(at) and not self._names_subject.holds(question, at)
        ]
        held = sum(any(akin(one, word) for word in words) for one in asked)
        return held >= max(1, _RESTATED * len(asked))

    def is_labelled_anywhere(self) -> bool:
        return self.is_labelled(0, len(self._text))

    def is_echo(self, start: int, end: int) -> bool:
        """Whether the tokens are part of a longer phrase of the question or the subject."""
        text = self._text
        phrase = text.words[start:end]
        for source in (self.question, self.subject):
            for at in source.occurrences(phrase)[:8]:
                if source is self.subject and len(phrase) == len(source):
                    continue
                before = _shared(text, start - 1, source, at - 1, -1)
                if before or _shared(text, end, source, at + len(phrase), 1):
                    return True
        return False


def _shared(text: Answer, at: int, source: Answer, other: int, step: int) -> bool:
    """Whether both texts go on alike up to their next word with content."""
    for _ in range(4):
        at += step * (text.word(at) == '"')
        other += step * (source.word(other) == '"')
        if not text.word(at) or text.word(at) != source.word(other):
            return False
        if text.is_content(at):
            return True
        at, other = at + step, other + step
    return False
