"""Answers which rightly say that a fact is not published."""

from collections.abc import Sequence

from answerprobe.questions.claims import Claim
from answerprobe.questions.scorers.rules.attribution.fit import Target
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.layout import Span
from answerprobe.values.text.replies import said_unpublished


def unpublished_claim(answer: Answer, target: Target, others: Sequence[Target]) -> Claim | None:
    """Return the claim that the fact is not published, if the answer makes it."""
    lacking = (answer.layout.clause(mark.start, mark.end) for mark in answer.marks.all("lacks"))
    clauses = [
        *said_unpublished(answer),
        *(c for c in lacking if names_fact(answer, c, target) and _is_of_the_place(answer, c)),
    ]
    for clause in clauses:
        elsewhere = any(
            names_fact(answer, clause, other) for other in others if other is not target
        )
        if names_fact(answer, clause, target) or (target.asked and not elsewhere):
            start, end = answer.offsets(*clause)
            return Claim(
                quote=answer.source[start:end],
                start=start,
                end=end,
                fact=target.fact.id,
                kind=target.fact.kind,
                value="not published",
                verdict="correct",
                reason="it is registered as not published",
            )
    return None


def _is_of_the_place(answer: Answer, clause: Span) -> bool:
    """Tell `it has no phone` from `I have no phone number for it`."""
    return not any(answer.marks.within(tag, *clause) for tag in ("not_found", "whether"))


def names_fact(answer: Answer, clause: Span, target: Target) -> bool:
    """Whether the clause has a word for the fact: its label, a cue, its topic or its kind."""
    if any(at in target.own_tokens for at in range(*clause)):
        return True
    topics = answer.marks.within("topics", *clause)
    if any(mark.value & target.label.topics for mark in topics):
        return True
    return answer.is_about(target.fact.kind, *clause) and (target.asked or not target.is_special)
