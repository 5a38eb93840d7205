"""What an answer gives as the value, when that is not the registered one."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from answerprobe.claims.reading.layout import Sentence, Span
from answerprobe.claims.reading.tokens import is_dense, is_digits, is_hangul
from answerprobe.claims.text.dense import NAME_DOTS
from answerprobe.claims.text.names import name_around
from answerprobe.claims.text.stance import is_governed, stance_on
from answerprobe.claims.text.terms import Wording
from answerprobe.claims.text.topic import Topic

_ASIDES = (
    "pleasantries", "advice", "not_found", "not_published", "refusal", "unable", "lacks",
    "elsewhere",
)  # fmt: skip
_NO_NAMES = ("months", "days", "units", "currencies", "advice", "past", "example", "numbers")
_OPENING_SENTENCES = 8
_MOST_SENTENCES = 24
_LONGEST_APPOSITION = 2
_SHORT_PHRASE = 3
_QUOTES = frozenset('"「」『』《》')


class Rival(NamedTuple):
    start: int
    end: int
    firm: bool
    """It stands where the value belongs. Otherwise it may be about something else."""


class Statements:
    """The sentences that may give the value, and the new words in them."""

    def __init__(self, answer: Wording, topic: Topic, taken: set[int]) -> None:
        self._answer, self._text, self._topic = answer, answer.text, topic
        self._taken = taken
        self._new: dict[int, bool] = {}

    @cached_property
    def sentences(self) -> list[Sentence]:
        """The sentences on the topic. The first that says anything is taken to be on it."""
        text, topic, found = self._text, self._topic, list[Sentence]()
        for n, sentence in enumerate(text.layout.sentences):
            if n < _OPENING_SENTENCES and topic.asked and not topic.has_parts:
                spans = (Span(sentence.start, sentence.end), *sentence.headings[:1])
                tied = any(topic.is_about(at) for s in spans for at in range(s.start, s.end))
                if (tied or not found) and self._says_something(sentence):
                    found.append(sentence)
            elif n < 10 * _MOST_SENTENCES and self.is_labelled(sentence):
                found.append(sentence)
        return found[:_MOST_SENTENCES]

    def is_labelled(self, sentence: Sentence) -> bool:
        spans = (Span(sentence.start, sentence.end), *sentence.headings[: 2 * sentence.listed])
        return any(self._topic.is_labelled(span.start, span.end) for span in spans)

    def _says_something(self, sentence: Sentence) -> bool:
        tokens = range(sentence.start, sentence.end)
        return any(self.is_new(at) and not self.is_aside(at, at + 1) for at in tokens)

    def is_aside(self, start: int, end: int) -> bool:
        """Whether the tokens stand in a greeting, in advice or in an admission of not knowing."""
        marks = self._text.marks
        inside = any(marks.within(tag, start, end) for tag in ("not_found", "not_published"))
        return inside or is_governed(self._answer, start, end, _ASIDES, self._topic)

    def is_new(self, at: int) -> bool:
        """Whether the token says something that the question did not."""
        if at not in self._new:
            text = self._text
            word = text.word(at)
            content = text.is_content(at) or is_digits(word) or is_hangul(word)
            idle = at in self._answer.fillers or (is_digits(word) and self._answer.is_footnote(at))
            self._new[at] = content and not idle and not self._topic.is_known(at)
        return self._new[at]

    def _news(self, start: int, end: int) -> list[int]:
        return [at for at in range(start, end) if self.is_new(at) and at not in self._answer.light]

    def repeats(self, start: int, end: int) -> bool:
        """Whether the tokens are the question's own words, and are not put as its answer."""
        known = not any(map(self.is_new, range(start, end)))
        return known and not self._text.marks.ending("copulas", self.lead(start))

    def is_given(self, start: int, end: int) -> bool:
        """Whether the answer itself puts the tokens forward, and for no other fact."""
        if not self._taken.isdisjoint(range(start, end)) or self.is_aside(start, end):
            return False
        return stance_on(self._answer, start, end, self._topic) == "stated"

    def names(self) -> Iterator[Rival]:
        for sentence in self.sentences:
            for start, end in self.names_in(sentence.start, sentence.end):
                if self._describes_next(end, sentence):
                    continue
                if self._text.is_free(start, end) and self.is_given(start, end):
                    firm = self.fills_slot(start, end)
                    if firm or not self._may_be_any_word(start, end):
                        yield Rival(start, end, firm)

    def _describes_next(self, end: int, sentence: Sentence) -> bool:
        """Whether a name only describes the next one, as in `the Danish designer Jacobsen`."""
        text, at = self._text, end
        while at < min(sentence.end, end + _SHORT_PHRASE) and text.is_content(at):
            if text.capitalized(at):
                return True
            at += 1
        return False

    def names_in(self, first: int, last: int) -> Iterator[tuple[int, int]]:
        text, done = self._text, first
        for at in range(first, last):
            if at < done or not self.is_new(at) or is_digits(text.words[at]):
                continue
            if is_dense(text.words[at]):
                start, done = at, self._dense_end(at, last)
                if len(self._news(start, done)) > 1:
                    yield start, done
            elif text.capitalized(at) and not any(text.marks.at(tag, at) for tag in _NO_NAMES):
                start, end = name_around(self._answer, at, {at}, {"&"})
                start = next(n for n in range(max(start, done), end) if text.words[n].isalnum())
                while start < at and (start in self._answer.fillers or self._topic.is_about(start)):
                    start += 1
                done = end
                if self._news(start, end):
                    yield start, end

    def _dense_end(self, at: int, last: int) -> int:
        text, end = self._text, at + 1
        while end < last and text.joined(end):
            if text.words[end] in NAME_DOTS or (is_dense(text.words[end]) and self.is_new(end)):
                end += 1
            elif end in self._answer.light:
                return text.marks.past("sorts", end)
            else:
                break
        return end

    def _may_be_any_word(self, start: int, end: int) -> bool:
        """Whether nothing marks the tokens as a name: any word may begin a sentence."""
        text = self._text
        if is_dense(text.words[start]):
            named = end - 1 in self._answer.light or end in self._answer.light
            return not named and NAME_DOTS.isdisjoint(text.words[start:end])
        opens = start == text.layout.sentence(start).start or text.word(start - 1) == ":"
        return end - start == 1 and (
            opens or bool(text.language.words.settings.get("capital_nouns"))
        )

    def fills_slot(self, start: int, end: int) -> bool:
        """Whether the tokens stand where the value belongs: `The architect was X`, `It is X`."""
        text, topic = self._text, self._topic
        sentence, clause = text.layout.sentence(start), text.layout.clause(start, end)
        locative = text.marks.ending("locatives", self.lead(start))
        if locative and not topic.asks_with(text.words[locative.start]):
            return False
        describes = text.marks.ending("indefinite", start) and self._news(end, clause.end)
        if describes or text.word(clause.start - 1) == "(":
            return False
        opening = topic.asked and sentence in self.sentences[:1]
        tied = any(map(topic.is_about, range(*clause))) or self.is_labelled(sentence)
        if self.is_stressed(start, end) and text.word(end) != ":" and (tied or opening):
            return True
        alone = not self._news(clause.start, start) and not self._news(end, clause.end)
        if alone and (tied or (opening and not self._news(sentence.start, start))):
            return self.is_put(start, end)
        if self._may_be_any_word(start, end) and not text.marks.ending("copulas", start):
            return False
        return self._follows_topic(start, end) or self._precedes_topic(end, clause.end)

    def lead(self, start: int) -> int:
        """Return where the articles, titles, hedges and quotation marks before a token begin."""
        text, answer = self._text, self._answer
        first = max(text.layout.sentence(start).start, start - 2 * _SHORT_PHRASE)
        while start > first and not text.marks.ending("copulas", start):
            before = start - 1
            if not (
                text.words[before] in _QUOTES or before in answer.fillers or before in answer.light
            ):
                break
            start = before
        return start

    def is_tied(self, start: int, end: int) -> bool:
        """Whether the tokens' clause speaks of what was asked."""
        clause = self._text.layout.clause(start, end)
        around = (*range(clause.start, start), *range(end, clause.end))
        about = (self._topic.is_about(at) and at not in self._answer.light for at in around)
        return any(about) or (bool(self.sentences) and self.fills_slot(start, end))

    def is_put(self, start: int, end: int) -> bool:
        """Whether the tokens are a whole clause, one side of `is`, or next to what was asked."""
        text, topic = self._text, self._topic
        clause, lead = text.layout.clause(start, end), self.lead(start)
        while text.word(end) in _QUOTES or (end < clause.end and end in self._answer.light):
            end += 1
        if text.marks.ending("copulas", lead) or text.word(lead - 1) == ":":
            return True
        if text.marks.at("copulas", end):
            return True
        rest = (at for at in (*range(clause.start, lead), *range(end, clause.end)))
        if not any(text.words[at].isalnum() and at not in self._answer.fillers for at in rest):
            sentence = text.layout.sentence(start)
            return not (self._may_be_any_word(start, end) and self._news(end, sentence.end))
        beside = topic.is_about(end) or topic.is_about(lead - 1)
        return beside or bool(text.marks.ending("locatives", lead))

    def restates(self, start: int, end: int) -> bool:
        """Whether the tokens' clause is the question with nothing but the answer filled in."""
        clause = self._text.layout.clause(start, end)
        alone = not self._news(clause.start, start) and not self._news(end, clause.end)
        linked = self._text.marks.ending("copulas", self.lead(start)) or self._text.marks.at(
            "copulas", end
        )
        return alone and bool(linked) and self._topic.is_restated(*clause)

    def is_stressed(self, start: int, end: int) -> bool:
        first, last = self._text.offsets(start, end)
        source = self._text.source
        return source[max(0, first - 2) : first] in ("**", "__") or (
            source[first - 1 : first] == "「" and source[last : last + 1] == "」"
        )

    def _follows_topic(self, start: int, end: int) -> bool:
        text = self._text
        if is_dense(text.words[start]) and self._may_be_any_word(start, end):
            return False
        linked, apposed = False, 0
        for at in range(start - 1, text.layout.sentence(start).start - 1, -1):
            if text.words[at] == ":" or text.marks.ending("copulas", at + 1):
                linked = True
            elif self._topic.is_about(at):
                if linked:
                    return True
            elif self._news(at, at + 1):
                apposed += 1
                if linked or apposed > _LONGEST_APPOSITION or text.capitalized(at):
                    return False
            elif text.marks.at("and", at) or text.words[at] in ";(":
                return False
        return False

    def _precedes_topic(self, end: int, last: int) -> bool:
        for at in range(end, last):
            if self._topic.is_about(at):
                return (at == end and at not in self._answer.light) or bool(
                    self._text.marks.at("copulas", end)
                )
            if self._news(at, at + 1):
                break
        return False

    def phrases(self) -> Iterator[Rival]:
        """Yield what each sentence adds to the question. A few words after `is` are firm."""
        text = self._text
        for sentence in self.sentences:
            news = [at for at in self._news(sentence.start, sentence.end) if at not in self._taken]
            news = [at for at in news if not self.is_aside(at, at + 1)]
            if not news:
                continue
            clause = text.layout.clause(news[0], news[0] + 1)
            start, end = news[0], max(at for at in news if at < clause.end) + 1
            if self.is_given(start, end) and text.is_free(start, end):
                short = end - start <= _SHORT_PHRASE and news[-1] < end
                denies = text.marks.within("negation", *clause)
                yield Rival(start, end, short and not denies and self.fills_slot(start, end))

    def numbers(self) -> Iterator[Rival]:
        text, answer = self._text, self._answer
        for sentence in self.sentences:
            for at in range(sentence.start, sentence.end):
                mark = answer.numbers.get(at)
                if mark and self.is_new(at) and self.is_given(at, mark.end):
                    counted = self._topic.is_about(mark.end) or self._topic.is_about(at - 1)
                    dated = len(text.words[at]) == 4 and text.words[at][:2] in ("18", "19", "20")
                    if not dated and (is_digits(text.words[at]) or mark.value != 1):
                        yield Rival(at, mark.end, counted or self.fills_slot(at, mark.end))
