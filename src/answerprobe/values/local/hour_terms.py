"""The terms in typed opening hours: days, periods, `closed`. Every word must be accounted for."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from answerprobe.values.kinds.base import MisfitError
from answerprobe.values.kinds.hours.clock import read_clock
from answerprobe.values.kinds.hours.week import DAY, day_range
from answerprobe.values.local.clock import Hour
from answerprobe.values.local.vocabulary import inflected, names, vocabulary
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.language import load_language
from answerprobe.values.text.locale_names import WEEKDAYS
from answerprobe.values.text.tokens import is_dense, is_digits, is_word

COMMA, STOP = 1, 2
_BREAKS = dict.fromkeys(",，،", COMMA) | dict.fromkeys(";؛|\n()[]。.", STOP)
# The lists of a language file and of `words.toml`, by the part that they play here.
_FILE_ROLES = {
    **dict.fromkeys(("to", "until", "from_after"), "to"),
    **dict.fromkeys(
        ("open", "opens", "from", "at", "hour_sign", "oclock", "until_after", "nonstop"), "skip"
    ),
    **dict.fromkeys(("day_articles", "clock_articles", "next_day", "between_after"), "skip"),
    **dict.fromkeys(("closed", "closes"), "shut"),
    **{tag: tag for tag in ("and", "between", "always", "except", "except_after")},
}
_OWN_TAGS = ("to", "and", "skip", "shut", "always", "except", "except_after", "days", "months")
_OWN_ROLES = {"open": "skip"} | {tag: tag for tag in _OWN_TAGS}
_MEANINGS = ("days", "time", "shut", "always", "except", "except_after", "months")
_NOON = DAY // 2


class Term(NamedTuple):
    role: str
    """`days`, `period`, `until`, `season`, `shut`, `except` or `except_after`."""
    value: Any
    gap: int
    """What parts it from the term before: nothing, a COMMA or a STOP."""


class _Word(NamedTuple):
    text: str
    roles: dict[str, Any]


def terms_in(typed: str, tag: str) -> list[Term]:
    words = list(_words(Answer(typed, load_language(tag)), tag))
    terms: list[Term] = []
    at, gap, linked = 0, 0, False
    while at < len(words):
        text, roles = words[at]
        at, role, value = _range(words, at) or (at + 1, *_alone(words[at]))
        if role == "break":
            gap = max(gap, value)
        elif role == "skip":
            linked |= "to" in roles
        else:
            if linked and role == "days" and terms and terms[-1].role == "days":
                raise MisfitError(f"the range of days up to {text!r} is unclear")
            # Finnish and Hungarian mark a range by the days' endings alone.
            before_a_day = any("days" in word.roles for word in words[at : at + 1])
            if "inflected" in roles and len(value) == 1 and before_a_day:
                raise MisfitError(f"{text!r} may begin a range or a list of days")
            terms.append(Term(role, value, gap))
            gap, linked = 0, False
    return terms


def _alone(word: _Word) -> tuple[str, Any]:
    text, roles = word
    role = next((role for role in _MEANINGS if role in roles), None)
    if "always" in roles:
        return "period", (Hour(0, True), Hour(DAY, True))
    if role in ("time", "months"):
        raise MisfitError(f"{text!r} is not one end of a range")
    if role:
        return role, roles[role]
    if "break" in roles or "and" in roles:
        return "break", roles.get("break", COMMA)
    if roles.keys() & {"skip", "between"} or not text.strip("-–—"):
        return "skip", None
    raise MisfitError(f"{text!r} is not understood here")


def _range(words: list[_Word], at: int) -> tuple[int, str, Any] | None:
    """Read `Tue to Sun`, `10-17` or `April-October`, and return where it ends."""
    first = words[at].roles
    end = _other_end(words, at)
    last = words[end].roles if end else {}
    if "time" in first and "time" in last:
        return end + 1, "period", (first["time"], last["time"])
    if "until" in first and at and "days" in words[at - 1].roles:
        for end, word in enumerate(words[at + 1 : at + 3], at + 1):
            if "time" in word.roles:
                return end + 1, "until", word.roles["time"]
    if "days" in first and "days" in last:
        ends = (*first["days"], *last["days"])
        beyond = _other_end(words, end)
        if len(ends) != 2 or 7 in ends or (beyond and "days" in words[beyond].roles):
            raise MisfitError(f"the range of days from {words[at].text!r} is unclear")
        return end + 1, "days", day_range(*ends)
    if "months" in first and "months" in last:
        return end + 1, "season", (first["months"], last["months"])
    return None


def _other_end(words: list[_Word], at: int) -> int:
    """Return the word that a link such as `to` leads to from the one at `at`, or 0."""
    between = any("between" in word.roles for word in words[max(0, at - 2) : at])
    linked = "from" in words[at].roles
    for end, (_, roles) in enumerate(words[at + 1 :], at + 1):
        if roles.keys() & set(_MEANINGS):
            return end * linked
        if "to" in roles or (between and "and" in roles):
            linked = True
        elif "skip" not in roles:
            break
    return 0


def _words(answer: Answer, tag: str) -> Iterator[_Word]:
    """Yield the longest phrase at each place, with all the parts that it can play."""
    at, ends_a_word = 0, False
    found = list(_phrases(answer, tag))
    while at < len(answer):
        here = [(end, role, value) for start, end, role, value in found if start == at]
        end = max((end for end, _, _ in here), default=at + 1)
        roles = {role: value for stop, role, value in here if stop == end}
        if answer.words[at] in _BREAKS and not roles:
            roles = {"break": _BREAKS[answer.words[at]]}
        elif not roles and (day := inflected(answer.words[at], names(tag, "days"))) is not None:
            roles = {"days": frozenset([day]), "inflected": None}
        elif not roles and (month := inflected(answer.words[at], names(tag, "months"))):
            roles = {"months": month}
        if ends_a_word and "days" in roles and end == at + 1 and answer.joined(at):
            roles = {}  # The 日 of 営業日 is no Sunday.
        ends_a_word = is_dense(answer.words[end - 1]) and roles.keys() <= {"skip", "shut"}
        if "days" in roles and answer.marks.ending("from_after", end):
            roles["from"] = None  # Turkish marks a range on the day itself: salıdan pazara.
        text = answer.show(at, end)
        abbreviated = answer.word(end) == "." and is_word(answer.word(end - 1)) and len(text) < 7
        at = end + (abbreviated and "shut" not in roles)
        yield _Word(text, roles)


def _phrases(answer: Answer, tag: str) -> Iterator[tuple[int, int, str, Any]]:
    own = vocabulary(tag).scan(answer.words)
    for start, end, _ in own.all("workdays"):
        raise MisfitError(f"{answer.show(start, end)!r} may or may not include Saturday")
    for marks, roles in ((answer.marks, _FILE_ROLES), (own, _OWN_ROLES)):
        for name, role in roles.items():
            yield from ((start, end, role, value) for start, end, value in marks.all(name))
    yield from ((start, end, "until", None) for start, end, _ in answer.marks.all("until"))
    for start, end, days in (*answer.marks.all("days"), *answer.marks.all("short_days")):
        if days != "rest":
            yield start, end, "days", frozenset(map(WEEKDAYS.index, days.split()))
    for at in range(len(answer)):
        clock = read_clock(answer, at)
        if not clock or not (clock.marked or is_digits(answer.words[at])):
            continue
        start, end, ((minutes, sure),), _ = clock
        parts = ("day_parts", "day_parts_before", "clock_times")
        worded = any(answer.marks.within(part, start, end) for part in parts)
        if not worded and answer.word(end) == "h" and answer.joined(end):
            digits = answer.word(end + 1)
            if answer.joined(end + 1) and len(digits) == 2 and "00" <= digits < "60":
                minutes, end = minutes + int(digits), end + 2  # 9h30
        yield start, end, "time", Hour(minutes, sure, worded)
        # Without a language file, only Unicode's words tell the halves of the day.
        for part in () if worded or answer.language.covered or minutes >= 13 * 60 else ("am", "pm"):
            hour = Hour(minutes % _NOON + _NOON * (part == "pm"), True, True)
            if before := own.ending(part, start):
                yield before.start, end, "time", hour
            elif after := own.at(part, end):
                yield start, after.end, "time", hour
