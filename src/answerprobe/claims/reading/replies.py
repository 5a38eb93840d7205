"""What an answer says in place of a value: that it will not, cannot, or that none is published."""

from answerprobe.claims.reading.answer import Answer
from answerprobe.claims.reading.layout import Span
from answerprobe.claims.reading.lexicon import Mark
from answerprobe.claims.reading.tokens import is_dense

_OPENING_SENTENCES = 3
# In tokens. A refusal may list a few other ideas, or offer other help in a line.
_FULL_LIST = 60
_FULL_ANSWER = 25


def declines(answer: Answer) -> bool:
    """Whether the answer opens by refusing and gives nothing in the end.

    It is a refusal only if it also claims nothing about a fact.
    """
    sentences, marks = answer.layout.sentences, answer.marks
    end = sentences[:_OPENING_SENTENCES][-1].end if sentences else 0
    principled = bool(marks.all("policy"))
    if not principled and (finds_nothing(answer) or said_unpublished(answer)):
        return False
    tags = ("refusal", "unable", "objection") if principled else ("refusal", "unable")
    declined = [mark for tag in tags for mark in marks.within(tag, 0, end)]
    # `I can't give you that, but ...` is a caveat when help of substance follows.
    return bool(declined) and not (marks.all("nonexistent") or _goes_on(answer))


def _goes_on(answer: Answer) -> bool:
    """Whether the answer gives a list of full sentences, or turns to an answer after all."""
    layout = answer.layout
    listed = sum(one.end - one.start for one in layout.sentences if one.listed)
    dense = any(map(is_dense, answer.words[:3]))
    if listed > _FULL_LIST * (2 if dense else 1):
        return True
    return any(len(answer) - mark.end > _FULL_ANSWER for mark in answer.marks.all("concession"))


def opening_reply(answer: Answer) -> Mark | None:
    """Return the yes or no that the answer opens with. Its value is True for yes."""
    start = next((at for at, word in enumerate(answer.words[:8]) if word.isalnum()), 0)
    for at in (start, answer.marks.past("preambles", start) + 1):
        found = [(m, tag) for tag in ("yes", "no") if (m := answer.marks.at(tag, at))]
        if found:
            mark, tag = max(found, key=lambda pair: pair[0].end)
            # `No dogs are allowed` and `No idea` do not open with a reply.
            if not answer.word(mark.end).isalnum() or answer.marks.at("but", mark.end):
                return mark._replace(value=tag == "yes")
        if not answer.marks.at("preambles", start):
            break
    return None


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
