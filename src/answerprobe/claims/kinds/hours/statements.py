"""Which times an answer gives for which days."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from answerprobe.claims.kinds.base import Mention
from answerprobe.claims.kinds.hours.days import Days, are_listed, find_days
from answerprobe.claims.kinds.hours.sayings import Saying, find_sayings, open_or_closed
from answerprobe.claims.kinds.hours.week import EVERY_DAY, Statement, Week
from answerprobe.claims.reading.answer import Answer
from answerprobe.claims.reading.layout import Sentence, Span
from answerprobe.claims.reading.replies import opening_reply

_Found = Mention[Week | Statement]
_Pair = tuple[Saying, Days | None]
_MOST_PERIODS = 4


def find(answer: Answer, registered: Sequence[Week | Statement]) -> Iterator[_Found]:
    days = find_days(answer)
    sayings = list(find_sayings(answer, days, expected=bool(registered)))
    if not sayings and not days and not registered:
        return
    asked = _union(find_days(answer.question)) if registered else None
    by_start = {one.start: one for one in days}
    items: list[Saying | Days] = sorted([*sayings, *days], key=lambda item: item.start)
    found: list[tuple[Span, Statement]] = []
    unnamed: list[int] = []
    for index, group in groupby(items, lambda item: answer.layout.index(item.start)):
        sentence = answer.layout.sentences[index]
        for saying, own in _pair_up(answer, list(group)):
            named = own or _from_headings(answer, sentence, by_start)
            vague = answer.marks.within("some_day", *answer.layout.clause(saying.start, saying.end))
            if vague:
                named = None
            if saying.times or named:
                found.append(_state(saying, own, named, bool(vague)))
                if named is None and not vague:
                    unnamed.append(len(found) - 1)
            elif asked and index == 0 and not vague and not _declines_in(answer, sentence):
                found.append(_state(saying, None, asked, False))
    # Times without a day answer the question, unless its days have a statement of their own.
    covered = frozenset().union(*(one.days for _, one in found if one.says != "open"))
    if asked and asked.days and not covered & asked.days:
        for at in unnamed:
            span, one = found[at]
            found[at] = span, replace(one, days=asked.days, loosely=asked.loosely)
    if asked and asked.days and (len(asked.days) == 1 or not found):
        found += _bare_reply(answer, asked)
    for span, statement in _with_exceptions(found, answer):
        yield Mention(span.start, span.end, (statement,))
    for saying in sayings:
        if saying.times:
            answer.take(saying.start, saying.end)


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


def _union(days: Sequence[Days]) -> Days | None:
    """Join days into one set. `Except Monday` alone stands for all the others."""
    if not days:
        return None
    plain = [one for one in days if not one.excepted]
    named = frozenset().union(*(one.days for one in plain)) if plain else EVERY_DAY
    if len(plain) > 1 and any(one.days == EVERY_DAY for one in plain):
        named = frozenset().union(*(o.days for o in plain if o.days != EVERY_DAY)) or named
    named -= frozenset().union(*(one.days for one in days if one.excepted))
    return Days(days[0].start, days[-1].end, named, any(one.loosely for one in plain))


def _pair_up(answer: Answer, items: list[Saying | Days]) -> Iterator[_Pair]:
    """Give each saying of a sentence its days, which may lead or follow it."""
    waiting: Days | None = None
    previous: Days | None = None
    pairs: list[_Pair] = []
    for chunk in _chunks(answer, items):
        sayings = [item for item in chunk if isinstance(item, Saying)]
        days = [item for item in chunk if isinstance(item, Days)]
        if sayings and days:
            pairs += _within_chunk(chunk)
            previous, waiting = pairs[-1][1], None
        elif sayings:
            for saying in sayings:
                inherits = previous if saying.times else None
                # Inherited days are not part of the quote, so they stand where the saying does.
                moved = inherits and inherits._replace(start=saying.start, end=saying.end)
                pairs.append((saying, waiting or moved))
            previous, waiting = waiting or previous, None
        elif stated := open_or_closed(answer, days[0].start, days[-1].end):
            waiting = _union(days)
            pairs.append((stated, waiting))
        elif pairs and all(one.excepted for one in days):
            saying, before = pairs[-1]
            joined = _union([before, *days] if before else days)
            pairs[-1], waiting = (
                (saying, joined),
                _union([d._replace(excepted=False) for d in days]),
            )
        elif pairs and pairs[-1][1] is None:
            pairs = [(saying, before or _union(days)) for saying, before in pairs]
        else:
            waiting = _union(days)
    yield from _joined_periods(pairs)


def _chunks(answer: Answer, items: list[Saying | Days]) -> Iterator[list[Saying | Days]]:
    """Cut at commas and `and`, but not within a list of days or of periods."""
    chunk: list[Saying | Days] = []
    for index, item in enumerate(items):
        last = chunk[-1] if chunk else None
        if last is None:
            chunk = [item]
            continue
        pauses = answer.layout.pauses(last.end, item.start)
        cut = bool(pauses or answer.marks.within("and", last.end, item.start))
        if isinstance(last, Days) and isinstance(item, Days) and are_listed(answer, last, item):
            # In `closed Monday, Tuesday 9-5` each side of the comma has its own saying.
            cut = isinstance(chunk[0], Saying) and _leads_a_saying(answer, items, index)
            if not cut and last.excepted != item.excepted:
                item = item._replace(excepted=True)
                chunk = [_excepted(one, answer) for one in chunk]
        elif isinstance(last, Saying) and isinstance(item, Saying):
            cut &= not (last.says == item.says == "periods" and item.start - last.end < 4)
            cut &= bool(pauses) or (last.says, item.says) != ("opens", "closes")
            cut |= not last.times or not item.times
            # In `Mon 9-5 and 10-2 on Saturday` the second period has days of its own.
            if isinstance(chunk[0], Days) and _ends_on_days(answer, items, index):
                cut = True
        if cut:
            yield chunk
            chunk = []
        chunk.append(item)
    if chunk:
        yield chunk


def _excepted(item: Saying | Days, answer: Answer) -> Saying | Days:
    """Extend a following `except` back over a list of single days."""
    single = isinstance(item, Days) and len(item.days) == 1
    if isinstance(item, Days) and single and answer.language.verb_last:
        return item._replace(excepted=True)
    return item


def _touch(answer: Answer, one: Saying | Days, other: Saying | Days) -> bool:
    between = (one.end, other.start)
    return not (answer.layout.pauses(*between) or answer.marks.within("and", *between))


def _leads_a_saying(answer: Answer, items: list[Saying | Days], index: int) -> bool:
    following = items[index + 1 : index + 2]
    return any(isinstance(o, Saying) and _touch(answer, items[index], o) for o in following)


def _ends_on_days(answer: Answer, items: list[Saying | Days], index: int) -> bool:
    following = items[index + 1 : index + 2]
    if not any(isinstance(o, Days) and _touch(answer, items[index], o) for o in following):
        return False
    return not _leads_a_saying(answer, items, index + 1)


def _within_chunk(chunk: list[Saying | Days]) -> list[_Pair]:
    runs = [list(run) for _, run in groupby(chunk, type)]
    days = [_union([d for d in run if isinstance(d, Days)]) for run in runs]
    leading = days[0] is not None
    pairs: list[_Pair] = []
    for index, run in enumerate(runs):
        beside = index - 1 if leading or index + 1 == len(runs) else index + 1
        named = days[beside]
        if leading and index == len(runs) - 2 and days[index] is None:
            # Days on both sides: `daily 10-18 except Monday`.
            named = _union([d for d in (*runs[beside], *runs[-1]) if isinstance(d, Days)])
        pairs += [(saying, named) for saying in run if isinstance(saying, Saying)]
    return pairs


def _joined_periods(pairs: list[_Pair]) -> Iterator[_Pair]:
    """Make one statement of the morning's and the afternoon's period."""
    joined: list[_Pair] = []
    for saying, days in pairs:
        if joined and days and days == joined[-1][1] and saying.says == "periods":
            last = joined[-1][0]
            if last.says == "periods" and len(last.times) < 2 * _MOST_PERIODS:
                joined[-1] = last._replace(end=saying.end, times=last.times + saying.times), days
                continue
        joined.append((saying, days))
    yield from joined


def _from_headings(answer: Answer, sentence: Sentence, days: dict[int, Days]) -> Days | None:
    for heading in sentence.headings:
        if named := _union([days[at] for at in range(*heading) if at in days]):
            return named
    return None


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
            yield span, replace(one, days=days, paused=paused)
