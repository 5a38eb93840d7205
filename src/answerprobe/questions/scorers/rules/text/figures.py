"""Text values that are dates, counts or measures. The typed kinds read and compare them."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from answerprobe.questions.scorers.rules.text.terms import (
    MOST_HITS,
    Finding,
    Grade,
    Hit,
    Term,
    Wording,
)
from answerprobe.questions.scorers.rules.text.topic import Topic
from answerprobe.questions.scorers.rules.text.values import Value
from answerprobe.values.kinds import date
from answerprobe.values.kinds.base import Kind, Mention

_NEARBY = 6
GRADES: dict[str, Grade] = {"correct": "same", "unverifiable": "near", "incorrect": "other"}


class Figures:
    """The dates and quantities of an answer, read when a value first needs them."""

    def __init__(self, answer: Wording) -> None:
        self._answer = answer
        self._dates: list[Mention[date.Date]] | None = None
        self._measures: dict[Kind[Any], list[Mention[Any]]] = {}

    def dates(self, value: Value) -> list[Mention[date.Date]]:
        if self._dates is None:
            self._dates = sorted(
                date.find(self._answer.text.fresh(), value.dates), key=lambda m: m.start
            )
        return self._dates[: 2 * MOST_HITS]

    def measures(self, kind: Kind[Any]) -> list[Mention[Any]]:
        if kind not in self._measures:
            found = kind.find(self._answer.text.fresh(), ()) if kind.find else ()
            self._measures[kind] = list(islice(found, 2 * MOST_HITS))
        return self._measures[kind]


def find_date(
    answer: Wording, figures: Figures, value: Value, values: Sequence[Value]
) -> list[Finding]:
    """Grade each date in the answer. A vaguer date does not make up for a wrong one."""
    findings, wrong_years = [], set()
    for mention in figures.dates(value):
        grades = {_grade(stated, value) for stated in mention.readings}
        stated = mention.readings[0]
        span = mention.start, mention.end
        if grades == {"same"} and _is_contradicted(stated, values):
            findings.append(Finding(*span, "other", "it has the year, but another day in it"))
        elif grades == {"same"}:
            vaguer = stated.precision < max(one.precision for one in value.dates)
            # In a language without a data file, a day and month may have gone unread.
            unread = not answer.text.language.covered
            if not (vaguer and (unread or stated.year in wrong_years)):
                findings.append(Finding(*span, "same", "it is the registered date"))
        elif grades == {"other"}:
            wrong_years.add(stated.year)
            findings.append(Finding(*span, "other", "it is another date"))
        else:
            findings.append(Finding(*span, "near", "it may be the registered date"))
    return findings


def _is_contradicted(stated: date.Date, values: Sequence[Value]) -> bool:
    """Whether the date misses all that are registered in its year. An accepted year is no help."""
    exact = [v for v in values if any(d.year == stated.year and d.month for d in v.dates)]
    return bool(exact) and all(_grade(stated, value) == "other" for value in exact)


def _grade(stated: date.Date, value: Value) -> str:
    grades = set()
    for registered in value.dates:
        if registered.year is None:
            agrees = (stated.month, stated.day) == (registered.month, registered.day)
            grades.add("same" if agrees else "other")
        elif registered.last_year:
            first, last = stated.year or 0, stated.last_year or stated.year or 0
            inside = registered.year <= first and last <= registered.last_year
            apart = last < registered.year or first > registered.last_year
            grades.add("same" if inside else "other" if apart else "near")
        elif stated.last_year and registered.year in (stated.year, stated.last_year):
            decade = stated.last_year % 10 == 9 and stated.last_year - 9 == stated.year
            grades.add("near" if decade else "same")
        else:
            verdict = date.compare(stated, registered, None).verdict
            grades.add(GRADES[verdict])
    return next(grade for grade in ("same", "near", "other") if grade in grades)


def find_figure(answer: Wording, figures: Figures, value: Value, topic: Topic) -> list[Finding]:
    """Find a value such as `nine seasons` or `420 mg`: its numbers must all be there."""
    findings = list(_measures(figures, *value.measure)) if value.measure else []
    graded = {at for finding in findings for at in range(finding.start, finding.end)}
    findings += _other_counts(answer, value, graded)
    first, *others = (term for term in value.terms if term.number is not None)
    for hit in answer.hits(first):
        if hit.start not in graded and _is_stated(answer, hit):
            found = [hit, *(_nearby(answer, term, hit) for term in others)]
            near = [other for other in found if other]
            span = min(h.start for h in near), max(h.end for h in near)
            if len(near) == len(found) and _counts_the_same(answer, value, hit, topic):
                findings.append(Finding(*span, "same", "it has the registered number"))
            elif not others or len(near) > 1:
                findings.append(Finding(*span, "near", "it has a part of the registered value"))
    return findings


def _measures(figures: Figures, kind: Kind[Any], registered: Any) -> Iterator[Finding]:
    assert kind.compare is not None
    for mention in figures.measures(kind):
        if kind.comparable(mention.readings[0], registered) and not mention.faint:
            verdict, reason = min(kind.compare(one, registered, None) for one in mention.readings)
            yield Finding(mention.start, mention.end, GRADES[verdict], reason)


def _other_counts(answer: Wording, value: Value, graded: set[int]) -> Iterator[Finding]:
    """Find `14 galleries` for `12 galleries`, and `floor 2` for `third floor`."""
    numbers = {term.number for term in value.terms if term.number is not None}
    nouns = [term for term in value.terms if term.number is None]
    for hit in answer.hits(nouns[0]) if len(numbers) == len(nouns) == 1 else ():
        beside = (answer.numbers.get(at) for at in (hit.start - 1, hit.start - 2, hit.end))
        for mark in beside:
            touches = mark and (mark.end == hit.start or mark.start == hit.end)
            if mark and touches and mark.value not in numbers and mark.start not in graded:
                start, end = min(mark.start, hit.start), max(mark.end, hit.end)
                if not answer.is_footnote(mark.start):
                    yield Finding(start, end, "other", "it has another number")


def _is_stated(answer: Wording, hit: Hit) -> bool:
    """Whether the number is neither a citation nor the day of a date."""
    text = answer.text
    dated = text.marks.ending("months", hit.start) or text.marks.at("months", hit.end)
    return not (answer.is_footnote(hit.start) or (dated and len(text.words[hit.start]) < 3))


def _nearby(answer: Wording, term: Term, anchor: Hit) -> Hit | None:
    hits = (hit for hit in answer.hits(term) if hit != anchor)
    return next((hit for hit in hits if abs(hit.start - anchor.start) <= 2 * _NEARBY), None)


def _counts_the_same(answer: Wording, value: Value, hit: Hit, topic: Topic) -> bool:
    words = [term for term in value.terms if term.number is None]
    if any(_nearby(answer, term, hit) for term in words):
        return True
    text = answer.text
    if text.words[hit.start].isalpha() and answer.numbers.get(hit.start, hit)[2] == 1:
        # `One` and `first` are everyday words, so they must count what was asked.
        return len(text) <= _NEARBY or topic.is_known(hit.end) or not text.word(hit.end).isalpha()
    # One digit is too common to stand for `season 4` beside another noun.
    counts_else = text.is_content(hit.end) and not topic.is_known(hit.end)
    return not (words and counts_else and len(text.words[hit.start]) == 1)
