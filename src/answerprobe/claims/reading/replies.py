"""What an answer says in place of a value: that it will not, cannot, or that none is published."""

from answerprobe.claims.reading.answer import Answer
from answerprobe.claims.reading.layout import Span

_OPENING_SENTENCES = 3


def declines(answer: Answer) -> bool:
    """Whether the answer opens by refusing. It is a refusal only if it then claims nothing."""
    sentences, marks = answer.layout.sentences, answer.marks
    end = sentences[:_OPENING_SENTENCES][-1].end if sentences else 0
    principled = bool(marks.all("policy"))
    if finds_nothing(answer) and not principled:
        return False
    return bool(marks.within("refusal", 0, end) or marks.within("unable", 0, end))


def finds_nothing(answer: Answer) -> bool:
    """Whether the answer says anywhere that it does not know or could not find something."""
    return bool(answer.marks.all("not_found"))


def said_unpublished(answer: Answer) -> list[Span]:
    """Return the clauses which say that something is not published."""
    clauses = []
    for mark in answer.marks.all("not_published"):
        clause = answer.layout.clause(mark.start, mark.end)
        # "I found no published price" speaks of the search, not of the place.
        if not any(answer.marks.within(tag, *clause) for tag in ("not_found", "whether")):
            clauses.append(clause)
    return clauses
