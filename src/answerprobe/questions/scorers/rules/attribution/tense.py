"""Whether a value is given for today, or for another time."""

from datetime import date

from answerprobe.questions.scorers.rules.attribution.mention_context import MentionContext
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.tokens import is_dense, is_digits

_YEARS = frozenset(map(str, range(1900, 2100)))


def is_of_another_time(context: MentionContext, on: date | None) -> bool:
    """True for last year's value and for next year's."""
    marks, mention = context.answer.marks, context.mention
    if _is_changed_from(context):
        return True
    if not (marks.all("past") or marks.all("future") or has_years(context.answer)):
        return False
    for scope in context.scopes:
        if scope.start >= scope.end:
            continue
        limit = mention.start if scope is context.own else scope.end
        today = [mark.start for mark in marks.within("now", scope.start, limit)]
        for mark in (*marks.within("past", *scope), *marks.within("future", *scope)):
            compared = any(marks.ending(tag, mark.start) for tag in ("since", "instead"))
            if not compared and not any(mark.start < at for at in today):
                return True
        year = _year_in(context, *scope)
        if year and on and year[0] > on.year and not year[2]:
            return True
        if year and year[2] and (on is None or year[0] < on.year):
            return True
        if today or (year and year[1]):
            return False
    return False


def _is_changed_from(context: MentionContext) -> bool:
    """True for the €10 of `it rose from €10 to €12` and `it rose to €12 from €10`."""
    marks, mention, sentence = context.answer.marks, context.mention, context.sentence
    if not marks.within("changed", sentence.start, sentence.end):
        return False
    after = marks.at("from_after", mention.end) or marks.ending("from_after", mention.end)
    source = marks.ending("from", mention.start) or marks.ending("changed_from", mention.start)
    verb = marks.ending("changed", mention.start) or marks.at("changed", mention.end)
    # The first of two values, as in `passou de 30 para 40` and `50元涨到70元`.
    leads = any(at in context.answer.numerals for at in range(mention.end, sentence.end))
    return bool(after or source or (leads and (verb or marks.at("to", mention.end))))


def is_dated(context: MentionContext, on: date | None, *, changes: bool) -> bool:
    """Whether the value is given for another year than the question's, or else than this one."""
    asked = _YEARS.intersection(context.answer.question.request)
    if context.kind == "date" or not (changes or asked):
        return False
    for scope in context.scopes:
        if asked and not asked.isdisjoint(context.answer.words[scope.start : scope.end]):
            return False
        if year := _year_in(context, *scope):
            return bool(asked) or (
                not year[1] and (year[0] != on.year if on else context.near("was"))
            )
    return False


def has_years(answer: Answer) -> bool:
    return not answer.positions.keys().isdisjoint(_YEARS)


def _year_in(context: MentionContext, start: int, end: int) -> tuple[int, bool, bool] | None:
    """Return a year in the tokens, and whether the value holds since then or until then."""
    answer = context.answer
    if _YEARS.isdisjoint(answer.words[start:end]):
        return None
    for at in range(start, end):
        if answer.words[at] not in _YEARS or context.mention.start <= at < context.mention.end:
            continue
        if answer.marks.at("currencies", at + 1) or answer.marks.ending("currencies", at):
            continue
        dense = is_dense(answer.word(at + 1))
        before, after = (max(start, at - 4), at), (at, min(end, at + 8 if dense else at + 4))
        since = answer.marks.within("since", *before) or answer.marks.within("since_after", *after)
        until = answer.marks.within("ended", *before) or answer.marks.within("until_after", *after)
        if not is_digits(answer.word(at + 1)):
            return int(answer.words[at]), bool(since) and not until, bool(until)
    return None
