"""Which asked facts an answer plainly leaves open, as against those the rules could not read."""

from collections.abc import Iterator, Sequence

from answerprobe.questions.claims import Claim
from answerprobe.questions.scorers.rules.attribution.fit import Target
from answerprobe.questions.scorers.rules.attribution.stance import ABSTAINS
from answerprobe.questions.scorers.rules.unpublished import named_in
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.layout import Span

_NO_ANSWER = (*ABSTAINS, "asks_back", "silent")
_SMALL_TALK = ("pleasantries", "advice", "offers")


def unattempted(
    answer: Answer, targets: Sequence[Target], claims: Sequence[Claim], partial: set[str | None]
) -> tuple[str, ...]:
    """`partial` holds the facts for which the answer gives less than was asked."""
    asked = [target for target in targets if target.asked and target.holds]
    claimed = {claim.fact for claim in claims}
    left = [target for target in asked if target.fact.id not in claimed]
    if not left:
        return ()
    admissions = [
        answer.layout.clause(mark.start, mark.end)
        for tag in _NO_ANSWER
        for mark in answer.marks.all(tag)[:8]
    ]
    named = [named_in(answer, clause, targets) for clause in admissions]
    # `I could not find the hours` says nothing of the price. `I could not find it` does.
    admitted = set().union(*named)
    silent = not all(named) or not any(_unread_clauses(answer, claims))
    return tuple(t.fact.id for t in left if silent or t in admitted or t.fact.id in partial)


def _unread_clauses(answer: Answer, claims: Sequence[Claim]) -> Iterator[Span]:
    """Yield the clauses that may answer: no question, small talk or claim about another fact."""
    layout = answer.layout
    others = {claim.start for claim in claims if claim.fact is not None}
    for first, last, *_ in layout.sentences:
        if answer.words[last - 1] == "?" and len(layout.sentences) + (last - first) > 3:
            continue
        at = first
        while at < last:
            clause = layout.clause(at, at + 1)
            at, (start, end) = clause.end + 1, answer.offsets(*clause)
            if any(answer.marks.within(tag, *clause) for tag in (*_NO_ANSWER, *_SMALL_TALK)):
                continue
            worded = any(word.isalnum() for word in answer.words[clause.start : clause.end])
            if worded and others.isdisjoint(range(start, end)):
                yield clause
