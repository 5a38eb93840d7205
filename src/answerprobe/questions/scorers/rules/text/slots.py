"""Whether words stand where the asked value belongs: `The architect was X`, `It is X`."""

from answerprobe.questions.scorers.rules.text.statements import Statements
from answerprobe.values.text.layout import Span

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
        """Whether the tokens are put forward as the value."""
        said, text = self._said, self._text
        named = not said.may_be_any_word(self.start, self.end)
        if self.is_called_the_answer():
            return True
        if named and self._opens() and self._has_asked_noun():
            return not said.abstains  # `Get off at Selwick station`
        if self._is_oblique():
            return False
        tied = any(map(self._topic.is_about, range(*self.clause)))
        tied = tied or self._topic.is_labelled(self.sentence) or self._corrects()
        if self.is_stressed() and text.word(self.end) != ":" and (tied or self._opens()):
            return True
        first = self._opens() and not said.news(self.sentence.start, self.start)
        if self._is_alone() and (tied or first):
            return self._is_put()
        if (named or self.follows_copula()) and (self._follows_topic() or self._precedes_topic()):
            return True
        return (
            named and (self._opens() or tied) and not said.abstains and self._is_the_one_asked_for()
        )

    def is_called_the_answer(self) -> bool:
        return (
            bool(self._text.marks.within("final", self.lead - 3, self.start)) and self._is_alone()
        )

    def _opens(self) -> bool:
        """Whether this is the first sentence that says anything to the question."""
        return self._topic.asked and self.sentence in self._said.sentences[:1]

    def is_placed(self) -> bool:
        """True for `in X` when no place was asked for."""
        locative = self._text.marks.ending("locatives", self.lead)
        return locative is not None and not self._topic.asks_with(self._text.words[locative.start])

    def _is_oblique(self) -> bool:
        """`In X` answers only `where`. `A Thai restaurant` describes, and a bracket explains."""
        text = self._text
        if self.is_placed():
            return True
        described = self._said.news(self.end, self.clause.end)
        if described and text.marks.ending("indefinite", self.start):
            return True
        return text.is_bracketed(self.start, self.end)

    def _is_the_one_asked_for(self) -> bool:
        """A full name in reply to `who`, `in X` to `where`, or a name that ends `it is by X`."""
        text = self._text
        if not text.capitalized(self.start) or text.marks.within("negation", *self.clause):
            return False
        linked = self.follows_copula() or text.word(self.lead - 1) == ":"
        closes = linked and not text.is_content(self._tail()) and text.word(self.end) != "'"
        if self._opens() and (closes or text.marks.ending("locatives", self.lead)):
            return True
        full = self.end - self.start > 1 and text.word(self.end) not in ("'", '"')
        return full and self._topic.question.asks("person")

    def _has_asked_noun(self) -> bool:
        marks = self._text.marks
        sort = marks.at("sorts", self.end) or marks.ending("sorts", self.end)
        return sort is not None and self._topic.is_about(sort.start)

    def _corrects(self) -> bool:
        """Whether the clause follows a denial, as the second half of `not X, but Y` does."""
        marks, before = self._text.marks, (self.sentence.start, self.clause.start)
        denies = marks.within("negation", *before) or marks.within("denied_after", *before)
        return bool(denies) and any(map(self._topic.is_about, range(*before)))

    def stands_as_a_name(self) -> bool:
        """Whether the tokens have their capital, and are no part of a longer name or a title."""
        text = self._text
        quoted = text.words[self.sentence.start : self.start].count('"') % 2
        goes_on = text.word(self.end).isalnum() if quoted else text.capitalized(self.end)
        return text.capitalized(self.end - 1) and not goes_on

    def is_stressed(self) -> bool:
        return self._text.is_stressed(self.start)

    def follows_copula(self) -> bool:
        return bool(self._text.marks.ending("copulas", self.lead))

    def follows_naming(self) -> bool:
        """Whether the copula is one with content, which gives a name: `called`, `known as`."""
        copula = self._text.marks.ending("copulas", self.lead)
        return copula is not None and self._text.is_content(copula.start)

    def is_former(self) -> bool:
        """Whether `used to be` leads up to the tokens, and the question is about today."""
        ends = (self.lead, self.lead - self.follows_copula())
        return not self._topic.asks_about_past and any(
            self._text.marks.ending("past", at) for at in ends
        )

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
            elif text.marks.at("and", at):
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

    def restates_question(self) -> bool:
        """Whether the clause is the question with nothing but the answer filled in."""
        return self._is_linked() and self._is_alone() and self._topic.is_restated(*self.clause)
