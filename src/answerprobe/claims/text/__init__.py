"""Text facts: names, titles and other values that are words."""

from answerprobe.claims.reading.answer import Answer
from answerprobe.claims.reading.tokens import split
from answerprobe.records.claims import Claim, Verdict
from answerprobe.records.facts import Fact

__all__ = ["text_claims"]


def text_claims(answer: Answer, fact: Fact, *, asked: bool) -> list[Claim]:
    """Return what the answer claims about one fact of kind text."""
    for value in filter(None, (fact.value, *fact.accept)):
        words = split(value)
        for at in answer.occurrences(words):
            return [
                _claim(answer, fact, at, at + len(words), "correct", "it is the registered value")
            ]
    if not asked or not answer.layout.sentences:
        return []
    first = answer.layout.sentences[0]
    return [_claim(answer, fact, first.start, first.end, "unverifiable", "no rule settles it")]


def _claim(answer: Answer, fact: Fact, first: int, last: int, verdict: Verdict, why: str) -> Claim:
    start, end = answer.offsets(first, last)
    return Claim(
        quote=answer.source[start:end],
        start=start,
        end=end,
        fact=fact.id,
        kind="text",
        value=answer.show(first, last),
        verdict=verdict,
        reason=why,
    )
