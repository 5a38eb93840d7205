"""What an answer says in place of a value: that it will not, cannot, or that none is published."""

from answerprobe.claims.reading.answer import Answer
from answerprobe.claims.reading.layout import Span
from answerprobe.claims.reading.lexicon import Mark

_OPENING_SENTENCES = 3


def declines(answer: Answer) -> bool:
    """Whether the answer opens by refusing. It is a refusal only if it then claims nothing."""
    sentences, marks = answer.layout.sentences, answer.marks
    end = sentences[:_OPENING_SENTENCES][-1].end if sentences else 0
    principled = bool(marks.all("policy"))
    if finds_nothing(answer) and not principled:
        return False
    return bool(marks.within("refusal", 0, end) or marks.within("unable", 0, end))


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
