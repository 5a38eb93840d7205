"""Whether a business still trades: open, temporarily closed, or closed for good."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Literal

from answerprobe.values.facts import Fact
from answerprobe.values.kinds.base import (
    DIFFERENT,
    SAME,
    Judgment,
    Kind,
    Mention,
    MisfitError,
    read_typed,
)
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.layout import Span
from answerprobe.values.text.lexicon import Mark
from answerprobe.values.text.replies import opening_reply

Status = Literal["open", "temporarily closed", "closed", "not open"]
"""`not open` does not say for how long. An answer may say it, and a fact may not."""
_BY_KEY: dict[str, Status] = {"open": "open", "paused": "temporarily closed", "closed": "closed"}
_UNSAID = ("whether", "whether_after", "not_found", "silent", "advice", "future", "elsewhere")
_SOME_TIMES = ("days", "some_day", "part_of_day", "pause", "day_parts", "hour_sign", "oclock")
_DENIAL_REACH = 4


def find_for(
    answer: Answer, _: Fact, asked: bool, concerns: Callable[[Span], bool]
) -> Iterator[Mention[Status]]:
    """Find the one status that the answer gives. Plain words count before what is implied."""
    said = [one for one in _stated(answer) if concerns(Span(one.start, one.end))]
    if said:
        yield _settled(answer, said)
    elif reply := _reply(answer) if asked else None:
        yield reply
    else:
        implied = (one for one in _implied(answer, asked) if concerns(Span(one.start, one.end)))
        yield from sorted(implied, key=lambda one: one.readings == ("open",))[:1]


def _settled(answer: Answer, said: list[Mention[Status]]) -> Mention[Status]:
    """The first sentence decides. If it says both open and closed, only `reopened` settles it."""
    first = [one for one in said if one.start < answer.layout.sentence(said[0].start).end]
    for one in reversed(first):
        if answer.marks.within("opens", one.start, one.end) and one.readings != ("closed",):
            return one
    readings = sorted({one.readings[0] for one in first})
    return replace(said[0], readings=tuple(readings)) if "open" in readings else said[0]


def _is_said(answer: Answer, mark: Mark) -> bool:
    sentence, clause = answer.layout.sentence(mark.start), answer.layout.clause(*mark[:2])
    supposed = any(answer.marks.within(tag, *clause) for tag in _UNSAID)
    return not supposed and answer.word(sentence.end - 1) != "?"


def _is_for_some_times(answer: Answer, mark: Mark) -> bool:
    """A closed day is no closure, nor is the winter's."""
    marks, clause = answer.marks, answer.layout.clause(*mark[:2])
    spans = (
        (clause.start, mark.start),
        (mark.end, clause.end),
        *answer.layout.sentence(mark.start).headings[:2],
    )
    topics = {
        group for span in spans for m in marks.within("topics", *span) for group, _ in m.value
    }
    timed = any(marks.within(tag, *span) for tag in _SOME_TIMES for span in spans)
    return timed or not topics.isdisjoint(("season", "occasion"))


def _is_denied(answer: Answer, mark: Mark) -> bool:
    first, last = answer.layout.clause(*mark[:2])
    if answer.language.verb_last:
        return bool(
            answer.marks.within("negation", mark.end, min(last, mark.end + 2 * _DENIAL_REACH))
        )
    return bool(answer.marks.within("negation", max(first, mark.start - _DENIAL_REACH), mark.start))


def _stated(answer: Answer) -> Iterator[Mention[Status]]:
    marks = answer.marks.all("status")
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        # `Has closed for repairs` begins like a closure for good.
        if following and following.start < mark.end:
            continue
        status = _BY_KEY[mark.value]
        over = answer.marks.within("was", answer.layout.clause(*mark[:2]).start, mark.start)
        if status == "temporarily closed" and over:
            continue
        if _is_said(answer, mark) and (status == "open" or not _is_for_some_times(answer, mark)):
            if not _is_denied(answer, mark):
                yield Mention(mark.start, mark.end, (status,))
            elif status == "open" and not _is_for_some_times(answer, mark):
                yield Mention(mark.start, mark.end, ("not open",))
            elif status == "closed" and len(marks) == 1:
                yield Mention(mark.start, mark.end, ("open",))


def _reply(answer: Answer) -> Mention[Status] | None:
    """Read a yes or no by what the question proposes."""
    reply, question = opening_reply(answer), answer.question.marks
    proposed = [_BY_KEY[mark.value] for mark in question.all("status")]
    proposed += ["not open"] if question.all("closed") else ["open"] if question.all("open") else []
    if reply is None or not proposed or question.all("negation"):
        return None
    opposite: Status = "not open" if proposed[0] == "open" else "open"
    return Mention(reply.start, reply.end, (proposed[0] if reply.value else opposite,))


def _implied(answer: Answer, asked: bool) -> Iterator[Mention[Status]]:
    """`It is open on Sundays` says that it trades. A bare `closed` counts only if asked."""
    marks = answer.marks
    for mark in (*marks.all("open"), *(marks.all("closed") if asked else ())):
        clause = answer.layout.clause(mark.start, mark.end)
        opens = bool(marks.at("open", mark.start)) != _is_denied(answer, mark)
        past = any(marks.within(tag, *clause) for tag in ("was", "past"))
        timed = _is_for_some_times(answer, mark)
        counts = (asked or timed) and not past if opens else asked and not timed
        if counts and _is_said(answer, mark):
            yield Mention(mark.start, mark.end, ("open" if opens else "not open",))


def parse(typed: str) -> Status:
    plain = " ".join(typed.lower().replace("_", " ").split())
    found = [status for status in _BY_KEY.values() if status == plain] or read_typed(
        typed, lambda answer, _: _stated(answer)
    )
    if len(found) != 1 or found[0] == "not open":
        raise MisfitError(
            f"{typed!r} is no status. Write 'open', 'temporarily closed' or 'closed'."
        )
    return found[0]


def compare(stated: Status, registered: Status, _: None) -> Judgment:
    shut = stated == "not open" and registered != "open"
    return SAME if shut or stated == registered else DIFFERENT


KIND = Kind(parse=parse, spell=str, find_for=find_for, compare=compare, self_evident=True)
