"""Opening hours in plain words, such as `Tue-Sun 10am-5pm, closed Mon`."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Any

from answerprobe.values.kinds.base import MisfitError
from answerprobe.values.kinds.hours.osm import MONTHS
from answerprobe.values.kinds.hours.week import EVERY_DAY, Periods, clock, spell_days
from answerprobe.values.local.clock import settle
from answerprobe.values.local.hour_terms import STOP, Term, terms_in
from answerprobe.values.local.vocabulary import locale_of

_MOST_DAYS = 21
_HOLIDAY = 7
_Rule = tuple[frozenset[int], Periods]


def read_hours(typed: str, tag: str) -> str:
    """Return the hours in OpenStreetMap's syntax, or raise MisfitError with the cause."""
    terms = terms_in(typed, tag)
    hours = [hour for term in terms if term.role == "period" for hour in term.value]
    locale = locale_of(tag)
    habits = {
        "twelve": tag.split("-")[0] == "en"
        or bool(locale and "H" not in locale.time_formats["short"].pattern),
        "full": any(hour.sure and not hour.worded for hour in hours),
    }
    starts = [at for at, term in enumerate(terms) if term.role == "season"]
    if not starts:
        return "; ".join(_spell(_week(terms, habits)))
    if starts[0]:
        raise MisfitError("a season must stand before its hours")
    rules: list[str] = []
    for start, end in pairwise([*starts, len(terms)]):
        season = "-".join(MONTHS[month - 1] for month in terms[start].value)
        week = _week(terms[start + 1 : end], habits)
        # In `Apr-Oct 9-18; Nov-Mar 10-16; closed Mon`, Monday may be closed all year.
        if end == len(terms) and rules and () in week.values() and "off" not in "".join(rules):
            raise MisfitError("a closed day must be named in each season that has it")
        rules += [f"{season} {rule}" for rule in _spell(week)]
    return "; ".join(rules)


def _week(terms: list[Term], habits: dict[str, bool]) -> dict[int, Periods]:
    terms = _with_late_days(_without_exceptions(terms))
    if not any(term.role == "period" for term in terms):
        raise MisfitError("it gives no times")
    if sum(term.role == "days" for term in terms) > _MOST_DAYS:
        raise MisfitError(f"it names more than {_MOST_DAYS} days")
    ranked = sorted(_groupings(terms, 0), key=_strain)
    if not ranked or (ranked[1:] and _strain(ranked[0]) == _strain(ranked[1])):
        raise MisfitError("it is unclear which days go with which times")
    pairs: dict[frozenset[int], list[Any]] = {}
    shut: list[_Rule] = []
    for group in ranked[0]:
        days = frozenset().union(*(term.value for term in group if term.role == "days"))
        if periods := [term.value for term in group if term.role == "period"]:
            pairs.setdefault(days or EVERY_DAY, []).extend(periods)
        else:
            shut.append((days, ()))
    return _laid_over([(days, settle(each, **habits)) for days, each in pairs.items()] + shut)


def _without_exceptions(terms: list[Term]) -> list[Term]:
    """Turn `except Monday` into fewer days, into a closure, or into nothing before its hours."""
    terms = list(terms)
    for at, term in enumerate(terms):
        if term.role == "except_after" and at and terms[at - 1].role == "days":
            terms[at] = term._replace(role="shut")
    while at := next((at for at, term in enumerate(terms) if term.role == "except"), 0):
        end = at + 1
        while end < len(terms) and terms[end].role == "days" and terms[end].gap < STOP:
            end += 1
        if terms[at - 1].role == "days" and end > at + 1:
            days = terms[at - 1].value.difference(*(term.value for term in terms[at + 1 : end]))
            if not days or days == terms[at - 1].value:
                break
            terms[at - 1 : end] = [terms[at - 1]._replace(value=days)]
        elif end == at + 2 < len(terms) and not terms[end].gap:
            terms[at : at + 2] = [terms[at + 1]._replace(gap=STOP)]
        elif terms[at - 1].role == "period":
            terms[at] = Term("shut", None, STOP)
        else:
            break
    if any(term.role.startswith("except") for term in terms):
        raise MisfitError("it is unclear what its exception applies to")
    return terms


def _with_late_days(terms: list[Term]) -> list[Term]:
    """After `daily 10-18`, `Thursday until 21` is from 10."""
    periods = [term.value for term in terms if term.role == "period"]
    if any(term.role == "until" for term in terms) and len(periods) != 1:
        raise MisfitError("it is unclear when the day with `until` begins")
    return [
        Term("period", (periods[0][0], term.value), term.gap) if term.role == "until" else term
        for term in terms
    ]


def _groupings(terms: list[Term], start: int) -> Iterator[list[list[Term]]]:
    """Yield each way to cut the terms into rules: days and what holds on them, in either order."""
    if start == len(terms):
        yield []
    for end in range(start + 1, len(terms) + 1):
        following = terms[end] if end < len(terms) else None
        alike = following is not None and following.role == terms[end - 1].role
        if following and alike and (following.role == "period" or not following.gap):
            continue
        if _is_rule(terms, start, end):
            yield from ([terms[start:end], *rest] for rest in _groupings(terms, end))


def _is_rule(terms: list[Term], start: int, end: int) -> bool:
    roles = [term.role for term in terms[start:end]]
    changes = sum(one != other for one, other in pairwise(roles))
    if "days" in roles:
        return changes == 1 and roles.count("shut") <= 1
    # Times without days hold for every day, but `closed Sat 12-13` is a pause.
    first = all(term.role != "period" for term in terms[:start])
    return set(roles) == {"period"} and first and bool(start == 0 or terms[start].gap)


def _strain(groups: list[list[Term]]) -> tuple[int, int]:
    """Count the stops within rules, and the places where no sign parts two rules."""
    unmarked = 0
    for one, other in pairwise(groups):
        # `10-18 Mon, Tue closed` is as likely to close both days as to open one.
        closures = one[0].role == one[-1].role and other[-1].role == "shut"
        unmarked += not other[0].gap and not (closures and len(other[0].value or ()) == 1)
    return sum(term.gap == STOP for group in groups for term in group[1:]), unmarked


def _laid_over(rules: list[_Rule]) -> dict[int, Periods]:
    """A rule for fewer days replaces one for more, as in `daily 10-18, Thursday 10-21`."""
    rules = sorted(rules, key=lambda rule: -len(rule[0] - {_HOLIDAY}))
    for (wide, usual), (narrow, special) in combinations(rules, 2):
        # In `Mon-Fri 9-12, Thu 14-18`, Thursday may have both.
        meet = any(a < d and c < b for a, b in usual for c, d in special)
        replaces = narrow - {_HOLIDAY} < wide - {_HOLIDAY} and (meet or not special)
        if wide & narrow and usual != special and not replaces:
            raise MisfitError("it gives hours for one day twice")
    return {day: periods for days, periods in rules for day in days}


def _spell(week: dict[int, Periods]) -> Iterator[str]:
    days: dict[Periods, list[int]] = {}
    for day, periods in sorted(week.items(), key=lambda item: (not item[1], item[0])):
        days.setdefault(periods, []).append(day)
    for periods, own in days.items():
        named = [spell_days(frozenset(own) - {_HOLIDAY}), "PH" * (_HOLIDAY in own)]
        times = ",".join(f"{clock(opens)}-{clock(closes)}" for opens, closes in periods)
        yield f"{','.join(filter(None, named))} {times or 'off'}"
