"""Which asked facts an answer plainly leaves open, as against those the rules could not read."""

from collections.abc import Iterator, Sequence

from answerprobe.questions.claims import Claim
from answerprobe.questions.scorers.rules.attribution.fit import Target
from answerprobe.questions.scorers.rules.attribution.stance import ABSTAINS
from answerprobe.questions.scorers.rules.unpublished import named_in
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.layout import Span
from answerprobe.values.text.tokens import is_digits

_NO_ANSWER = (*ABSTAINS, "asks_back", "silent")
_MOST_ADMISSIONS = 8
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
    unread = list(_unread_clauses(answer, claims))
    if not unread:
        return tuple(target.fact.id for target in left)
    admitted: set[Target] = set()
    for clause in _admissions(answer, unread):
        # `I could not find the hours` says nothing of the price. `I could not find it` does,
        # unless something that may be the answer came before it.
        opens = unread[0].start >= answer.layout.sentence(clause.start).start
        admitted.update(named_in(answer, clause, targets) or (asked if opens else ()))
    return tuple(one.fact.id for one in left if one in admitted or one.fact.id in partial)


def _admissions(answer: Answer, unread: list[Span]) -> Iterator[Span]:
    """Yield the clauses that give up or ask back. `I cannot browse, but ...` may answer yet."""
    marks, starts = answer.marks, {clause.start for clause in unread}
    for mark in (mark for tag in _NO_ANSWER for mark in marks.all(tag)[:_MOST_ADMISSIONS]):
        end = answer.layout.sentence(mark.start).end
        turns = (turn.start + 1 for turn in marks.within("but", mark.end, end))
        # Digits there have been read, and were found to be about something else.
        if starts.isdisjoint(turns) or any(map(is_digits, answer.words[mark.end : end])):
            yield answer.layout.clause(mark.start, mark.end)


def _unread_clauses(answer: Answer, claims: Sequence[Claim]) -> Iterator[Span]:
    """Yield the clauses that may answer: no question, small talk or claim about another fact."""
    layout = answer.layout
    others = {claim.start for claim in claims if claim.fact is not None}
    for first, last, *_ in layout.sentences:
        if answer.words[last - 1] == "?" and len(layout.sentences) + (last - first) > 3:
            continue
        at = first
        while at < last:
            if layout.pauses(at, at + 1):
                at += 1
                continue
            clause = layout.clause(at, at + 1)
            at, (start, end) = clause.end + 1, answer.offsets(*clause)
            if any(answer.marks.within(tag, *clause) for tag in (*_NO_ANSWER, *_SMALL_TALK)):
                continue
            worded = any(word.isalnum() for word in answer.words[clause.start : clause.end])
            if worded and others.isdisjoint(range(start, end)):
                yield clause
