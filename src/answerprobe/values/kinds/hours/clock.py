"""Times of day and the periods between them: `5 p.m.`, `9h30`, `halb zehn`, `午後6時半`."""

from collections.abc import Iterator
from typing import NamedTuple

from answerprobe.values.kinds.hours.week import DAY, Time
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.tokens import is_dense, is_digits, is_word

_NOON = DAY // 2
_LAST_HOUR = 29  # Japanese bars close at 26:00.


class Clock(NamedTuple):
    """One time, or the two ends of a period, at tokens `start:end`."""

    start: int
    end: int
    times: tuple[Time, ...]
    marked: bool
    """It has minutes or a word such as `pm`, so it is more than a number."""


def find_clocks(answer: Answer) -> Iterator[Clock]:
    firsts = {*answer.numerals, *(mark.start for mark in answer.marks.all("clock_times"))}
    done = 0
    for at in sorted(firsts):
        first = read_clock(answer, at) if at >= done and answer.is_free(at, at + 1) else None
        if first is None or not answer.is_free(first.start, first.end):
            continue
        second = _second_half(answer, first)
        if second and answer.is_free(second.start, second.end):
            times = _in_order(first.times[0], second.times[0])
            first = Clock(first.start, second.end, times, first.marked or second.marked)
        done = first.end
        yield first


def _second_half(answer: Answer, first: Clock) -> Clock | None:
    marks = answer.marks
    at = marks.past("from_after", first.end)
    links = [mark.end for tag in ("to", "until") if (mark := marks.at(tag, at))]
    if at > first.end:
        links.append(at)
    joiner = marks.at("and", at)
    between = marks.ending("between", first.start)
    for link in (*sorted(links, reverse=True), *([joiner.end] if joiner else ())):
        at = marks.past("next_day", marks.past("clock_articles", link))
        at = marks.past("clock_offsets", marks.past("day_parts_before", at))
        second = read_clock(answer, at)
        if second and (link in links or between or marks.at("between_after", second.end)):
            return second
    return None


def _in_order(opens: Time, closes: Time) -> tuple[Time, Time]:
    """Settle `9-5`, and `9-17`, where the second time shows that the clock has 24 hours."""
    if not closes.sure and closes.minutes <= opens.minutes < closes.minutes + _NOON:
        closes = Time(closes.minutes + _NOON, sure=False)
    if not opens.sure and closes.sure and 60 <= opens.minutes < 5 * 60 < closes.minutes - 480:
        opens = Time(opens.minutes + _NOON, sure=False)
    return opens, closes


def read_clock(answer: Answer, at: int) -> Clock | None:
    marks = answer.marks
    if named := marks.at("clock_times", at):
        offset, ending = marks.ending("clock_offsets", at), marks.at("clock_endings", named.end)
        minutes = named.value + sum(mark.value for mark in (offset, ending) if mark)
        span = offset.start if offset else at, ending.end if ending else named.end
        return Clock(*span, (Time(minutes % DAY or DAY),), True)
    found = _hour_and_minutes(answer, at)
    if found is None:
        return None
    hour, minute, end, marked = found
    start = at
    if offset := marks.ending("clock_offsets", start):
        start, minute, marked = offset.start, minute + offset.value, True
    after = marks.past("oclock", end)
    if ending := marks.at("clock_endings", after):
        minute, after = minute + ending.value, marks.past("oclock", ending.end)
    marked, end = marked or after > end, after
    part = None
    if before := marks.ending("day_parts_before", start):
        if not marked and marks.at("units", end):
            return None  # 晚一小时 is an hour later
        start, part = before.start, before.value
    elif following := marks.at("day_parts", end):
        end, part = following.end, following.value
    if part and hour <= 12:
        late = part == "pm" or (part == "night" and 6 <= hour < 12)
        minutes = (hour % 12 + 12 * late) * 60 + minute
        return Clock(start, end, (Time(minutes % DAY or DAY * (part != "am")),), True)
    minutes = hour * 60 + minute
    sure = hour > 12 or answer.words[at].startswith("0")
    time = Time(DAY if minutes == DAY - 1 else minutes, sure)
    return Clock(start, end, (time,), marked or part is not None)


def _hour_and_minutes(answer: Answer, at: int) -> tuple[int, int, int, bool] | None:
    """Return the hour, the minutes, their end and whether they look like a time."""
    word, marks = answer.word(at), answer.marks
    numeral = answer.numerals.get(at)
    if is_digits(word):
        if len(word) > 2 or int(word) > _LAST_HOUR:
            return None
        before = answer.word(at - 1)
        inside = before in (":", ".", ",", "/") and is_digits(answer.word(at - 2))
        if answer.joined(at) and inside and answer.joined(at - 1) and before in ":.":
            return None
        hour, end = int(word), at + 1
        if answer.word(end) in (":", ".") and _minutes_at(answer, end + 1) is not None:
            spaced = not answer.joined(end + 1) and answer.joined(end)
            if not spaced and not (answer.word(end + 2) == "." and answer.joined(end + 3)):
                measured = answer.words[end] == "." and _is_measure(answer, end + 2)
                return None if measured else (hour, int(answer.words[end + 1]), end + 2, True)
        if numeral and numeral.end > end:
            return None
    elif numeral and numeral.whole is not None and numeral.whole <= 24:
        hour, end = numeral.whole, numeral.end
    else:
        return None
    sign = marks.at("hour_sign", end)
    if sign is None:
        return hour, 0, end, False
    if (unit := marks.at("units", end)) and unit.end > sign.end:
        return None  # 9時間 is nine hours long
    following = answer.numerals.get(sign.end)
    if following and following.whole is not None and following.whole < 60:
        if unit := marks.at("minute_sign", following.end):
            return hour, following.whole, unit.end, True
        if _minutes_at(answer, sign.end) is not None and answer.word(following.end) != ":":
            touching = answer.joined(sign.end) or following.whole % 5 == 0
            if touching and not marks.at("hour_sign", following.end):
                return hour, following.whole, following.end, True
    return hour, 0, sign.end, True


def _minutes_at(answer: Answer, at: int) -> int | None:
    word = answer.word(at)
    return int(word) if is_digits(word) and len(word) == 2 and word < "60" else None


def _is_measure(answer: Answer, at: int) -> bool:
    unit = answer.marks.at("units", at)
    return unit is not None and unit.value != "h"


def counts_something(answer: Answer, clock: Clock) -> bool:
    """Whether bare numbers are followed by what they count, as in `6-12 years`."""
    marks, end = answer.marks, clock.end
    if marks.past_any(("units", "counters", "months", "age_after", "topics"), end) > end:
        return True
    if marks.ending("age", clock.start) or marks.ending("months", clock.start):
        return True
    word = answer.word(end)
    timely = marks.past_any(("days", "short_days", "open", "until_after"), end) > end
    glued = answer.joined(end) and is_word(word) and not is_dense(word)
    return glued or (answer.is_content(end) and not timely)
