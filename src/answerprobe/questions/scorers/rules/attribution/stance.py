"""Whether the writer stands behind some words: a typed value, a name or a description."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Literal

from answerprobe.values.lazy import lazy
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.lexicon import Mark
from answerprobe.values.text.replies import is_negative
from answerprobe.values.text.tokens import is_digits, tokens_per_word

Stance = Literal["stated", "denied", "compared", "unsaid"]
ABSTAINS = ("not_found", "not_published", "refusal", "unable")
_IDLE = frozenset((
    "about", "plain_words", "topics", "now", "titles", "sorts", "hedges", "copulas", "particles",
    "negation", "articles",
))  # fmt: skip
_SIGNS = (
    *ABSTAINS, "whether", "whether_after", "instead", "denied_after", "negation", "withdrawn",
    "corrects", "outranked", "compared",
)  # fmt: skip
_BREAKS = frozenset(":;,、")
_REACH = 8


class Stances:
    """Reads one answer. `known` tells the tokens that only repeat the question or the fact."""

    def __init__(self, answer: Answer, known: Callable[[int], bool]) -> None:
        self._answer, self._marks, self._known = answer, answer.marks, known

    def on(self, start: int, end: int) -> Stance:
        """Say how the writer stands to tokens `start:end`. The first rule that applies decides."""
        first, last, *_ = self._answer.layout.sentence(start)
        # Most sentences have none of the phrases that the rules look for, which saves time.
        if bisect_left(self._signs, first) == bisect_left(self._signs, last):
            if not self._has_wider_sign:
                return "stated"
            if first <= start < end <= last and not self._marks.all("retracts"):
                return "unsaid" if self._is_outside_the_answer(start, end) else "stated"
        rules: tuple[tuple[Callable[[int, int], bool], Stance], ...] = (
            (self._is_outside_the_answer, "unsaid"),
            (self._is_asked, "unsaid"),
            (self._is_supposed, "unsaid"),
            (self._is_not_known, "unsaid"),
            (self._is_compared, "compared"),
            (self._is_negated, "denied"),
            (self._is_called_wrong, "denied"),
            (self._is_corrected, "denied"),
        )
        return next((stance for rule, stance in rules if rule(start, end)), "stated")

    @lazy
    def _signs(self) -> list[int]:
        starts = [mark.start for mark in self._marks.all_of(_SIGNS)]
        return sorted([*starts, *self._answer.positions.get("?", ())])

    @lazy
    def _has_wider_sign(self) -> bool:
        return bool(self._marks.all_of(("sources", "next_question", "retracts")))

    def _is_outside_the_answer(self, start: int, _end: int) -> bool:
        """A list of sources claims nothing, nor does a next question that the writer makes up."""
        answer = self._answer
        if start >= self._made_up:
            return True
        if not self._marks.all("sources"):
            return False
        sentence = answer.layout.sentence(start)
        for first, _ in (sentence[:2], *sentence.headings):
            title = self._marks.at("sources", first)
            if title and answer.word(title.end) in (":", "\n"):
                return not answer.question.asks("source")
        return False

    @lazy
    def _made_up(self) -> int:
        starts = (mark.start for mark in self._marks.all("next_question"))
        return next((at for at in starts if self._answer.word(at - 1) == "\n"), len(self._answer))

    def _is_asked(self, start: int, end: int) -> bool:
        """In `it is €12, shall I book?` only the offer is a question, and `€12?` is a guess."""
        first, last, *_ = self._answer.layout.sentence(start)
        if self._answer.word(last - 1) != "?" or len(self._answer) <= end - start + 1:
            return False
        offers = self._marks.within("offers", end, last)
        return not (offers or self._marks.within("hedges", first, last))

    def _is_supposed(self, start: int, end: int) -> bool:
        """`Whether it is €12` does not say that it is."""
        first, last, *_ = self._answer.layout.sentence(start)
        if self._marks.at("whether_opening", first) and self._marks.within("not_found", end, last):
            return True
        return self._is_marked("whether", start, end) or self._is_followed("whether_after", end)

    def _is_not_known(self, start: int, end: int) -> bool:
        """`I could not confirm the €12` does not give it, unless a guess follows all the same."""
        guessed = self._marks.within("hedges", max(0, start - 3), start)
        return not guessed and self.is_governed(ABSTAINS, start, end)

    def _is_negated(self, start: int, end: int) -> bool:
        """`Not €12`, `rather than €12` and `it is a myth that adults pay €12`."""
        if self._is_led("instead", start) or self._is_followed("denied_after", end):
            return True
        if is_negative(self._answer.question):
            return False  # The answer repeats the question's `not`.
        if self._answer.language.verb_last:
            return self._is_followed("negation", end) or self._is_followed("instead", end)
        last = self._answer.layout.clause(start, end).end
        # `X did not design it` denies X. `X, not Y` and `X is not far` do not.
        predicated = any(
            mark.start > end and self._is_idle(end, mark.start) and self._is_idle(mark.end, last)
            for mark in self._own("negation", end, min(last, end + _REACH))
        )
        return self._is_led("negation", start) or (predicated and not self._has_digits(start, end))

    def _is_called_wrong(self, start: int, end: int) -> bool:
        """`The €12 is out of date`, also after a remark, and `€12, but that is out of date`."""
        answer, last = self._answer, self._answer.layout.sentence(start).end
        for mark in self._marks.within("withdrawn", end, last)[:1]:
            pauses = answer.layout.pauses(end, mark.start)
            if not pauses:
                return not self._marks.within("and", end, mark.start)
            resumes = self._marks.past("but", pauses[-1])
            resumes = self._marks.past("it", max(resumes, pauses[-1] + 1))
            return mark.start - resumes <= 1 and not self._has_digits(end, mark.start)
        return False

    def _is_corrected(self, start: int, end: int) -> bool:
        """`Often listed as 120 m, it is really 135 m`, and `120 m. Wait, that is wrong.`"""
        answer, marks = self._answer, self._marks
        index, clause = answer.layout.index(start), answer.layout.clause(start, end)
        sentences = answer.layout.sentences[index : index + 2]
        if marks.within("retracts", end, max(end, sentences[-1].end)):
            return True
        reported = any(marks.within(t, clause.start, start) for t in ("hearsay", "disagreement"))
        turns = marks.within("corrects", clause.end, sentences[0].end) if reported else ()
        return any(self._has_digits(turn.end, sentences[0].end) for turn in turns)

    def _is_compared(self, start: int, end: int) -> bool:
        """`Y is closer than X`, and `X is further away`. `More than 300` is only a bound."""
        if self._has_digits(start, end) or self._marks.at("numbers", start):
            return False
        outranked = self._is_followed("outranked", end)
        outranked = outranked and not self._answer.question.marks.all("outranked")
        return outranked or self._is_marked("compared", start, end)

    def is_governed(self, tags: Sequence[str], start: int, end: int) -> bool:
        """Whether a phrase of these lists reaches the tokens: one before them, or a final verb."""
        answer = self._answer
        if not any(map(self._marks.all, tags)):
            return False
        first, last = answer.layout.clause(start, end)
        first = next((at for at in range(start - 1, first, -1) if answer.words[at] == ":"), first)
        spans = [(first, start), (end, last)] if answer.language.verb_last else [(first, start)]
        return any(self._own(tag, *span) for tag in tags for span in spans)

    def _is_marked(self, tag: str, start: int, end: int) -> bool:
        """Whether such a phrase stands on the side where the language puts it."""
        verb_last = self._answer.language.verb_last
        return self._is_led(tag, start) or (verb_last and self._is_followed(tag, end))

    def _is_led(self, tag: str, start: int) -> bool:
        if not self._marks.all(tag):
            return False
        first = max(self._answer.layout.sentence(start).start, start - self._reach(start))
        return any(self._is_idle(mark.end, start) for mark in self._own(tag, first, start))

    def _is_followed(self, tag: str, end: int) -> bool:
        if not self._marks.all(tag):
            return False
        last = min(self._answer.layout.sentence(end - 1).end, end + self._reach(end))
        return any(self._is_idle(end, mark.start) for mark in self._own(tag, end, last))

    def _reach(self, at: int) -> int:
        return _REACH * tokens_per_word(self._answer.word(at))

    def _own(self, tag: str, start: int, end: int) -> list[Mark]:
        """Return the writer's own phrases, which are neither a title's nor the question's."""
        answer = self._answer

        def is_own(mark: Mark) -> bool:
            written = answer.written[mark.start]
            titled = written.istitle() and len(written) > 1
            if titled and not answer.starts_statement(mark.start):
                return False
            with_next = answer.words[mark.start : mark.end + 2]
            with_last = answer.words[max(0, mark.start - 2) : mark.end]
            repeats = (
                len(one) > 2 and answer.question.occurrences(one) for one in (with_next, with_last)
            )
            asked = tag == "instead" and answer.words[mark.start] in answer.question.request
            return not (asked or any(repeats))

        return list(filter(is_own, self._marks.within(tag, start, end)))

    def _is_idle(self, start: int, end: int) -> bool:
        """Whether the tokens add nothing, or only the `A or` of `not A or B`."""
        answer, listed = self._answer, self._marks.ending("or", end)
        if answer.layout.pauses(start, end):
            return False
        at = start
        while at < end:
            word, known = answer.words[at], self._marks.past_any(_IDLE, at)
            dash = word == "-" and not answer.joined(at)
            if dash or word in _BREAKS or self._marks.past_any(("and", "until", "only"), at) > at:
                return False
            new = known == at and (answer.is_content(at) or is_digits(word)) and not self._known(at)
            if new and not (listed and answer.capitalized(at)):
                return False
            at = max(known, at + 1)
        return True

    def _has_digits(self, start: int, end: int) -> bool:
        return any(map(is_digits, self._answer.words[start:end]))
