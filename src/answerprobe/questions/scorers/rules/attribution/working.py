"""Calculations: their steps claim nothing, and their outcome is the answer."""

from answerprobe.questions.scorers.rules.attribution.mention_context import MentionContext
from answerprobe.values.text.answer import Answer

_EQUALS = ("=", "≈")
_LONGEST_UNIT = 3


def is_operand(context: MentionContext) -> bool:
    """True for the 2 and the $13 of `2 × $13 = $26`."""
    answer, mention, sentence = context.answer, context.mention, context.sentence
    if not shows_working(answer):
        return False
    end = mention.end
    while end < mention.end + _LONGEST_UNIT and answer.word(end) in (")", "%"):
        end += 1
    if answer.word(end) == "=":
        return True
    goes_on = any(word in _EQUALS for word in answer.words[end : sentence.end])
    start = mention.start - (answer.word(mention.start - 1) == "(")
    joined = answer.marks.at("operators", end) or (
        start > sentence.start and answer.marks.ending("operators", start)
    )
    equated = goes_on or any(word in _EQUALS for word in answer.words[sentence.start : start])
    return bool(joined) and equated


def shows_working(answer: Answer) -> bool:
    return not answer.positions.keys().isdisjoint(_EQUALS)


def is_outcome(context: MentionContext) -> bool:
    """True for the $26 of `2 × $13 = $26`."""
    return context.answer.word(context.mention.start - 1) in _EQUALS and not context.bracketed


def is_conclusion(context: MentionContext) -> bool:
    """Whether its sentence opens with `therefore`."""
    return context.answer.marks.at("concludes", context.sentence.start) is not None


def is_called_the_answer(answer: Answer, start: int) -> bool:
    """Whether `the answer is` leads up to the token, in its sentence or in a heading."""
    sentence = answer.layout.sentence(start)
    spans = ((sentence.start, start), *sentence.headings[:1])
    return any(answer.marks.within("final", *span) for span in spans)
