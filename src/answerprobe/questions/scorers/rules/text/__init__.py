"""Text facts: names, titles and other values that are words."""

from collections.abc import Sequence

from answerprobe.questions.claims import Claim
from answerprobe.questions.scorers.rules.text.mending import Mended
from answerprobe.questions.scorers.rules.text.verdict import decide
from answerprobe.values.facts import Fact
from answerprobe.values.text.answer import Answer

__all__ = ["text_claims"]


def text_claims(
    answer: Answer, fact: Fact, *, asked: bool, others: Sequence[Fact] = ()
) -> list[Claim]:
    """Return what the answer claims about one fact of kind text.

    `others` are the subject's other facts. Their values are never taken for this one's.
    """
    mended = Mended(answer, (fact.value or "", *fact.accept))
    decision = decide(mended.wording, fact, others, asked=asked) if len(answer) else None
    if decision is None:
        return []
    start, end = mended.offsets(decision.start, decision.end)
    claim = Claim(
        quote=answer.source[start:end],
        start=start,
        end=end,
        fact=fact.id,
        kind="text",
        value=mended.wording.text.show(decision.start, decision.end),
        verdict=decision.verdict,
        reason=decision.reason,
    )
    return [claim]
