"""Text facts and lists: names, titles and other values that are words."""

from collections.abc import Sequence
from functools import cached_property

from answerprobe.questions.claims import Claim
from answerprobe.questions.scorers.rules.text.mending import Mended
from answerprobe.questions.scorers.rules.text.statements import Owners
from answerprobe.questions.scorers.rules.text.verdict import decide
from answerprobe.values.facts import Fact
from answerprobe.values.text.answer import Answer

__all__ = ["TextRules"]


class TextRules:
    """One answer, read once for all its facts."""

    def __init__(self, answer: Answer, facts: Sequence[Fact]) -> None:
        self._answer, self._facts = answer, facts

    @cached_property
    def _mended(self) -> Mended:
        worded = (fact for fact in self._facts if fact.kind in ("text", "list"))
        return Mended(self._answer, [value for f in worded for value in (f.value or "", *f.accept)])

    @cached_property
    def _owners(self) -> Owners:
        return Owners(self._mended.wording, self._facts)

    def claims(self, fact: Fact, *, asked: bool) -> list[Claim]:
        """Return what the answer claims about one fact of kind text or list."""
        mended = self._mended
        if not mended.wording.text.layout.sentences:
            return []
        decision = decide(mended.wording, fact, self._owners, asked=asked)
        if decision is None:
            return []
        start, end = mended.offsets(decision.start, decision.end)
        claim = Claim(
            quote=self._answer.source[start:end],
            start=start,
            end=end,
            fact=fact.id,
            kind=fact.kind,
            value=mended.wording.text.show(decision.start, decision.end),
            verdict=decision.verdict,
            reason=decision.reason,
        )
        return [claim]
