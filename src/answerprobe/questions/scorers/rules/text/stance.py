"""Whether an answer stands behind a value that it mentions."""

from collections.abc import Sequence
from typing import Literal

from answerprobe.questions.scorers.rules.text.terms import Wording
from answerprobe.questions.scorers.rules.text.topic import Topic
from answerprobe.values.text.layout import Span
from answerprobe.values.text.lexicon import Mark
from answerprobe.values.text.tokens import tokens_per_word

Stance = Literal["stated", "denied", "aside", "former", "unsaid"]
ABSTAINS = ("not_found", "not_published", "refusal", "unable")
_GAP = 8


def stance_on(answer: Wording, start: int, end: int, topic: Topic) -> Stance:
    """Say how the answer stands to tokens `start:end`."""
    text = answer.text
    sentence, clause = text.layout.sentence(start), text.layout.clause(start, end)
    asks_back = text.words[sentence.end - 1] == "?" and len(text) > end - start + 1
    if asks_back or topic.is_echo(start, end) or is_governed(answer, start, end, ABSTAINS, topic):
        return "unsaid"
    around = _Surroundings(answer, start, end, clause, topic)
    if around.is_marked("whether") or around.followers("whether_after"):
        return "unsaid"
    if around.is_marked("instead"):
        return "denied"
    if around.is_marked("compared") and not text.words[start].isdigit():
        return "aside"
    if around.followers("outranked") and not topic.question.marks.all("outranked"):
        return "aside"
    if around.is_denied():
        return "denied"
    return "former" if around.is_led_by("past") and not topic.asks_about_past else "stated"


def is_governed(answer: Wording, start: int, end: int, tags: Sequence[str], topic: Topic) -> bool:
    """Whether a phrase of these lists reaches the tokens: one before them, or a final verb."""
    text = answer.text
    first, last = text.layout.clause(start, end)
    colons = [at for at in range(first, start) if text.words[at] == ":"]
    spans = [(colons[-1] if colons else first, start)]
    if text.language.verb_last:
        spans.append((end, last))
    return any(own_marks(answer, tag, *span, topic) for tag in tags for span in spans)


def own_marks(answer: Wording, tag: str, start: int, end: int, topic: Topic) -> list[Mark]:
    """Return the phrases that are the writer's own, and neither a title's nor the question's."""
    text = answer.text

    def is_own(mark: Mark) -> bool:
        written = text.written[mark.start]
        in_title = written.istitle() and len(written) > 1 and not text.starts_sentence(mark.start)
        return not (in_title or topic.is_echo(mark.start, mark.end))

    return list(filter(is_own, text.marks.within(tag, start, end)))


class _Surroundings:
    """The few words on either side of a value, within its clause."""

    def __init__(self, answer: Wording, start: int, end: int, clause: Span, topic: Topic) -> None:
        self._answer, self._topic = answer, topic
        self._start, self._end, self._clause = start, end, clause
        gap = _GAP * tokens_per_word(answer.text.words[start])
        self._first, self._last = max(clause.start, start - gap), min(clause.end + 1, end + gap)

    def is_denied(self) -> bool:
        answer, text = self._answer, self._answer.text
        verb_last = text.language.verb_last
        if self.followers("denied_after"):
            return True
        if self._topic.question.marks.all("negation"):
            return False
        if verb_last:
            return bool(self.followers("negation"))
        for mark in self.followers("negation"):
            # In `X, not Y` and `X is not far`, the denial is of something else.
            verb = any(text.word(at).isalnum() for at in range(self._end, mark.start))
            if verb and _is_idle(answer, mark.end, self._clause.end, self._topic):
                return True
        return self.is_led_by("negation")

    def is_marked(self, tag: str) -> bool:
        """Whether such a phrase stands on the side where the language puts it."""
        if self._answer.text.language.verb_last:
            return bool(self.followers(tag))
        return self.is_led_by(tag)

    def is_led_by(self, tag: str) -> bool:
        marks = own_marks(self._answer, tag, self._first, self._start, self._topic)
        return any(_is_idle(self._answer, m.end, self._start, self._topic) for m in marks)

    def followers(self, tag: str) -> list[Mark]:
        marks = own_marks(self._answer, tag, self._end, self._last, self._topic)
        return [m for m in marks if _is_idle(self._answer, self._end, m.start, self._topic)]


def _is_idle(answer: Wording, start: int, end: int, topic: Topic) -> bool:
    """Whether the tokens add nothing to the question, or only the `A or` of `not A or B`."""
    text = answer.text
    listed = text.marks.ending("or", end)
    for at in range(start, end):
        dash = text.words[at] == "-" and not text.joined(at)
        if dash or text.words[at] in (":", ";", ",", "、") or text.marks.at("and", at):
            return False
        idle = at in answer.light or at in answer.fillers or topic.is_known(at)
        if text.is_content(at) and not idle and not (listed and text.capitalized(at)):
            return False
    return True
