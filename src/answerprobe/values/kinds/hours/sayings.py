"""What an answer says of the time, before it is known for which days."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from answerprobe.values.kinds.hours.clock import Clock, counts_something, find_clocks
from answerprobe.values.kinds.hours.days import Days
from answerprobe.values.kinds.hours.week import DAY, Time
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.layout import Span
from answerprobe.values.text.lexicon import Mark
from answerprobe.values.text.tokens import is_dense

_Side = Literal["opens", "closes", "either"]
_VERBS: tuple[tuple[str, _Side], ...] = (
    ("opens", "opens"),
    ("closes", "closes"),
    ("closed", "closes"),
)
_NEGATION_REACH = 4
_LONGEST_LABEL = 4
_LONGEST_EXCLAMATION = 3


class Saying(NamedTuple):
    start: int
    end: int
    says: Literal["periods", "opens", "closes", "either", "pause", "open", "closed"]
    times: tuple[Time, ...] = ()


def find_sayings(answer: Answer, days: Sequence[Days], *, expected: bool) -> Iterator[Saying]:
    """Find periods, single times, `closed` and `24 hours`. `expected`: hours are registered."""
    layout, marks = answer.layout, answer.marks
    with_days = {layout.index(one.start) for one in days}
    timed: set[int] = set()
    for mark in marks.all("always"):
        if _is_timely(answer, mark.start, with_days) and answer.is_free(mark.start, mark.end):
            answer.take(mark.start, mark.end)
            if not _negation(answer, mark):
                timed.add(layout.clause(mark.start, mark.end).start)
                yield Saying(mark.start, mark.end, "periods", (Time(0), Time(DAY)))
    done = 0
    for clock in find_clocks(answer):
        if saying := _saying(answer, clock, with_days, expected, done):
            done = clock.end
            timed.add(_stretch(answer, clock.start, clock.end).start)
            yield saying
    done = 0
    for mark in sorted((*marks.all("closed"), *marks.all("closes"), *marks.all("open"))):
        if mark.start < done or _stretch(answer, mark.start, mark.end).start in timed:
            # `Tue-Sun 10-18 Mon closed` has no comma, but its `closed` stands beside a day.
            beside = marks.ending("days", mark.start) or marks.ending("short_days", mark.start)
            if mark.start < done or not (beside and marks.at("closed", mark.start)):
                continue
            if marks.at("from", mark.end) or mark.end in answer.numerals:
                continue
        done = mark.end
        if (saying := _closure(answer, mark)) and saying.says == "closed":
            yield saying


def _stretch(answer: Answer, start: int, end: int) -> Span:
    """Return the part of the clause that no `and` cuts off."""
    clause = answer.layout.clause(start, end)
    if not answer.marks.all("and"):
        return clause
    before = answer.marks.within("and", clause.start, start)
    after = answer.marks.within("and", end, clause.end)
    return Span(before[-1].end if before else clause.start, after[0].start if after else clause.end)


def _is_timely(answer: Answer, at: int, with_days: set[int]) -> bool:
    """Whether the sentence or a heading of it speaks of days or of opening."""
    if answer.layout.index(at) in with_days:
        return True
    sentence = answer.layout.sentence(at)
    tags = ("open", "opens", "closes", "closed", "days")
    spans = (Span(sentence.start, sentence.end), *sentence.headings)
    if len(answer.layout.sentences) == 1 and _asked_side(answer):
        return True
    return any(answer.marks.within(tag, *span) for span in spans for tag in tags)


def _saying(
    answer: Answer, clock: Clock, with_days: set[int], expected: bool, earliest: int
) -> Saying | None:
    marks = answer.marks
    start, end = clock.start, clock.end
    if not clock.marked:
        if not _is_timely(answer, start, with_days) or counts_something(answer, clock):
            return None
        article = marks.ending("clock_articles", start)
        until = marks.ending("until", start) or (article and marks.ending("until", article.start))
        pointed = marks.ending("at", start) or until
        if len(clock.times) == 1 and not (pointed or marks.at("until_after", end)):
            return None
    stretch = _stretch(answer, start, end)
    near = Span(max(stretch.start, earliest), stretch.end if answer.language.verb_last else start)
    if len(clock.times) == 2:
        if clock.times[1].minutes <= 5 * 60 and marks.ending("units", end):
            return None  # 2-3 h
        following = Span(end, min(end + 3, stretch.end))
        headings = answer.layout.sentence(start).headings[:2]
        labels = [h for h in headings if h.end - h.start <= _LONGEST_LABEL]
        pauses = (marks.within("pause", *span) for span in (near, following, *labels))
        shut = [m for tag in ("closed", "closes") for m in marks.within(tag, *near)]
        shut = [m for m in shut if not marks.ending("days", m.start)]
        paused = any(pauses) or (bool(shut) and not marks.within("open", *near))
        return Saying(start, end, "pause" if paused else "periods", clock.times)
    side = _side(answer, clock, near, with_days)
    opening = answer.layout.sentence(start).start <= _LONGEST_EXCLAMATION
    if side is None and expected and not earliest and opening:
        side = _asked_side(answer)
    time = clock.times[0]
    if side == "closes" and not time.sure and time.minutes < DAY // 2:
        time = Time(time.minutes + DAY // 2, sure=False)  # `closes at 5` is shown as 17:00
    return Saying(start, end, side, (time,)) if side else None


def _side(answer: Answer, clock: Clock, near: Span, with_days: set[int]) -> _Side | None:
    """Return whether a single time is when the place opens or when it closes."""
    marks = answer.marks
    if marks.within("during", *near):
        return None
    verb = _nearest_verb(answer, clock, near)
    start = clock.start
    if article := marks.ending("clock_articles", start):
        start = article.start
    timely = verb is not None or _is_timely(answer, start, with_days) or _asked_side(answer)
    until = marks.ending("until", start) or marks.ending("until", clock.start)
    if timely and ((until and not marks.ending("at", clock.start)) or _until(answer, clock, until)):
        # `It does not open until ten` and `closed until ten` give the opening time.
        shut = marks.within("closed", *near) or (verb and marks.within("negation", *near))
        not_yet = until and marks.ending("negation", until.start)
        return "opens" if shut or not_yet else "closes"
    since = marks.ending("from", start) or marks.at("from_after", clock.end)
    if timely and since:
        return "closes" if verb == "closes" else "opens"
    if verb:
        return verb
    for heading in answer.layout.sentence(clock.start).headings[:2]:
        sides = [side for tag, side in _VERBS[:2] if marks.within(tag, *heading)]
        if len(sides) == 1:
            return sides[0]
    return _continued_side(answer, clock, near)


def _nearest_verb(answer: Answer, clock: Clock, near: Span) -> _Side | None:
    """Return what the nearest `opens` or `closes` says, on the side where verbs stand."""
    end = (
        near.end
        if answer.language.verb_last
        else min(clock.end + 2, _stretch(answer, clock.start, clock.end).end)
    )
    found = []
    for tag, side in _VERBS:
        for mark in answer.marks.within(tag, near.start, end):
            follows = mark.start >= clock.end
            gap = mark.start - clock.end if follows else clock.start - mark.end
            found.append((follows != answer.language.verb_last, gap, side))
    return min(found)[2] if found else None


def _until(answer: Answer, clock: Clock, until: Mark | None) -> bool:
    at = answer.marks.ending("at", clock.start)
    longer = until is not None and at is not None and until.start < at.start
    return longer or answer.marks.at("until_after", clock.end) is not None


def _continued_side(answer: Answer, clock: Clock, near: Span) -> _Side | None:
    """`It closes at six, and at nine on Fridays` leaves out its second verb."""
    marks = answer.marks
    first = answer.layout.sentence(clock.start).start
    if not marks.within("days", *_stretch(answer, clock.start, clock.end)):
        return None
    closing = (
        *marks.within("closes", first, near.start),
        *marks.within("until", first, near.start),
    )
    if closing:
        return "either" if marks.within("opens", first, near.start) else "closes"
    return "opens" if marks.within("opens", first, near.start) else None


def _asked_side(answer: Answer) -> _Side | None:
    marks = answer.question.marks
    opens, closes = bool(marks.all("opens")), bool(marks.all("closes"))
    if opens or closes:
        return "closes" if closes and not opens else "either"
    return "either" if answer.question.is_about("hours", 0, len(answer.question)) else None


def _negation(answer: Answer, mark: Mark) -> Mark | None:
    clause = _stretch(answer, mark.start, mark.end)
    first = max(clause.start, mark.start - _NEGATION_REACH)
    last = min(clause.end, mark.end + _NEGATION_REACH * answer.language.verb_last + 1)
    found = answer.marks.within("negation", first, last)
    if answer.language.verb_last and not is_dense(answer.words[mark.start]):
        return next(iter(found), None)  # The denial may be the verb's own ending: `vermiyor`.
    return next((one for one in found if not mark.start <= one.start < mark.end), None)


def _closure(answer: Answer, mark: Mark) -> Saying | None:
    """Read `closed`, `not open` and their opposites."""
    marks = answer.marks
    stretch = _stretch(answer, mark.start, mark.end)
    if marks.within("part_of_day", *stretch) or marks.within("pause", *stretch):
        return None
    closed = bool(marks.at("closed", mark.start) or marks.at("closes", mark.start))
    negation = _negation(answer, mark)
    parts = (mark, negation) if negation else (mark,)
    span = min(part.start for part in parts), max(part.end for part in parts)
    return Saying(*span, "closed" if closed != bool(negation) else "open")


def open_or_closed(answer: Answer, start: int, end: int) -> Saying | None:
    """Return `open` if that is said of the days at `start:end`."""
    clause = answer.layout.clause(start, end)
    for tag in ("open", "closed"):
        for mark in answer.marks.within(tag, *clause):
            if (saying := _closure(answer, mark)) and saying.says == "open":
                return saying
    return None
