"""Days of the week as people list them: `Tue–Sun`, `weekdays`, `daily except Monday`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from answerprobe.values.kinds.hours.week import EVERY_DAY, day_range
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.lexicon import Mark
from answerprobe.values.text.locale_names import WEEKDAYS
from answerprobe.values.text.tokens import is_dense, is_digits

_SIGNS = frozenset(",、・·/&+")
_HOLIDAY = ("occasion", "holiday")


class Days(NamedTuple):
    start: int
    end: int
    days: frozenset[int]
    """Empty for `other days`."""
    loosely: bool = False
    excepted: bool = False


def find_days(answer: Answer) -> list[Days]:
    """Return each day or range of days. Those joined without a comma are one."""
    found: list[Days] = []
    marks = answer.marks
    for mark in _day_marks(answer):
        names = [] if mark.value == "rest" else mark.value.split()
        days = frozenset(map(WEEKDAYS.index, names))
        one = Days(mark.start, mark.end, days, loosely=len(days) not in (1, 7))
        last = found[-1] if found else None
        if last and len(days) == 1 and last.days and _is_range(answer, last, one):
            first = _last_day(last)
            found[-1] = last._replace(end=one.end, days=last.days | day_range(first, min(days)))
        elif last and last.days == EVERY_DAY and _skip(answer, last.end, "from") == one.start:
            found[-1] = one._replace(start=last.start)  # daily from Tuesday to Sunday
        elif last and days == EVERY_DAY and last.end == one.start:
            found[-1] = last._replace(end=one.end)  # Tuesday to Sunday daily
        elif last and last.end == one.start and is_dense(answer.words[one.start]):
            found[-1] = last._replace(end=one.end, days=last.days | days)  # 土日
        else:
            found.append(one)
    for index, one in enumerate(found):
        end = _past_holidays(answer, one.end)
        article = marks.ending("day_articles", one.start)
        excepted = marks.ending("except", article.start if article else one.start)
        if marks.at("closed", end) or marks.at("closes", end):
            excepted = None  # `except Monday closed`
        after = marks.at("except_after", end)
        found[index] = one._replace(end=end, excepted=bool(excepted or after))
    return found


def _day_marks(answer: Answer) -> Iterator[Mark]:
    marks = answer.marks
    short = [mark for mark in marks.all("short_days") if _is_abbreviation(answer, mark)]
    done = 0
    for mark in sorted((*marks.all("days"), *short), key=lambda m: (m.start, -m.end)):
        if mark.start >= done and answer.is_free(mark.start, mark.end):
            dotted = not marks.at("days", mark.start)
            done = mark.end + (dotted and answer.word(mark.end) == ".")
            yield mark._replace(end=done)


def _is_abbreviation(answer: Answer, mark: Mark) -> bool:
    """`Sun`, `so`, `mar` and 月 are also words, so they need a sign or a day beside them."""
    marks = answer.marks
    before = mark.start - 1
    after = mark.end + (answer.word(mark.end) == ".")
    dense = is_dense(answer.words[mark.start])
    if dense and (is_digits(answer.word(before)) and answer.joined(mark.start)):
        return False
    tags = ("short_days", "days")
    following = {_skip(answer, after, "to", "and"), after + (answer.word(after) in _SIGNS)}
    if any(marks.at(tag, at) for tag in tags for at in following if dense or at > after):
        return True
    link = marks.ending("to", mark.start) or marks.ending("and", mark.start)
    previous = link.start if link else mark.start - (answer.word(before) in _SIGNS)
    if dense or previous < mark.start:
        previous -= answer.word(previous - 1) == "."
        if any(marks.ending(tag, previous) for tag in tags):
            return True
    if dense and answer.is_content(before) and answer.joined(mark.start):
        return False
    if answer.word(after) in (":", "|", ")") or marks.at("closed", after):
        return True
    holiday = marks.at("topics", after + (answer.word(after) in _SIGNS))
    if holiday and _HOLIDAY in holiday.value:
        return True
    opens_clause = not answer.word(before).isalnum() or answer.capitalized(mark.start)
    timed = is_digits(answer.word(after)) or any(marks.at(t, after) for t in ("until", "from"))
    clocked = is_digits(answer.word(before)) or marks.ending("day_parts", mark.start) is not None
    if clocked and answer.capitalized(mark.start):
        return True
    return (timed and opens_clause) or marks.ending("closed", mark.start) is not None


def _skip(answer: Answer, at: int, *tags: str) -> int:
    """Return the position after one of the words and any article that follows it."""
    return answer.marks.past("day_articles", answer.marks.past_any(tags, at))


def _is_range(answer: Answer, first: Days, second: Days) -> bool:
    marks = answer.marks
    if second.start == first.end:
        # Turkish marks a range on the days themselves: salıdan pazara.
        return marks.ending("from_after", first.end) is not None
    if marks.past_any(("to", "until", "from_after"), first.end) > first.end:
        return _skip(answer, first.end, "to", "until", "from_after") == second.start
    between = marks.ending("between", first.start) or marks.at("between_after", second.end)
    return bool(between) and _skip(answer, first.end, "and") == second.start


def _last_day(days: Days) -> int:
    """Return the day from which a range runs on: the last of `月火`, or the only one."""
    return next((day for day in sorted(days.days) if (day + 1) % 7 not in days.days), 0)


def _past_holidays(answer: Answer, end: int) -> int:
    """Read on over `and holidays`, so that the hours are not taken for a holiday's alone."""
    at = max(_skip(answer, end, "and"), end + (answer.word(end) in _SIGNS))
    topic = answer.marks.at("topics", at)
    if topic and _HOLIDAY in topic.value and (at > end or is_dense(answer.words[at])):
        answer.take(topic.start, topic.end)
        return topic.end
    return end


def are_listed(answer: Answer, first: Days, second: Days) -> bool:
    """Whether only a comma or `and` stands between two days."""
    at = first.end + (answer.word(first.end) in _SIGNS)
    return _skip(answer, at, "and", "or") == second.start


def union(days: Sequence[Days]) -> Days | None:
    """Join days into one set. `Except Monday` alone stands for all the others."""
    if not days:
        return None
    if len(days) == 1 and not days[0].excepted:
        return days[0]
    plain = [one for one in days if not one.excepted]
    named = frozenset().union(*(one.days for one in plain)) if plain else EVERY_DAY
    if len(plain) > 1 and any(one.days == EVERY_DAY for one in plain):
        named = frozenset().union(*(o.days for o in plain if o.days != EVERY_DAY)) or named
    named -= frozenset().union(*(one.days for one in days if one.excepted))
    return Days(days[0].start, days[-1].end, named, any(one.loosely for one in plain))
