"""Which times of a sentence go with which of its days."""

from collections.abc import Iterator
from itertools import groupby

from answerprobe.values.kinds.hours.days import Days, are_listed, union
from answerprobe.values.kinds.hours.sayings import Saying, open_or_closed
from answerprobe.values.text.answer import Answer

_Pair = tuple[Saying, Days | None]
_MOST_PERIODS = 4
_MOST_DAYS = 4
_WITH_DAYS = frozenset(("only", "from", "to", "and", "open", "hedges", "day_articles", "topics"))


def pair_up(answer: Answer, items: list[Saying | Days]) -> Iterator[_Pair]:
    """Give each saying of a sentence its days, which may lead or follow it."""
    waiting: Days | None = None
    previous: Days | None = None
    pairs: list[_Pair] = []
    for chunk in _chunks(answer, items):
        sayings = [item for item in chunk if isinstance(item, Saying)]
        days = [item for item in chunk if isinstance(item, Days)]
        if sayings and days:
            pairs += _within_chunk(chunk)
            # Times that follow `closed on Wednesdays` are for the other days.
            previous = pairs[-1][1] if pairs[-1][0].says != "closed" else None
            waiting = None
        elif sayings:
            for saying in sayings:
                inherits = previous if saying.times else None
                # Inherited days are not part of the quote, so they stand where the saying does.
                moved = inherits and inherits._replace(start=saying.start, end=saying.end)
                pairs.append((saying, waiting or moved))
            previous, waiting = waiting or previous, None
        elif stated := open_or_closed(answer, days[0].start, days[-1].end):
            waiting = union(days)
            pairs.append((stated, waiting))
        elif pairs and all(one.excepted for one in days):
            saying, before = pairs[-1]
            joined = union([before, *days] if before else days)
            pairs[-1] = saying, joined
            waiting = union([one._replace(excepted=False) for one in days])
        elif pairs and pairs[-1][1] is None and not _has_own_verb(answer, days):
            pairs = [(saying, before or union(days)) for saying, before in pairs]
        else:
            waiting = union(days)
    yield from _joined_periods(pairs)


def _has_own_verb(answer: Answer, days: list[Days]) -> bool:
    """In `10 to 5, and on Mondays it rests` the times are not Monday's."""
    at, end = answer.layout.clause(days[0].start, days[-1].end)
    while at < end:
        known = max(
            answer.marks.past_any(_WITH_DAYS, at), *(d.end for d in days if d.start <= at), 0
        )
        if known <= at and answer.is_content(at):
            return len(days[0].days) < _MOST_DAYS
        at = max(known, at + 1)
    return False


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
    days = [union([d for d in run if isinstance(d, Days)]) for run in runs]
    leading = days[0] is not None
    pairs: list[_Pair] = []
    for index, run in enumerate(runs):
        beside = index - 1 if leading or index + 1 == len(runs) else index + 1
        named = days[beside]
        if leading and index == len(runs) - 2 and days[index] is None:
            # Days on both sides: `daily 10-18 except Monday`.
            named = union([d for d in (*runs[beside], *runs[-1]) if isinstance(d, Days)])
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
