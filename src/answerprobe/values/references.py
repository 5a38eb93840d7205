"""Facts with their typed values read."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from answerprobe.values.facts import Fact
from answerprobe.values.facts import Kind as KindName
from answerprobe.values.kinds import KINDS
from answerprobe.values.kinds.base import Judgment, Kind, MisfitError, UnclearError
from answerprobe.values.local import local_spelling
from answerprobe.values.missing import is_missing

ACCEPTED = Judgment("correct", "it is an accepted value")
_BEST_FIRST = ("correct", "unverifiable", "incorrect")


@dataclass(frozen=True)
class Reference:
    """A fact, ready to be compared with. An unpublished fact has no values."""

    fact: Fact
    kind: Kind[Any]
    values: tuple[Any, ...]
    tolerance: Any

    def fits(self, readings: tuple[Any, ...]) -> bool:
        """Whether a stated value can be about this fact at all."""
        return not self.values or any(self.kind.comparable(readings[0], v) for v in self.values)

    def rule(self, readings: tuple[Any, ...]) -> Judgment:
        """Rule on a stated value. Its readings must agree, or it is unverifiable."""
        if not self.fact.published:
            return Judgment("invented", "it gives a value that is registered as not published")
        if len(readings) == 1:
            return self._rule_on(readings[0])
        judgments = [self._rule_on(reading) for reading in readings]
        if len({judgment.verdict for judgment in judgments}) > 1:
            return Judgment("unverifiable", "it can be read in two ways, and they disagree")
        return judgments[0]

    def _rule_on(self, stated: Any) -> Judgment:
        assert self.kind.compare is not None
        judgments = [self.kind.compare(stated, value, self.tolerance) for value in self.values]
        if len(judgments) == 1:
            return judgments[0]
        best = min(judgments, key=lambda judgment: _BEST_FIRST.index(judgment.verdict))
        if best.verdict == "correct" and judgments[0].verdict != "correct":
            return ACCEPTED
        return best


@lru_cache(maxsize=1 << 12)
def _parsed(kind: KindName, typed: str) -> Any:
    """A value is read to check it, to spell it and to score by it, and facts share values."""
    return KINDS[kind].parse(typed)


@lru_cache(maxsize=1 << 12)
def _value(kind: KindName, typed: str, language: str | None) -> Any:
    """Read a neutral spelling if it is one, and else the local one. Hours may be in English."""
    try:
        return _parsed(kind, typed)
    except MisfitError as error:
        errors = [error]
    for tag in filter(None, (language, "en" if kind == "hours" else None)):
        try:
            if spelled := local_spelling(kind, typed, tag):
                return _parsed(kind, spelled)
        except UnclearError:
            raise
        except MisfitError as error:
            errors.append(error)
    raise errors[:2][-1]


def _tolerance(fact: Fact, typed: str, value: Any, language: str | None) -> Any:
    parse = KINDS[fact.kind].parse_tolerance
    if parse is None:
        raise MisfitError(f"A fact of kind {fact.kind} has none. List values in accept.")
    try:
        return parse(typed, value)
    except MisfitError:
        for kind in ("number", "money" if fact.kind == "money" else "quantity"):
            if language and (spelled := local_spelling(kind, typed.lstrip("± "), language)):
                return parse(spelled, value)
        raise


def _read(fact: Fact, language: str | None = None) -> tuple[Reference, list[tuple[str, str]]]:
    values, tolerance, problems = [], None, []
    if fact.published and fact.value is None:
        problems.append(("value", "is missing; give it, or write published = false"))
    for field, typed in fact.typed_values():
        try:
            values.append(_value(fact.kind, typed, language))
        except MisfitError as error:
            problems.append((field, str(error)))
    if fact.tolerance is not None and values:
        try:
            tolerance = _tolerance(fact, fact.tolerance, values[0], language)
        except MisfitError as error:
            problems.append(("tolerance", str(error)))
    return Reference(fact, KINDS[fact.kind], tuple(values), tolerance), problems


def fact_problems(
    fact: Fact, language: str | None = None, *, registered: bool = False
) -> list[tuple[str, str]]:
    """Return each field that does not fit the fact's kind, with how to write it.

    `language` is the BCP 47 tag of the locale that it was typed in. A fact that is already
    `registered` keeps even a value such as `nan`, since its study must still open.
    """
    if missing := [] if registered else missing_values(fact):
        return missing
    # The canonical spelling is what is registered, so it has to read back too.
    return _read(fact, language)[1] or _read(canonical_fact(fact, language))[1]


def missing_values(fact: Fact) -> list[tuple[str, str]]:
    advice = "Give the value, or leave the fact out."
    if fact.kind == "text":
        advice += " If it is the real value, end it with a full stop."
    return [
        (field, f"{typed!r} is what a program writes for a missing value. {advice}")
        for field, typed in fact.typed_values()
        if any(map(is_missing, typed.split(";") if fact.kind == "list" else [typed]))
    ]


@lru_cache(maxsize=1 << 12)
def reference_to(fact: Fact) -> Reference:
    """Read a fact's values, or raise ValueError."""
    reference, problems = _read(fact)
    if problems:
        field, message = problems[0]
        raise ValueError(f"Fact {fact.id!r}, {field}: {message}")
    return reference


def canonical_fact(fact: Fact, language: str | None = None) -> Fact:
    """Return the fact with its values in their one spelling. A fact with problems is kept."""
    reference, problems = _read(fact, language)
    if problems or not reference.values:
        return fact
    value, *accept = map(reference.kind.spell, reference.values)
    tolerance = None if reference.tolerance is None else str(reference.tolerance)
    changes = {"value": value, "accept": tuple(accept), "tolerance": tolerance}
    return fact.model_copy(update=changes)
