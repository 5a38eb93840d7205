"""The sentences of an answer that may give a value, and what they add to the question."""

from collections.abc import Callable, Iterator
from functools import cached_property

from answerprobe.questions.scorers.rules.text.dense import NAME_DOTS
from answerprobe.questions.scorers.rules.text.names import name_around
from answerprobe.questions.scorers.rules.text.stance import ABSTAINS, is_governed, stance_on
from answerprobe.questions.scorers.rules.text.terms import Wording
from answerprobe.questions.scorers.rules.text.topic import Topic
from answerprobe.values.text.layout import Sentence, Span
from answerprobe.values.text.tokens import is_dense, is_digits, is_hangul

_ASIDES = (*ABSTAINS, "pleasantries", "advice", "lacks", "elsewhere", "whether")
_NO_NAMES = ("months", "days", "units", "currencies", "advice", "past", "example", "numbers")
# A value is given early, or else under its label.
_OPENING_SENTENCES = 8
_MOST_SENTENCES = 12
_LONGEST_WORD = 8


class Statements:
    def __init__(self, answer: Wording, topic: Topic, taken: Callable[[], set[int]]) -> None:
        """`taken` finds the tokens that belong to other facts. It is called only if needed."""
        self.answer, self.text, self.topic = answer, answer.text, topic
        self._find_taken = taken
        self._new: dict[int, bool] = {}

    @cached_property
    def taken(self) -> set[int]:
        return self._find_taken()

    @cached_property
    def sentences(self) -> list[Sentence]:
        """The sentences on the topic. Failing a label, the first that says anything is one."""
        layout, topic = self.text.layout, self.topic
        labelled = [n for n in topic.labelled_sentences[:_MOST_SENTENCES] if self._informs(n)]
        found = list(labelled)
        for n, sentence in enumerate(layout.sentences[: _OPENING_SENTENCES * topic.asked]):
            spans = (Span(sentence.start, sentence.end), *sentence.headings[:1])
            tied = any(topic.is_about(at) for span in spans for at in range(*span))
            if n not in labelled and (tied or not found) and self._informs(n):
                found.append(n)
        return [layout.sentences[n] for n in found]

    @cached_property
    def abstains(self) -> bool:
        """Whether the answer says anywhere that it cannot give something."""
        return any(map(self.text.marks.all, ABSTAINS))

    def _informs(self, n: int) -> bool:
        """Whether the sentence says something new, and is no question, heading or aside."""
        text = self.text
        sentences = text.layout.sentences
        start, end, *_ = sentences[n]
        if len(sentences) > 1 and text.words[end - 1] == "?":
            return False
        if text.word(start - 1) == "|" and self._is_header_row(end):
            return False
        news = (at for at in range(start, end) if self.is_new(at))
        return any(not self.is_aside(at, at + 1) for at in news)

    def _is_header_row(self, at: int) -> bool:
        row = self.text.words[at : at + 100]
        below = row[row.index("\n") + 1 :] if "\n" in row else []
        return below[:3] in (["|", "-", "-"], ["|", ":", "-"])

    def is_new(self, at: int) -> bool:
        """Whether the token says something that the question did not."""
        if at not in self._new:
            word = self.text.word(at)
            content = self.text.is_content(at) or is_digits(word) or is_hangul(word)
            idle = at in self.answer.fillers or (is_digits(word) and self.answer.is_footnote(at))
            self._new[at] = content and not idle and not self._repeats(at)
        return self._new[at]

    def _repeats(self, at: int) -> bool:
        """Whether the question has the token, or the Korean word that it is an ending of."""
        text, first = self.text, at
        while first > at - _LONGEST_WORD and text.joined(first) and is_hangul(text.word(first - 1)):
            first -= 1
        ending = first < at and is_hangul(text.word(at)) and self.topic.is_about(first)
        return ending or self.topic.is_known(at)

    def news(self, start: int, end: int) -> list[int]:
        """Return the new tokens, apart from titles and generic nouns."""
        return [at for at in range(start, end) if self.is_new(at) and at not in self.answer.light]

    def is_aside(self, start: int, end: int) -> bool:
        """Whether the tokens stand in a greeting, in advice or in an admission of not knowing."""
        marks = self.text.marks
        admits = any(marks.within(tag, start, end) for tag in ("not_found", "not_published"))
        return admits or is_governed(self.answer, start, end, _ASIDES, self.topic)

    def is_given(self, start: int, end: int) -> bool:
        """Whether the answer itself puts the tokens forward, and for no other fact."""
        if self.is_aside(start, end) or stance_on(self.answer, start, end, self.topic) != "stated":
            return False
        return self.taken.isdisjoint(range(start, end))

    def names_in(self, first: int, last: int) -> Iterator[Span]:
        """Yield the new runs of capitalized words, or of characters in a script without case."""
        text, done = self.text, first
        for at in range(first, last):
            dense = is_dense(text.words[at])
            if at < done or not (dense or text.capitalized(at)) or not self.is_new(at):
                continue
            if dense and (title := text.marks.at("titles", at)) and not is_hangul(text.words[at]):
                done = title.end
            elif dense:
                done = self._dense_end(at, last)
                if len(self.news(at, done)) > 1:
                    yield Span(at, done)
            elif not any(text.marks.at(tag, at) for tag in _NO_NAMES):
                start, end = name_around(self.answer, at, (at,), ("&",))
                start = next(n for n in range(max(start, done), at + 1) if self._opens(n, at))
                done = end
                titles = text.marks.within("titles", start, end - 1)
                start = titles[-1].end if titles and text.setting("capital_nouns") else start
                # `Michelin-trained` describes.
                if self.news(start, end) and not text.is_hyphen(end):
                    yield Span(start, end)

    def _opens(self, at: int, anchor: int) -> bool:
        if at == anchor:
            return True
        idle = at in self.answer.fillers or self.topic.is_about(at)
        return self.text.words[at].isalnum() and not idle

    def _dense_end(self, at: int, last: int) -> int:
        text, end = self.text, at + 1
        while end < last and text.joined(end):
            if sort := text.marks.at("sorts", end):
                end = sort.end
            elif text.marks.at("titles", end):
                break
            elif text.words[end] in NAME_DOTS or (is_dense(text.words[end]) and self.is_new(end)):
                end += 1
            else:
                break
        return end

    def may_be_any_word(self, start: int, end: int) -> bool:
        """Whether nothing marks the tokens as a name: any word may begin a sentence."""
        text = self.text
        if is_dense(text.words[start]):
            named = not self.answer.light.isdisjoint((end - 1, end))
            named = named or bool(text.marks.ending("titles", start))
            return not named and NAME_DOTS.isdisjoint(text.words[start:end])
        opens = text.starts_statement(start)
        return end - start == 1 and bool(opens or text.setting("capital_nouns"))
