"""Whether words stand where the asked value belongs: `The architect was X`, `It is X`."""

from answerprobe.questions.scorers.rules.text.statements import Statements
from answerprobe.values.text.layout import Span
from answerprobe.values.text.tokens import is_dense

_QUOTES = frozenset('"「」『』《》')
_NO_ANSWER = ("negation", "pleasantries")
_LONGEST_LEAD = 6
_LONGEST_APPOSITION = 2


class Slot:
    """The place of tokens `start:end` in their sentence."""

    def __init__(self, statements: Statements, start: int, end: int) -> None:
        self._said, self._text, self._topic = statements, statements.text, statements.topic
        self.start, self.end = start, end
        self.sentence = self._text.layout.sentence(start)
        self.clause = self._text.layout.clause(start, end)
        self.lead = self._lead()
        """Where the articles, titles, hedges and quotation marks before the tokens begin."""

    def _lead(self) -> int:
        text, answer, at = self._text, self._said.answer, self.start
        first = max(self.clause.start, at - _LONGEST_LEAD)
        while at > first and not text.marks.ending("copulas", at):
            if not (
                text.words[at - 1] in _QUOTES or at - 1 in answer.fillers or at - 1 in answer.light
            ):
                break
            at -= 1
        return at

    def _tail(self) -> int:
        at, light = self.end, self._said.answer.light
        while at < self.clause.end and (self._text.words[at] in _QUOTES or at in light):
            at += 1
        return at

    def is_filled(self) -> bool:
        said, text, topic = self._said, self._text, self._topic
        named = not said.may_be_any_word(self.start, self.end)
        if named and self._has_asked_noun() and self.sentence in said.sentences[:1]:
            return not said.abstains  # `Get off at Selwick station`
        if named and self.is_stressed() and self._is_taken_up():
            return not said.abstains
        locative = text.marks.ending("locatives", self.lead)
        if locative and not topic.asks_with(text.words[locative.start]):
            return False
        describes = text.marks.ending("indefinite", self.start) and said.news(
            self.end, self.clause.end
        )
        if describes or text.word(self.clause.start - 1) == "(":
            return False
        opening = topic.asked and self.sentence in said.sentences[:1]
        tied = any(map(topic.is_about, range(*self.clause))) or topic.is_labelled(self.sentence)
        tied = tied or self._corrects()
        if self.is_stressed() and text.word(self.end) != ":" and (tied or opening):
            return True
        if self._is_alone() and (
            tied or (opening and not said.news(self.sentence.start, self.start))
        ):
            return self._is_put()
        if not (named or self.follows_copula()):
            return False
        if self._follows_topic() or self._precedes_topic():
            return True
        # In `Your best bet is X`, nothing else can be the answer.
        only = opening and len(said.sentences) == 1 and not (tied or said.abstains)
        closes = self._tail() >= self.clause.end - 1 and self.clause.start == self.sentence.start
        return only and closes and named and text.capitalized(self.start) and self.follows_copula()

    def _is_taken_up(self) -> bool:
        """Whether the next clause calls it what was asked: `X; that is the nearest station`."""
        text, start = self._text, self.clause.end + 1
        if self.end < self.clause.end or not text.marks.at("it", start):
            return False
        rest = text.layout.clause(start, start + 1)
        plain = not (self._said.news(*rest) or text.marks.within("negation", *rest))
        return plain and any(map(self._topic.is_about, range(*rest)))

    def _has_asked_noun(self) -> bool:
        marks = self._text.marks
        sort = marks.at("sorts", self.end) or marks.ending("sorts", self.end)
        return sort is not None and self._topic.is_about(sort.start)

    def _corrects(self) -> bool:
        """Whether the clause follows a denial, as the second half of `not X, but Y` does."""
        marks, before = self._text.marks, (self.sentence.start, self.clause.start)
        denies = marks.within("negation", *before) or marks.within("denied_after", *before)
        return bool(denies) and self._is_alone() and any(map(self._topic.is_about, range(*before)))

    def is_stressed(self) -> bool:
        first, _ = self._text.offsets(self.start, self.end)
        return self._text.source[max(0, first - 2) : first].endswith(("**", "__", "「"))

    def follows_copula(self) -> bool:
        return bool(self._text.marks.ending("copulas", self.lead))

    def follows_naming(self) -> bool:
        """Whether the copula is one with content, which gives a name: `called`, `known as`."""
        copula = self._text.marks.ending("copulas", self.lead)
        return copula is not None and self._text.is_content(copula.start)

    def is_second_name(self) -> bool:
        """Whether the clause is an aside such as `, also known as X,`."""
        before = range(self.clause.start, self.start)
        aside = self.clause.start > self.sentence.start
        return aside and self.follows_naming() and not any(map(self._topic.is_about, before))

    def has_ended(self) -> bool:
        """Whether the clause says until what year this held."""
        text = self._text
        years = (
            text.word(mark.end) for mark in text.marks.within("ended", self.end, self.clause.end)
        )
        return not self._topic.asks_about_past and any(len(y) == 4 and y.isdigit() for y in years)

    def _is_linked(self) -> bool:
        marks = self._text.marks
        after = marks.at("copulas", self.end) or marks.at("copulas", self._tail())
        return self.follows_copula() or bool(after)

    def _around(self) -> tuple[Span, Span]:
        return Span(self.clause.start, self.start), Span(self.end, self.clause.end)

    def _is_alone(self) -> bool:
        """Whether the clause adds nothing else to the question, but for a year."""
        news = (at for side in self._around() for at in self._said.news(*side))
        words = (self._text.words[at] for at in news)
        return all(len(word) == 4 and word.isdigit() for word in words)

    def _is_put(self) -> bool:
        """Whether the tokens are a whole clause, one side of `is`, or next to what was asked."""
        said, text, tail = self._said, self._text, self._tail()
        if self._is_linked() or text.word(self.lead - 1) == ":":
            return True
        rest = (*range(self.clause.start, self.lead), *range(tail, self.clause.end))
        if not any(text.words[at].isalnum() and at not in said.answer.fillers for at in rest):
            goes_on = said.news(tail, self.sentence.end)
            return not (goes_on and said.may_be_any_word(self.start, self.end))
        full_name = self.end - self.start > 1 and text.capitalized(self.start)
        if full_name and not any(text.marks.within(tag, *self.clause) for tag in _NO_ANSWER):
            return True
        beside = self._topic.is_about(tail) or self._topic.is_about(self.lead - 1)
        return beside or bool(text.marks.ending("locatives", self.lead))

    def _follows_topic(self) -> bool:
        """Read back over `the Danish sculptor` and `by` to `designed`."""
        said, text = self._said, self._text
        if is_dense(text.words[self.start]) and said.may_be_any_word(self.start, self.end):
            return False
        linked, apposed = False, 0
        for at in range(self.start - 1, self.sentence.start - 1, -1):
            if text.words[at] == ":" or text.marks.ending("copulas", at + 1):
                linked = True
            elif self._topic.is_about(at):
                if linked:
                    return True
            elif said.news(at, at + 1):
                apposed += 1
                other_name = text.capitalized(at) and not text.is_content(at + 1)
                if linked or apposed > _LONGEST_APPOSITION or other_name:
                    return False
            elif text.marks.at("and", at) or text.words[at] in (";", "("):
                return False
        return False

    def _precedes_topic(self) -> bool:
        """Read on from `X` to `designed it` or to `was the architect`."""
        for at in range(self.end, self.clause.end):
            if self._topic.is_about(at) and not self._text.marks.at("sorts", self.end):
                return at == self.end or bool(self._text.marks.at("copulas", self.end))
            if self._said.news(at, at + 1):
                break
        return False

    def is_tied(self) -> bool:
        """Whether the clause speaks of what was asked."""
        light = self._said.answer.light
        around = (at for side in self._around() for at in range(*side) if at not in light)
        return any(map(self._topic.is_about, around)) or self.is_filled()

    def is_predicated(self) -> bool:
        """Whether the clause says what the value is, unlike `Don't forget X`."""
        return bool(self._text.marks.within("copulas", *self.clause)) or self.is_tied()

    def restates_question(self, share: float) -> bool:
        """Whether the clause is the question with nothing but the answer filled in."""
        linked = self._is_linked() or self._has_asked_noun()
        return linked and self._is_alone() and self._topic.share_restated(*self.clause) >= share
