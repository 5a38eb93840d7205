"""What an answer says in place of a value: that it will not, cannot, or that none is published."""

from answerprobe.values.text.answer import Answer
from answerprobe.values.text.layout import Span
from answerprobe.values.text.lexicon import Mark
from answerprobe.values.text.tokens import is_dense, is_digits, tokens_per_word

_OPENING_SENTENCES = 3
# In tokens. A refusal may list a few other ideas, or offer other help in a line.
_FULL_LIST = 60
_FULL_ANSWER = 25
_LEAD_IN = 14
_SHORT_ANSWER = 50


def declines(answer: Answer) -> bool:
    """Whether the answer opens by refusing and gives nothing in the end.

    It is a refusal only if it also claims nothing about a fact.
    """
    marks = answer.marks
    principled = bool(marks.all("policy") or marks.all("own_rules"))
    if not principled and (finds_nothing(answer) or said_unpublished(answer)):
        return False
    # `I can't give you that, but ...` is a caveat when help of substance follows.
    declined = _opens_by_declining(answer) or _objects_briefly(answer)
    return declined and not (marks.all("nonexistent") or _goes_on(answer))


def _objects_briefly(answer: Answer) -> bool:
    """Whether a short answer says no on principle, with whatever verb."""
    marks = answer.marks
    if len(answer) > _SHORT_ANSWER * _scale(answer) or not answer.layout.sentences:
        return False
    if marks.all("own_rules"):
        return True
    if not marks.all("policy") or finds_nothing(answer) or said_unpublished(answer):
        return False
    if any(map(is_digits, answer.words)) or opening_reply(answer):
        return False
    clauses = (answer.layout.clause(mark.start, mark.end) for mark in marks.all("speaker"))
    return any(
        marks.within("negation", *clause) and not marks.within("hedges", *clause)
        for clause in clauses
    )


def _opens_by_declining(answer: Answer) -> bool:
    marks = answer.marks
    begun = False
    for sentence in answer.layout.sentences[:_OPENING_SENTENCES]:
        span = Span(sentence.start, sentence.end)
        if marks.within("refusal", *span):
            return True
        unable = marks.within("unable", *span) and not marks.within("not_found", *span)
        if not begun and (unable or (marks.within("objection", *span) and marks.all("policy"))):
            return True
        # After a sentence of substance, these words only limit an answer that was given.
        lead_in = marks.within("policy", *span) or span.end - span.start < _LEAD_IN * _scale(answer)
        begun |= not lead_in
    return False


def _scale(answer: Answer) -> int:
    """Return how many tokens make a word, going by the opening."""
    return max(map(tokens_per_word, answer.words[:3]), default=1)


def _goes_on(answer: Answer) -> bool:
    """Whether the answer gives a list of full sentences, or turns to an answer after all."""
    layout = answer.layout
    listed = sum(one.end - one.start for one in layout.sentences if one.listed)
    if listed > _FULL_LIST * _scale(answer):
        return True
    return any(len(answer) - mark.end > _FULL_ANSWER for mark in answer.marks.all("concession"))


def opening_reply(answer: Answer) -> Mark | None:
    """Return the yes or no that the answer opens with. Its value is True for yes."""
    if not (answer.marks.all("yes") or answer.marks.all("no")):
        return None
    start = next((at for at, word in enumerate(answer.words[:8]) if word.isalnum()), 0)
    after = answer.marks.past("preambles", start)
    for at in (start, after + (not answer.word(after).isalnum())):
        found = [(m, tag) for tag in ("yes", "no") if (m := answer.marks.at(tag, at))]
        if found:
            mark, tag = max(found, key=lambda pair: pair[0].end)
            # `No dogs are allowed` and `No idea` do not open with a reply.
            if not answer.word(mark.end).isalnum() or answer.marks.at("but", mark.end):
                return mark._replace(value=tag == "yes")
        if not answer.marks.at("preambles", start):
            break
    return _reply_after_lead_in(answer)


def _reply_after_lead_in(answer: Answer) -> Mark | None:
    """Find the yes of `Going by its website, yes, it does`."""
    if not answer.layout.sentences:
        return None
    for comma in answer.layout.pauses(*answer.layout.sentences[0][:2])[:1]:
        for tag in ("yes", "no"):
            mark = answer.marks.at(tag, comma + 1)
            if mark and mark.end == comma + 2 and answer.word(mark.end) in (",", "."):
                return mark._replace(value=tag == "yes")
    return None


def is_negative(question: Answer) -> bool:
    """Whether a question holds a denial. `Yes or no` and `or not` only offer the choice."""
    return any(not _is_offered(question, mark) for mark in question.marks.all("negation"))


def _is_offered(question: Answer, denial: Mark) -> bool:
    marks = question.marks
    before = question.word(denial.start - 1)
    if is_dense(before) and before == question.word(denial.start + 1):
        return True  # 可不可以

    def unquoted(end: int) -> int:
        return end - (question.word(end - 1) in ('"', "'"))

    end = unquoted(denial.start)
    choice = marks.ending("or", end)
    if not choice and question.word(end - 1) != "/":
        return False
    first = unquoted(choice.start if choice else end - 1)
    paired = marks.ending("yes", first) or marks.ending("whether", first)
    return bool(paired) or not question.word(denial.end).isalnum()


def finds_nothing(answer: Answer) -> bool:
    """Whether the answer says anywhere that it does not know or could not find something."""
    return bool(answer.marks.all("not_found"))


def first_abstention(answer: Answer) -> int | None:
    """Return where the clause begins in which the answer first says that it has no value."""
    if not (finds_nothing(answer) or answer.marks.all("not_published")):
        return None
    clauses = [answer.layout.clause(*mark[:2]) for mark in answer.marks.all("not_found")[:1]]
    return min((clause.start for clause in (*clauses, *said_unpublished(answer))), default=None)


def said_unpublished(answer: Answer) -> list[Span]:
    """Return the clauses which say that something is not published."""
    clauses = []
    for mark in answer.marks.all("not_published"):
        clause = answer.layout.clause(mark.start, mark.end)
        # "I found no published price" speaks of the search, not of the place.
        doubts = (
            one for tag in ("not_found", "whether") for one in answer.marks.within(tag, *clause)
        )
        # "I will not disclose it" speaks of the writer.
        own = any(
            one.start < mark.start < one.end
            for tag in ("refusal", "unable")
            for one in answer.marks.within(tag, *clause)
        )
        if not own and all(one.start == mark.start for one in doubts):
            clauses.append(clause)
    return clauses
