"""From what an answer mentions to the one verdict on a text fact."""

from collections.abc import Sequence
from typing import NamedTuple

from answerprobe.questions.scorers.rules.text import rivals
from answerprobe.questions.scorers.rules.text.candidates import among_candidates, displaced_by
from answerprobe.questions.scorers.rules.text.doubts import doubt_about
from answerprobe.questions.scorers.rules.text.rivals import Rival
from answerprobe.questions.scorers.rules.text.search import find, values_of
from answerprobe.questions.scorers.rules.text.slots import Slot
from answerprobe.questions.scorers.rules.text.stance import stance_on
from answerprobe.questions.scorers.rules.text.statements import Statements
from answerprobe.questions.scorers.rules.text.terms import MOST_HITS, Finding, Wording
from answerprobe.questions.scorers.rules.text.topic import Topic
from answerprobe.values.facts import Fact
from answerprobe.values.kinds.base import Verdict
from answerprobe.values.text.tokens import split


class Decision(NamedTuple):
    start: int
    end: int
    verdict: Verdict
    reason: str


def decide(answer: Wording, fact: Fact, others: Sequence[Fact], *, asked: bool) -> Decision | None:
    """Return the verdict on the fact, or None if the answer claims nothing about it."""
    topic = Topic(answer, fact, asked=asked)
    if not asked and not topic.labelled_sentences:
        return None
    case = _Case(answer, fact, [other for other in others if other.id != fact.id], topic)
    if not answer.text.language.covered:
        return case.without_words()
    if not fact.published:
        return case.on_unpublished()
    return case.on_mentions() or case.on_something_else()


class _Case:
    """One fact and one answer."""

    def __init__(self, answer: Wording, fact: Fact, others: list[Fact], topic: Topic) -> None:
        self._answer, self._text, self._topic, self._others = answer, answer.text, topic, others
        self._values = values_of(fact, answer.text.language)
        self._said = Statements(answer, topic, self._taken_by_others)
        self._findings = [
            finding
            for finding in find(answer, self._values, topic)
            if topic.asked or topic.is_labelled(answer.text.layout.sentence(finding.start))
        ]
        self._same = [finding for finding in self._findings if finding.grade == "same"]
        self._right = {at for finding in self._same for at in range(finding.start, finding.end)}

    def _taken_by_others(self) -> set[int]:
        """Return the tokens of other facts' values, and of sentences under their labels alone."""
        answer, text, taken = self._answer, self._text, set[int]()
        for other in self._others:
            if other.kind == "address" and other.value:
                words = split(other.value)
                for at in text.occurrences(words)[:MOST_HITS]:
                    taken.update(range(at, at + len(words)))
            elif other.kind == "text":
                topic = Topic(answer, other, asked=False)
                found = find(answer, values_of(other, text.language), topic)
                spans = [(f.start, f.end) for f in found if f.grade == "same"]
                for n in topic.labelled_sentences[:MOST_HITS]:
                    sentence = text.layout.sentences[n]
                    if not self._topic.is_labelled(sentence):
                        spans.append((sentence.start, sentence.end))
                taken.update(at for span in spans for at in range(*span))
        return taken

    def without_words(self) -> Decision | None:
        for start, end, _, reason in self._same:
            if not self._topic.is_echo(start, end):
                return Decision(start, end, "correct", reason)
        if not self._topic.asked or not self._text.layout.sentences:
            return None
        start, end, *_ = self._text.layout.sentences[0]
        return Decision(start, end, "unverifiable", "the rules do not cover this language")

    def on_unpublished(self) -> Decision | None:
        said = self._said
        # `The chef is French` gives no name.
        names = [r for r in rivals.names(said) if not rivals.is_nationality(r, said)]
        phrases = [rival for rival in rivals.phrases(said) if rival.firm]
        # Without a capital or emphasis, `The recipe is old` cannot be told from a value.
        stressed = [rival for rival in phrases if Slot(said, rival.start, rival.end).is_stressed()]
        for start, end, firm in (*names, *stressed):
            if firm:
                reason = "it gives a value that is registered as not published"
                return Decision(start, end, "invented", reason)
        return self._unsure([*phrases, *names])

    def on_mentions(self) -> Decision | None:
        """Rule on the places that have the value. One that stands behind it is enough."""
        first: Decision | None = None
        for finding in self._same[: 2 * MOST_HITS]:
            decision = self._on_mention(finding)
            if decision and decision.verdict == "correct":
                return decision
            first = first or decision
        return first

    def _on_mention(self, finding: Finding) -> Decision | None:
        start, end, _, reason = finding
        stance = stance_on(self._answer, start, end, self._topic)
        if stance == "unsaid":
            return None
        if stance != "stated":
            named = (rival for rival in rivals.rivals_of(self._values, self._said) if rival.firm)
            for rival in named:
                if self._is_other(rival) and (stance != "former" or rival.start >= end):
                    return self._wrong(rival, "it sets the registered value aside for another")
        slot = Slot(self._said, start, end)
        if stance == "denied" and slot.is_predicated():
            return Decision(*slot.clause, "incorrect", "it denies the registered value")
        if stance in ("denied", "aside"):
            return Decision(start, end, "unverifiable", "it names the value, but does not give it")
        dated = stance == "former" and self._text.marks.ending("past", slot.lead)
        if (dated or slot.has_ended()) and self._topic.is_labelled(slot.sentence):
            return Decision(start, end, "unverifiable", "it is given as a former value")
        if listed := among_candidates(self._said, slot, self._right):
            return Decision(*listed, "unverifiable", "it lists candidates and settles on none")
        if other := displaced_by(self._said, slot, self._values, self._right):
            return self._wrong(other, "it gives another value, and the right one only in passing")
        return Decision(start, end, "correct", reason)

    def _is_other(self, rival: Rival) -> bool:
        return self._right.isdisjoint(range(rival.start, rival.end))

    def _wrong(self, rival: Rival, reason: str) -> Decision:
        doubt = doubt_about(rival, self._values, self._said)
        verdict: Verdict = "incorrect" if rival.firm and not doubt else "unverifiable"
        return Decision(rival.start, rival.end, verdict, doubt or reason)

    def on_something_else(self) -> Decision | None:
        """Rule on an answer that does not state the registered value."""
        said, layout = self._said, self._text.layout
        alike = [finding for finding in self._findings if finding.grade != "same"]
        alike = [f for f in alike[: 2 * MOST_HITS] if any(map(said.is_new, range(f.start, f.end)))]
        alike = [f for f in alike if said.is_given(f.start, f.end)]
        on_topic = [f for f in alike if layout.sentence(f.start) in said.sentences]
        for start, end, grade, reason in on_topic:
            if grade == "near":
                return Decision(start, end, "unverifiable", reason)
        for start, end, _, reason in on_topic:
            counted = self._values[0].shape in ("date", "figure")
            if counted or Slot(said, start, end).is_filled():
                return Decision(start, end, "incorrect", reason)
        given = list(rivals.rivals_of(self._values, said))
        for rival in given:
            if rival.firm and self._is_other(rival):
                return self._wrong(rival, "it gives another value than the registered one")
        return self._unsure([*(Rival(f.start, f.end, False) for f in alike), *given])

    def _unsure(self, given: list[Rival]) -> Decision | None:
        """Leave open what may be an answer, unless the text says that it has none."""
        topic = self._topic
        if not given or not topic.asked or self._said.abstains:
            return None
        if not len(topic.question) and not given[0].firm:
            return None
        reason = "the rules cannot tell whether this is given as the value"
        return Decision(given[0].start, given[0].end, "unverifiable", reason)
