"""Hold the claims of a statement against a page, with the rules that read answers."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from answerprobe.questions.claims import Claim
from answerprobe.questions.scorers.base import Case
from answerprobe.questions.scorers.rules.check import check_answer
from answerprobe.questions.sources.belonging import (
    SELF_EVIDENT,
    VALUE,
    Belonging,
    plain_words,
    words_of,
)
from answerprobe.questions.sources.passages import around, selection, terms
from answerprobe.values.facts import Fact
from answerprobe.values.references import reference_to
from answerprobe.values.text.own_language import LanguageFile

_DAYS = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")
_DAY = "|".join(_DAYS)
_HOURS = re.compile(rf"((?:(?:{_DAY})[-,]?)+) (off|(?:\d\d:\d\d-\d\d:\d\d,?)+)")
_LEAST_TELLING, _SHORT_LINE = 4, 60
_DISTINCTIVE = ("money", "quantity", "date", "url", "list")
"""The very same value is seldom there by chance, but another one often is."""


class Comparison(NamedTuple):
    same: bool
    """The page gives the claimed values. If not, it gives another."""
    passages: tuple[str, ...]


def compared(case: Case, claims: Sequence[Claim], text: str, *, strict: bool) -> Comparison | None:
    """Return None unless the values are plainly the subject's, and the passages show the same.

    So whoever has only those passages can check the values. `strict` is for when a judge can read
    what is in doubt.
    """
    if found := _together([_compare(case, claim, text, strict) for claim in claims]):
        again = shown(case, claims, "\n".join(found.passages))
        return found if again and again.same == found.same else None
    return None


def shown(case: Case, claims: Sequence[Claim], passages: str) -> Comparison | None:
    """Return what quoted passages show, taking it that they are about the subject."""
    return _together([_compare(case, claim, passages, None) for claim in claims])


def says_more(case: Case, claims: Sequence[Claim], statement: str) -> bool:
    """Whether a statement has words beside its values and those that name their facts.

    That the page has those words too would prove nothing: it may deny them.
    """
    facts = [fact for fact in case.facts if any(claim.fact == fact.id for claim in claims)]
    # A judge's quote, or one for a yes or no, may be a whole sentence.
    values = [c.quote if c.by == "rule" and c.kind != "yesno" else c.value for c in claims]
    rest = words_of(re.sub(r"https?://\S+", " ", statement)) - words_of(*values)
    return bool(rest - plain_words(facts, case.language))


def may_give(case: Case, claim: Claim, text: str) -> bool:
    """Whether a claim's value stands anywhere on a page, whatever it is said of."""
    fact = next((each for each in case.facts if each.id == claim.fact), None)
    if fact is None or _has(text, claim.quote):
        return True
    text, claimed = selection(text, claim.quote, case.question), _as_claimed(fact, claim)
    read = _claims_in(text, (claimed or fact,), fact.id, case.language, "", case.language_file)
    if fact.kind == "hours":
        return any(_week(each.value).items() & _week(claim.value).items() for each in read)
    return any(e.value == claim.value or (claimed and e.verdict == "correct") for e in read)


def _together(each: Sequence[Comparison | None]) -> Comparison | None:
    """One other value is enough to differ."""
    differing = [found for found in each if found and not found.same]
    if not differing and not (each and all(each)):
        return None
    passages = (p for found in differing or filter(None, each) for p in found.passages)
    return Comparison(not differing, tuple(dict.fromkeys(passages)))


def _compare(case: Case, claim: Claim, text: str, strict: bool | None) -> Comparison | None:
    """With None for `strict`, it is not asked whose a value is."""
    fact = next((each for each in case.facts if each.id == claim.fact), None)
    if fact is None:
        return None
    whole, labels = text, _labels(case, fact)
    if fact.kind not in (*SELF_EVIDENT, "hours"):
        text = _without_other_prose(text, labels | terms(f"{fact.subject} {claim.quote}"))
    claimed = _as_claimed(fact, claim)
    facts = tuple(claimed if claimed and each is fact else each for each in case.facts)
    # A page's "No." is no reply to the question.
    question = "" if fact.kind == "yesno" else case.question
    read = _claims_in(text, facts, fact.id, case.language, question, case.language_file)
    given = [each for each in read if each.fact == fact.id and each.verdict != "unverifiable"]
    if fact.kind == "hours":
        same, other = _by_day(claim, given)
    else:
        is_right = bool(claimed) or claim.verdict == "correct"
        same = [e for e in given if e.value == claim.value or (is_right and e.verdict == "correct")]
        # Two wrong values that could not be compared may be one value in two spellings.
        other = [e for e in given if e not in same and (is_right or e.verdict == "correct")]
        labelled = partial(_is_labelled, labels, text)
        if fact.kind not in SELF_EVIDENT:
            other = list(filter(labelled, other))
        if fact.kind not in (*SELF_EVIDENT, *_DISTINCTIVE):
            same = list(filter(labelled, same))
        # The value may stand elsewhere on the page, as another price or a second number.
        elsewhere = any(each.value == claim.value for each in read) or _has(whole, claim.quote)
        if other and (same or other[1:] or (elsewhere and fact.kind not in ("yesno", "status"))):
            return None
    if not (found := other or same):
        return None
    if strict is not None:
        belonging, marked = Belonging(fact, case.facts, case.language, strict=strict), whole
        for each in given if fact.kind != "yesno" else ():  # whose quote is a whole sentence
            marked = marked[: each.start] + VALUE * len(each.quote) + marked[each.end :]
        if not all(belonging.holds(marked, each.start) for each in found):
            return None
    return Comparison(not other, tuple(around(whole, each.start, each.end) for each in found[:7]))


def _labels(case: Case, fact: Fact) -> set[str]:
    """Return the stems of the words that say what a fact is."""
    words = terms(" ".join([fact.label, *fact.cues])) | terms(case.question) & terms(case.answer)
    return {term[:5] for term in words - terms(fact.subject) if _is_telling(term)}


def _without_other_prose(text: str, words: set[str]) -> str:
    """Blank long lines without the label, subject or value. They are slow, and decide nothing."""
    lines = text.split("\n")
    matters = [len(e) < _SHORT_LINE or any(w in e.casefold() for w in words) for e in lines]
    return "\n".join(e if any(matters[n : n + 2]) else " " * len(e) for n, e in enumerate(lines))


def _is_labelled(labels: set[str], text: str, value: Claim) -> bool:
    """A page was not asked the question, so a value there may be about anything.

    Its label is in its line, or in the line above if it stands alone.
    """
    *above, line = around(text, value.start, value.end).casefold().split("\n", 1)
    stands_alone = not any(map(_is_telling, terms(line) - terms(value.quote)))
    words = " ".join([*above, line]) if stands_alone or "\n" in value.quote else line
    return any(label in words for label in labels)


def _is_telling(term: str) -> bool:
    return (len(term) >= _LEAST_TELLING or term >= "\u4e00") and not term.isdigit()


def _as_claimed(fact: Fact, claim: Claim) -> Fact | None:
    """Return the fact as a wrong claim would have it, so that any spelling of that is found."""
    if claim.verdict == "correct" or fact.kind in ("hours", "list"):
        return None
    changes = {"value": claim.value, "published": True, "accept": (), "tolerance": None}
    claimed = fact.model_copy(update=changes)
    try:
        reference_to(claimed)
    except ValueError:
        return None
    return claimed


def _by_day(claim: Claim, given: Sequence[Claim]) -> tuple[list[Claim], list[Claim]]:
    """Return the page's hours that together bear out a claim, and those that go against it."""
    stated = _week(claim.value)
    weeks = [(each, _week(each.value)) for each in given]
    touching = [(each, week) for each, week in weeks if week.keys() & stated.keys()]
    times = {day: {week[day] for _, week in touching if day in week} for day in stated}
    if any(len(each) > 1 for each in times.values()):
        return [], []  # as with summer and winter hours
    other = [e for e, week in touching if any(stated.get(d, t) != t for d, t in week.items())]
    return [each for each, _ in touching] if all(times.values()) else [], other


def _week(value: str) -> dict[str, str]:
    """Return the times of each day, or none at all unless the whole value is of that form."""
    week: dict[str, str] = {}
    for rule in value.split("; "):
        if not (found := _HOURS.fullmatch(rule)):
            return {}
        for days in found[1].split(","):
            first, last = _DAYS.index(days[:2]), _DAYS.index(days[-2:])
            week |= dict.fromkeys((_DAYS * 2)[first : first + (last - first) % 7 + 1], found[2])
    return week


def _has(text: str, quote: str) -> bool:
    return bool(re.search(rf"(?<!\d){re.escape(quote)}(?![.,]?\d)", text, re.IGNORECASE))


@lru_cache(maxsize=256)
def _claims_in(
    text: str,
    facts: tuple[Fact, ...],
    asked: str,
    language: str,
    question: str,
    own: LanguageFile | None,
) -> tuple[Claim, ...]:
    return check_answer(
        text, facts, language=language, question=question, asks=[asked], language_file=own
    ).claims
