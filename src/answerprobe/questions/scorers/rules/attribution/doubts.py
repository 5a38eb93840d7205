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
OTHER_YEAR = "it is given for another year"
_SPECIAL = "it may hold for a special case only"
_UNREAD = "the rules have no words for this language, so they cannot tell what it belongs to"
_UPWARDS = ("at_least", "at_least_after", "from", "from_after")
_COMING_OF_AGE = range(11, 27)
_MOST_UNREAD_WORDS = 3


def doubt_about(qualifiers: Qualifiers, fit: Fit, on: date | None) -> str | None:
    context, target = qualifiers.context, qualifiers.target
    if not context.answer.language.covered:
        return None if _needs_no_words(qualifiers) else _UNREAD
    if tense.is_dated(context, on, changes=target.reference.kind.changes):
        return OTHER_YEAR
    special = {"hours": _are_special_hours, "money": _is_special_price}.get(context.kind)
    if fit.doubtful or (special and special(context, fit)):
        return _SPECIAL
    if target.reference.kind.changes and _follows_a_name(qualifiers):
        return OTHER_PLACE
    strange = not (target.asked or fit.worded) and _has_other_subject(qualifiers)
    return OTHER_THING if strange or qualifiers.names("parts") else None


def _needs_no_words(qualifiers: Qualifiers) -> bool:
    """Without a language file, only a sentence that restates the question is understood."""
    context, target = qualifiers.context, qualifiers.target
    if not target.reference.kind.needs_words:
        return True
    # One unknown word can make a price that of another ticket.
    spare = 0 if target.reference.kind.changes else _MOST_UNREAD_WORDS
    opens = context.answer.layout.index(context.mention.start) == 0
    unread = sum(len(word) > 2 for word in qualifiers.all)
    return target.alone and opens and unread <= min(spare, qualifiers.restated)


def _follows_a_name(qualifiers: Qualifiers) -> bool:
    """True for `Wharf Espresso opens at nine`: its clause opens with an unknown name."""
    answer = qualifiers.context.answer
    start = answer.marks.past("articles", qualifiers.context.own.start)
    named = (
        answer.capitalized(at) and answer.words[at] in qualifiers.leading
        for at in (start, start + 1)
    )
    return all(named) and not answer.setting("capital_nouns") and answer.word(start + 2) != ":"


def _has_other_subject(qualifiers: Qualifiers) -> bool:
    """A volunteered value has no question to tie it down, so fewer strange words shake it."""
    context = qualifiers.context
    if qualifiers.names("venues"):
        return True
    reason = context.answer.marks.within("enquiries", *context.lead) or context.before("them")
    if context.kind in CONTACTS and reason:
        # `To ask about the weather, call ...` gives a reason to call, and no other party.
        return word_count(qualifiers.leading & qualifiers.own) >= 1
    evident = qualifiers.target.reference.kind.self_evident
    return word_count(qualifiers.leading) >= (1 if evident else 2)


def _is_special_price(context: MentionContext, fit: Fit) -> bool:
    """A sum for several people, or a price for some ages or some days."""
    answer, mention = context.answer, context.mention
    if mention.faint and mention.start not in answer.numerals:
        words = (word for scope in context.scopes[:4] for word in answer.words[slice(*scope)])
        if any(map(is_digits, words)):
            return True  # `Under 3s go free` is not the child's price.
    if not fit.worded and (
        context.before("sums") or (not fit.specific and _is_for_an_age(context))
    ):
        return True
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


def _are_special_hours(context: MentionContext, _: Fit) -> bool:
    """Hours for a date, for the telephone, in brackets after something else, or one of two."""
    answer, marks = context.answer, context.answer.marks
    if answer.is_about("phone", context.lead.start, context.own.end):
        return True
    statement = context.mention.readings[0]
    if marks.at("or", context.mention.end) or (context.bracketed and not statement.days):
        return True
    # In `closed on Monday, June 8` the date follows.
    scopes = (
        *context.scopes,
        (context.own.end + 1, min(context.own.end + 2, context.sentence.end)),
    )
    months = (mark for scope in scopes for mark in marks.within("months", *scope))
    dated = any(answer.capitalized(mark.start) or answer.language.code != "en" for mark in months)
    return (dated and not statement.months) or any(
        is_digits(answer.word(mark.start - 1))
        for scope in context.scopes
        for mark in marks.within("month_sign", *scope)
        if not marks.at("days", mark.start) and answer.joined(mark.start)
    )
