"""The statements about opening hours in an answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from answerprobe.values.kinds.base import Mention
from answerprobe.values.kinds.hours.days import Days, find_days, union
from answerprobe.values.kinds.hours.pairing import pair_up
from answerprobe.values.kinds.hours.sayings import Saying, find_sayings
from answerprobe.values.kinds.hours.week import EVERY_DAY, Statement, Week
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.layout import Sentence, Span
from answerprobe.values.text.replies import opening_reply

_Found = Mention[Week | Statement]


def find(answer: Answer, registered: Sequence[Week | Statement]) -> Iterator[_Found]:
    days = find_days(answer)
    sayings = list(find_sayings(answer, days, expected=bool(registered)))
    if not sayings and not days and not registered:
        return
    question = answer.question
    asked = union(find_days(question)) if registered and question.marks.all("days") else None
    by_start = {one.start: one for one in days}
    items: list[Saying | Days] = sorted([*sayings, *days], key=lambda item: item.start)
    found: list[tuple[Span, Statement]] = []
    unnamed: list[int] = []
    for index, group in groupby(items, lambda item: answer.layout.index(item.start)):
        sentence = answer.layout.sentences[index]
        inside = list(group)
        # A later sentence that names days has left those of the question.
        moved_on = bool(unnamed) and any(isinstance(item, Days) for item in inside)
        for saying, own in pair_up(answer, inside):
            named = own or _from_headings(answer, sentence, by_start)
            vague = answer.marks.within("some_day", *answer.layout.clause(saying.start, saying.end))
            if vague:
                named = None
            if saying.times or named:
                found.append(_state(saying, own, named, bool(vague)))
                if named is None and not vague and not moved_on:
                    unnamed.append(len(found) - 1)
            elif asked and index == 0 and not vague and not _declines_in(answer, sentence):
                found.append(_state(saying, None, asked, False))
    # Times without a day answer the question, unless its days have a statement of their own.
    stated = (one.days for _, one in found if one.says != "open")
    if asked and asked.days and all(map(asked.days.isdisjoint, stated)):
        for at in unnamed:
            span, one = found[at]
            found[at] = span, replace(one, days=asked.days, loosely=asked.loosely)
    if asked and asked.days and (len(asked.days) == 1 or not found):
        found += _bare_reply(answer, asked)
    for span, statement in _with_exceptions(found, answer):
        months = _months(answer, span)
        yield Mention(*span, (replace(statement, months=months) if months else statement,))
    for saying in sayings:
        if saying.times:
            answer.take(saying.start, saying.end)


def _months(answer: Answer, span: Span) -> frozenset[int]:
    """Return the months of a season such as `April to October`, in the sentence or above it."""
    sentence, marks = answer.layout.sentence(span.start), answer.marks
    for scope in (sentence[:2], *sentence.headings) if marks.all("months") else ():
        named = marks.within("months", *scope)
        if len(named) == 2 and marks.past("to", named[0].end) == named[1].start:
            first, last = (mark.value - 1 for mark in named)
            # A sentence with several statements may give the season for one of them only.
            alone = scope != sentence[:2] or len(answer.layout.pauses(*scope)) <= 1
            length = (last - first) % 12 + 1 if alone else 0
            return frozenset((first + step) % 12 for step in range(length))
        if named:
            break
    return frozenset()


def _declines_in(answer: Answer, sentence: Sentence) -> bool:
    tags = ("refusal", "unable", "not_found")
    return any(answer.marks.within(tag, sentence.start, sentence.end) for tag in tags)


def _state(
    saying: Saying, own: Days | None, named: Days | None, vague: bool
) -> tuple[Span, Statement]:
    parts = (saying, own) if own else (saying,)
    span = Span(min(part.start for part in parts), max(part.end for part in parts))
    if named is None:
        return span, Statement(saying.says, times=saying.times, loosely=vague)
    # `Other days` starts as the whole week, and loses the days that are named elsewhere.
    return span, Statement(saying.says, named.days or EVERY_DAY, saying.times, named.loosely)


def _from_headings(answer: Answer, sentence: Sentence, days: dict[int, Days]) -> Days | None:
    for heading in sentence.headings:
        listed = [days[at] for at in range(*heading) if at in days]
        # The times under `Daily, closed on Mondays:` are not Monday's.
        marked = [one._replace(excepted=True) if _is_shut(answer, one) else one for one in listed]
        only_shut = marked != listed and all(one.excepted for one in marked)
        if not only_shut and (named := union(marked)):
            return named
    return None


def _is_shut(answer: Answer, days: Days) -> bool:
    clause = answer.layout.clause(days.start, days.end)
    partly = any(answer.marks.within(tag, *clause) for tag in ("pause", "part_of_day", "negation"))
    return bool(answer.marks.within("closed", *clause)) and not partly and days.days != EVERY_DAY


def _bare_reply(answer: Answer, asked: Days) -> list[tuple[Span, Statement]]:
    """Read `No.` after `Is it open on Mondays?`"""
    reply, question = opening_reply(answer), answer.question
    narrowed = any(map(question.marks.all, ("negation", "part_of_day"))) or question.numerals
    if reply is None or narrowed or not any(map(question.marks.all, ("open", "closed", "closes"))):
        return []
    about_open = not (question.marks.all("closed") or question.marks.all("closes"))
    says = Statement("open" if reply.value == about_open else "closed", asked.days)
    return [(Span(reply.start, reply.end), replace(says, loosely=asked.loosely))]


def _with_exceptions(
    found: list[tuple[Span, Statement]], answer: Answer
) -> Iterator[tuple[Span, Statement]]:
    """`Daily 10-18, Thursday until 21` does not say that Thursday ends at 18."""
    narrower = {one.days for _, one in found if one.says not in ("open", "pause")}
    paused: bool | None = any(one.says == "pause" for _, one in found) or None
    if not paused and answer.marks.all("nonstop"):
        paused = False
    timed = {one.days for _, one in found if one.times}
    tabled = {(answer.layout.sentence(s.start).block, one.days) for s, one in found if one.times}
    closed = {one.days for _, one in found if one.says == "closed"}
    for span, one in found:
        if one.says == "open" and any(one.days <= days for days in timed):
            continue
        row = answer.layout.sentence(span.start)
        if one.says == "closed" and row.listed and (row.block, one.days) in tabled:
            continue  # closed for part of the day, as in a table's column for the afternoon
        exceptions = {"open": closed, "closed": timed}.get(one.says, narrower)
        days = one.days.difference(*(days for days in exceptions if days < one.days))
        if days or not one.days:
            same = (days, paused) == (one.days, one.paused)
            yield span, one if same else replace(one, days=days, paused=paused)
