"""Text facts: names, titles and other values that are words."""

from collections.abc import Sequence

from answerprobe.claims.reading.answer import Answer
from answerprobe.claims.text.mending import Mended
from answerprobe.claims.text.verdict import decide
from answerprobe.records.claims import Claim
from answerprobe.records.facts import Fact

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
