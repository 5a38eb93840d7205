"""What was asked: the words that an answer may repeat without saying anything."""

from bisect import bisect_left
from functools import lru_cache
from itertools import pairwise

from answerprobe.questions.scorers.rules.text.terms import Term, Wording
from answerprobe.values.facts import Fact
from answerprobe.values.lazy import lazy
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.language import Language
from answerprobe.values.text.layout import Sentence, Span
from answerprobe.values.text.replies import opening_reply
from answerprobe.values.text.tokens import akin, is_dense, is_hiragana

_LONGEST_QUESTION = 400
_STEM = 6
_MOST = 0.6


@lru_cache(maxsize=1 << 12)
def read_phrase(phrase: str, language: Language) -> Answer:
    return Answer(phrase, language)


class Vocabulary:
    """The content of a few short texts. Without spaces, a word is a pair of characters."""

    def __init__(self, texts: list[Answer], leave_out: frozenset[int] = frozenset()) -> None:
        self._words: dict[str, set[str]] = {}
        self._stems: set[str] = set()
        self._pairs: set[tuple[str, str]] = set()
        for text in texts:
            words = text.words[:_LONGEST_QUESTION]
            words = ["" if at in leave_out else word for at, word in enumerate(words)]
            self._pairs.update(pair for pair in pairwise(words) if all(map(is_dense, pair)))
            for word in words:
                if word.isalnum() and not (is_dense(word) and len(words) > 1):
                    self._words.setdefault(word[:3], set()).add(word)
            self._stems.update(word[:_STEM] for word in words if len(word) > _STEM)
            leave_out = frozenset()

    def has(self, word: str) -> bool:
        known = self._words.get(word[:3], ())
        return word in known or (word.isalpha() and any(akin(word, other) for other in known))

    def holds(self, text: Answer, at: int) -> bool:
        word = text.word(at)
        pairs = self._pairs
        if pairs and ((text.word(at - 1), word) in pairs or (word, text.word(at + 1)) in pairs):
            return True
        # Verbs change their endings more than `akin` allows: tasarladı, tasarlanmıştır.
        inflected = word[:_STEM] in self._stems and not text.capitalized(at)
        return inflected or self.has(word)


class Topic:
    """A fact's subject, label and cues, with the question if the fact was asked for."""

    def __init__(self, answer: Wording, fact: Fact, *, asked: bool) -> None:
        self._text = text = answer.text
        self.fact, self.asked = fact, asked
        self.question = text.question
        self.subject = read_phrase(fact.subject, text.language)
        self.labels = [read_phrase(label, text.language) for label in (fact.label, *fact.cues)]
        self._known = Vocabulary([self.question, self.subject, *self.labels], self.options)

    @lazy
    def options(self) -> frozenset[int]:
        """The tokens of what the question offers to choose from."""
        question, options = self.question, set()
        for mark in question.marks.all("or")[:4]:
            for at, step in ((mark.start - 1, -1), (mark.end, 1)):
                # Words without a capital are options only if they end the question.
                if question.is_content(at) and mark.end + 2 >= len(question):
                    options.add(at)
                while question.capitalized(at) or question.word(at) == ",":
                    options.add(at)
                    at += step
        return frozenset(options)

    @lazy
    def asks_about_past(self) -> bool:
        return any(text.marks.all("past") for text in (self.question, *self.labels))

    @lazy
    def asks_order(self) -> bool:
        return self.labels[0].asks("order") or (self.asked and self.question.asks("order"))

    @lazy
    def requests(self) -> tuple[Answer, ...]:
        """The texts that say in what form the value is wanted."""
        return (self.question, self.labels[0]) if self.asked else (self.labels[0],)

    @lazy
    def asks_version(self) -> bool:
        return any(text.asks("version") for text in self.requests)

    @lazy
    def asks_for_place(self) -> bool:
        wheres = (mark.start for mark in self.question.marks.all("where"))
        if any(not self._names_subject.holds(self.question, at) for at in wheres):
            return True
        return any(label.marks.all("where") for label in self.labels)

    @lazy
    def is_labelled_sort(self) -> bool:
        """Whether the label says that the value is a station or the like."""
        return bool(self.labels[0].marks.ending("sorts", len(self.labels[0])))

    @lazy
    def may_ask_for_person(self) -> bool:
        """It cannot if the label has no title and is what was asked for: `dress code`."""
        label, asked = self.labels[0], self.question
        if any(text.marks.all("titles") for text in (*self.labels, asked)):
            return True
        return not (self.is_labelled_sort or asked.occurrences(label.words))

    def asks_with(self, preposition: str) -> bool:
        """Whether `in X` or `from X` can be the answer: to `where`, or to `in which`."""
        words = self.question.words
        return self.asks_for_place or preposition in words[:1] + words[-2:]

    def is_plural(self, at: int) -> bool:
        """Whether the token has several of what the label has one of: `stations` for `station`."""
        return self._text.word(at)[:-1] == self.labels[0].word(len(self.labels[0]) - 1)

    @lazy
    def _names_subject(self) -> Vocabulary:
        return Vocabulary([self.subject])

    @lazy
    def _names_fact(self) -> Vocabulary:
        return Vocabulary(self.labels)

    def is_known(self, at: int) -> bool:
        """Whether the answer's token repeats the question, the subject or the label."""
        return self._known.holds(self._text, at)

    def gives(self, term: Term) -> bool:
        """Whether a term of the value goes without saying, as the question or subject has it."""
        return self._known.has(term.key)

    def is_about(self, at: int) -> bool:
        """Whether the token names what is asked, and not merely the subject."""
        text = self._text
        if not text.is_content(at) or not self.is_known(at):
            return False
        if self._names_fact.holds(text, at):
            return True
        word = text.words[at]
        aside = word in self.question.positions and word not in self.question.request
        return self.asked and not (aside or self._names_subject.holds(text, at))

    @lazy
    def _label_places(self) -> list[list[list[int]]]:
        """For the label and each cue that the answer has in full, where each word of it stands."""
        labels = []
        for label in self.labels:
            needed = (word for at, word in enumerate(label.words) if label.is_content(at))
            places = [self._text.places_of(word) for word in needed]
            if places and all(places):
                labels.append(places)
        return labels

    def is_labelled(self, sentence: Sentence) -> bool:
        """Whether the sentence, or the heading of its list, has the label or a cue in full."""
        spans = (Span(sentence.start, sentence.end), *sentence.headings[: 2 * sentence.listed])
        return any(
            all(bisect_left(word, start) < bisect_left(word, end) for word in label)
            for label in self._label_places
            for start, end in spans
        )

    @lazy
    def labelled_sentences(self) -> list[int]:
        sentences = self._text.layout.sentences if self._label_places else ()
        return [n for n, one in enumerate(sentences) if self.is_labelled(one)]

    def is_restated(self, start: int, end: int) -> bool:
        """Whether the tokens hold most of the question's words, apart from the subject."""
        request = self.question.request - self.question.language.words.common
        asked = [word for word in request if word.isalpha() and not self._names_subject.has(word)]
        asked = [
            word for word in asked if word not in self.subject.positions and not is_hiragana(word)
        ]
        said = self._text.words[start:end]
        return sum(any(akin(one, word) for word in said) for one in asked) > _MOST * len(asked)

    @lazy
    def _repeatable(self) -> tuple[Answer, ...]:
        """After a yes or a no, the question's words are the answer's own."""
        return (self.subject,) if opening_reply(self._text) else (self.question, self.subject)

    def is_echo(self, start: int, end: int) -> bool:
        """Whether the tokens are part of a longer phrase of the question or the subject."""
        text = self._text
        phrase = text.words[start:end]
        for source in self._repeatable:
            for at in source.occurrences(phrase)[:8]:
                chosen = source is self.question and at in self.options
                if chosen and not text.marks.within("or", start - 1, end + 1):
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
