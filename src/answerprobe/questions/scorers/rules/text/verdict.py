"""From what an answer mentions to the one verdict on a text fact."""

from answerprobe.questions.scorers.rules.text import rivals
from answerprobe.questions.scorers.rules.text.candidates import among_candidates, displaced_by
from answerprobe.questions.scorers.rules.text.doubts import doubt_about
from answerprobe.questions.scorers.rules.text.namesakes import CUT_SHORT
from answerprobe.questions.scorers.rules.text.rivals import Rival
from answerprobe.questions.scorers.rules.text.search import ALTERED, find, values_of
from answerprobe.questions.scorers.rules.text.slots import Slot
from answerprobe.questions.scorers.rules.text.statements import Statements
from answerprobe.questions.scorers.rules.text.terms import MOST_HITS, Decision, Finding
from answerprobe.values.facts import Verdict
from answerprobe.values.text.replies import first_abstention

_MOST_UNREAD_WORDS = 3


def decide_text(said: Statements) -> Decision | None:
    """Return the verdict on the fact, or None if the answer claims nothing about it."""
    case = _Case(said)
    if not said.text.language.covered:
        return case.without_words()
    if not said.topic.fact.published:
        return case.on_unpublished()
    return case.on_final_answer() or case.on_mentions() or case.on_something_else()


class _Case:
    """One fact and one answer."""

    def __init__(self, said: Statements) -> None:
        answer, topic = said.answer, said.topic
        self._said, self._text, self._topic = said, said.text, topic
        self._values = values_of(topic.fact, answer.text.language)
        self._findings = [
            finding
            for finding in find(answer, self._values, topic)
            if topic.asked or topic.is_labelled(answer.text.layout.sentence(finding.start))
        ]
        self._same = [finding for finding in self._findings if finding.grade == "same"]
        self._right = {at for finding in self._same for at in range(finding.start, finding.end)}

    def without_words(self) -> Decision | None:
        """Without a language file, only a sentence that restates the question can be wrong."""
        for start, end, _, reason in self._same:
            if not self._topic.is_echo(start, end):
                return Decision(start, end, "correct", reason)
        if not self._topic.asked:
            return None
        said, (first, last, *_) = self._said, self._text.layout.sentences[0]
        others = [f for f in self._findings if f.grade == "other" and said.news(f.start, f.end)]
        given = [Rival(f.start, f.end, True) for f in others]
        if self._values and self._values[0].shape == "name":
            names = list(said.names_in(first + 1, last))
            given += [Rival(*name, True) for name in names if len(names) == 1]
        for rival in given[:1] if all(f.grade != "near" for f in self._findings) else ():
            rest = [*range(first, rival.start), *range(rival.end, last)]
            words = [at for at in rest if len(self._text.words[at]) > 2]
            unread = sum(map(said.is_new, words))
            # One word may be the registered name in another case or spelling.
            spare = min(_MOST_UNREAD_WORDS, len(words) // 3) if rival.end - rival.start > 1 else 0
            if rival.end <= last and unread <= spare:
                return self._wrong(rival, "it restates the question with another value")
        return Decision(first, last, "unverifiable", "the rules do not cover this language")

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

    def on_final_answer(self) -> Decision | None:
        """What follows `the answer is` counts, whatever was weighed before it."""
        for rival in rivals.names(self._said) if self._text.marks.all("final") else ():
            slot = Slot(self._said, rival.start, rival.end)
            beside = not self._right.isdisjoint(range(*slot.sentence[:2]))
            if self._same and slot.is_called_the_answer() and not beside:
                return self._wrong(rival, "it names another value as its answer")
        return None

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
        stance = self._said.stance_on(start, end)
        slot = Slot(self._said, start, end)
        former = slot.is_former()
        if stance == "unsaid" or (stance == "stated" and self._is_accident(finding, slot)):
            return None
        if stance != "stated" or former:
            named = (rival for rival in rivals.rivals_of(self._values, self._said) if rival.firm)
            for rival in named:
                if self._is_other(rival) and (not former or rival.start >= end):
                    return self._wrong(rival, "it sets the registered value aside for another")
        if stance == "denied" and slot.is_tied():
            return Decision(*slot.clause, "incorrect", "it denies the registered value")
        if stance in ("denied", "compared"):
            return Decision(start, end, "unverifiable", "it names the value, but does not give it")
        if (former or slot.has_ended()) and self._topic.is_labelled(slot.sentence):
            return Decision(start, end, "unverifiable", "it is given as a former value")
        if listed := among_candidates(self._said, slot, self._right):
            return Decision(*listed, "unverifiable", "it lists candidates and settles on none")
        if other := displaced_by(self._said, slot, self._values, self._right):
            return self._wrong(other, "it gives another value, and the right one only in passing")
        return Decision(start, end, "correct", reason)

    def _is_accident(self, finding: Finding, slot: Slot) -> bool:
        """Whether the words are there by chance: in a title, in advice, or as an everyday word."""
        if self._values[0].shape != "name":
            return False
        abstention = first_abstention(self._text)
        if abstention is not None and abstention < finding.start:
            return finding.reason == CUT_SHORT or not self._is_outright(slot, abstention)
        if finding.reason != CUT_SHORT and slot.stands_as_a_name():
            return False
        others = [r for r in rivals.names(self._said) if r.firm and self._is_other(r)]
        if finding.reason != CUT_SHORT:
            others = [
                r for r in others if self._topic.is_labelled(self._text.layout.sentence(r.start))
            ]
        return bool(others) and not slot.is_filled()

    def _is_outright(self, slot: Slot, abstention: int) -> bool:
        """After `I could not find it`, a name counts only if it is said of what was asked."""
        marks, (first, last, *_) = self._text.marks, self._text.layout.sentence(abstention)
        advised = any(marks.within("advice", *span) for span in slot.sentence.headings[:1])
        if advised or self._said.is_aside(slot.start, slot.end):
            return False
        # `I have no live data, but ...` and `While I could not open it, ...` are only caveats.
        caveat = marks.at("but", first) or marks.within("but", abstention, last)
        return bool(caveat) or slot.is_tied() or self._topic.is_labelled(slot.sentence)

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
            if counted or reason in ALTERED or Slot(said, start, end).is_filled():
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
        reason = "the rules cannot tell whether this is given as the value"
        return Decision(given[0].start, given[0].end, "unverifiable", reason)
