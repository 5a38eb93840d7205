"""Whether the writer asserts a value."""

from answerprobe.questions.scorers.rules.attribution.mention_context import MentionContext
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.tokens import is_digits

_DENIAL_REACH = 6


def is_asserted(context: MentionContext) -> bool:
    """False for a value that is denied, asked about, supposed or part of a list of sources."""
    answer, sentence = context.answer, context.sentence
    # In `it is €12, shall I book?` only the offer is a question.
    offered = answer.marks.within("offers", context.own.end, sentence.end)
    if answer.word(sentence.end - 1) == "?" and not (offered or context.near("hedges")):
        return False
    if context.governed_by("whether") or context.after("whether_after"):
        return False
    if context.governed_by("not_found") and not context.near("hedges"):
        return False
    if answer.marks.at("whether_opening", sentence.start) and context.own.start == sentence.start:
        return not answer.marks.within("not_found", sentence.start, sentence.end)
    return not any(test(context) for test in (_is_denied, _is_withdrawn, _is_corrected, _is_cited))


def _is_corrected(context: MentionContext) -> bool:
    """True for the 120 of `it is often listed as 120 m, but is really 135 m`."""
    answer, end = context.answer, context.sentence.end
    if not (context.before("hearsay") or context.before("disagreement")):
        return False
    corrections = answer.marks.within("corrects", context.own.end, end)
    return any(any(map(is_digits, answer.words[mark.end : end])) for mark in corrections)


def _is_withdrawn(context: MentionContext) -> bool:
    """True for `the number 555 0100, which some sites show, is out of date`."""
    answer, end = context.answer, context.own.end
    if not answer.marks.all("withdrawn"):
        return False
    for mark in context.after("withdrawn"):
        # In `it is €12 and older prices no longer apply` they are said of something else.
        if not answer.marks.within("and", context.mention.end, mark.start):
            return True
    turn = end + (answer.word(end) in (",", ";"))
    pronoun = answer.marks.at("it", answer.marks.past("but", turn))
    taken_back = pronoun and answer.marks.within("withdrawn", pronoun.end, pronoun.end + 2)
    if taken_back and turn < context.sentence.end:
        return True
    apposed = context.own == (context.mention.start, context.mention.end)
    if apposed and answer.word(end) in (",", ")") and answer.marks.at("withdrawn", end + 1):
        return True
    if answer.word(end) not in (",", "(") or answer.language.verb_last:
        return False
    remark = answer.layout.clause(end + 1, end + 2)
    valued = any(at in answer.numerals for at in range(*remark))
    return not valued and answer.marks.at("withdrawn", remark.end + 1) is not None


def _is_cited(context: MentionContext) -> bool:
    marks = context.answer.marks
    for start in (context.sentence.start, *(span.start for span in context.sentence.headings)):
        start += context.answer.word(start) == "#"
        if (mark := marks.at("sources", start)) and context.answer.word(mark.end) in (":", "\n"):
            return True
    cited = marks.ending("according_to", context.mention.start)
    sourced = marks.ending("sources", context.mention.start - 1)
    return context.kind == "url" and bool(cited or sourced)


def _is_denied(context: MentionContext) -> bool:
    answer, mention = context.answer, context.mention
    # Where the verb comes last, a denial before a value is about the one before it.
    denials = () if answer.language.verb_last else context.before("negation")
    for mark in (*denials, *context.before("instead")):
        near = mention.start - mark.end <= _DENIAL_REACH
        if near and _only_links(answer, mark.end, mention.start):
            return True
    following = answer.marks.within("denied_after", mention.end, mention.end + _DENIAL_REACH // 2)
    last = answer.layout.clause(mention.start, mention.end).end
    return any(m.start < last and _only_links(answer, mention.end, m.start) for m in following)


def _only_links(answer: Answer, start: int, end: int) -> bool:
    """Whether only words such as `cost` or `located at` stand between a denial and a value."""
    at = start
    while at < end:
        turns = any(answer.marks.at(tag, at) for tag in ("until", "only", "or", "and"))
        if turns or answer.words[at] in (":", "-") or is_digits(answer.words[at]):
            return False
        known = max(answer.marks.past(tag, at) for tag in ("about", "plain_words", "topics", "now"))
        if known == at and answer.is_content(at):
            return False
        at = max(known, at + 1)
    return True


def is_difference(context: MentionContext) -> bool:
    """True for `€2 cheaper` and `a surcharge of €2`."""
    answer, mention = context.answer, context.mention
    if answer.marks.at("difference_after", mention.end):
        return True
    return any(_only_links(answer, m.end, mention.start) for m in context.before("difference"))
