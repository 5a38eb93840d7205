"""Reasons why a value that differs from a fact may still be right about something else."""

from datetime import date

from answerprobe.questions.scorers.rules.attribution import tense
from answerprobe.questions.scorers.rules.attribution.fit import Fit
from answerprobe.questions.scorers.rules.attribution.mention_context import MentionContext
from answerprobe.questions.scorers.rules.attribution.qualifiers import (
    CONTACTS,
    Qualifiers,
    word_count,
)
from answerprobe.values.text.tokens import is_digits

OTHER_PLACE = "it may be about another place"
OTHER_THING = "it may be about something else than the fact"
UNCLEAR = "it does not say which of several facts it is about"
_OTHER_YEAR = "it is given for another year"
_SPECIAL = "it may hold for a special case only"
_UPWARDS = ("at_least", "at_least_after", "from", "from_after")
_COMING_OF_AGE = range(11, 27)


def doubt_about(qualifiers: Qualifiers, fit: Fit, on: date | None) -> str | None:
    context, target = qualifiers.context, qualifiers.target
    if target.reference.kind.changes and tense.is_dated(context, on):
        return _OTHER_YEAR
    if fit.doubtful or _is_special_case(context, fit):
        return _SPECIAL
    if qualifiers.names("parts"):
        return OTHER_THING
    return None if target.asked or fit.worded or not _has_other_subject(qualifiers) else OTHER_THING


def _has_other_subject(qualifiers: Qualifiers) -> bool:
    """A volunteered value has no question to tie it down, so fewer strange words shake it."""
    if qualifiers.names("venues"):
        return True
    context = qualifiers.context
    if context.kind in CONTACTS and _is_for_orders(qualifiers):
        return False
    reason = context.answer.marks.within("enquiries", *context.lead) or context.before("them")
    if context.kind in CONTACTS and (reason or qualifiers.follows_subject):
        # `To ask about the weather, call ...` gives a reason to call, and no other party.
        return word_count(qualifiers.leading & qualifiers.own) >= 1
    evident = qualifiers.target.reference.kind.self_evident
    return word_count(qualifiers.leading) >= (1 if evident else 2)


def _is_for_orders(qualifiers: Qualifiers) -> bool:
    """In `pre-order cakes on ...` the one strange word is the goods, and no other party."""
    context, answer = qualifiers.context, qualifiers.context.answer
    if not context.before("ordering") or word_count(qualifiers.leading) > 1:
        return False
    if context.before("agents"):
        return False
    places = range(context.own.start + 1, context.mention.start)
    named = (answer.capitalized(at) and answer.words[at] in qualifiers.leading for at in places)
    return bool(answer.setting("capital_nouns")) or not any(named)


def _is_special_case(context: MentionContext, fit: Fit) -> bool:
    if context.kind == "hours":
        return _are_special_hours(context)
    if context.kind != "money":
        return False
    answer, mention = context.answer, context.mention
    near = answer.words[context.lead.start : context.own.end]
    if mention.faint and mention.start not in answer.numerals and any(map(is_digits, near)):
        return True  # `Under 3s go free` is not the child's price.
    if context.before("sums") or (not fit.specific and _is_for_an_age(context)):
        return True
    # A price for Sundays need not be the registered one, unless the fact is about Sundays.
    days = [mark for scope in context.scopes for mark in answer.marks.within("days", *scope)]
    some = any(len(mark.value.split()) < 7 for mark in days)
    return some and not (fit.worded or answer.question.marks.all("days"))


def _is_for_an_age(context: MentionContext) -> bool:
    """True for `3 to 12 years`, but not for `13 and over`, which is the usual price."""
    answer, marks = context.answer, context.answer.marks
    if any(map(is_digits, answer.question.words)):
        return False
    for scope in context.scopes:
        years = [mark for mark in marks.within("units", *scope) if mark.value == "year"]
        places = [mark.start - 1 for mark in (*marks.within("age_after", *scope), *years)]
        places += [mark.end for mark in marks.within("age", *scope)]
        # The 2 of `from 2.900 euros` is the price itself.
        places = [at for at in places if not context.mention.start <= at < context.mention.end]
        words = (answer.word(at) for at in places if answer.numerals.get(at))
        if ages := [int(word) for word in words if is_digits(word) and len(word) <= 2]:
            upwards = any(marks.within(tag, *scope) for tag in _UPWARDS)
            return not (upwards and max(ages) in _COMING_OF_AGE)
    return False


def _are_special_hours(context: MentionContext) -> bool:
    """Hours for a date, for the telephone, or with an alternative."""
    answer, marks = context.answer, context.answer.marks
    if answer.is_about("phone", context.lead.start, context.own.end):
        return True
    if marks.at("or", context.mention.end):
        return True
    following = (context.own.end, min(context.own.end + 3, context.sentence.end))
    # In `closed on Monday, June 8` the date follows, but `on Tuesday, 1 May and ...` is a list.
    scopes = (
        (*context.scopes, following) if marks.at("months", following[0] + 1) else context.scopes
    )
    months = (m for scope in scopes for m in marks.within("months", *scope))
    dated = any(answer.capitalized(m.start) or answer.language.code != "en" for m in months)
    return dated or any(
        is_digits(answer.word(mark.start - 1))
        for scope in context.scopes
        for mark in marks.within("month_sign", *scope)
        if not marks.at("days", mark.start) and answer.joined(mark.start)
    )
