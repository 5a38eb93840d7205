"""Facts with their typed values read."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from answerprobe.values.facts import Fact
from answerprobe.values.facts import Kind as KindName
from answerprobe.values.kinds import KINDS
from answerprobe.values.kinds.base import Judgment, Kind, MisfitError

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
        judgments = [self._rule_on(reading) for reading in readings]
        if len({judgment.verdict for judgment in judgments}) > 1:
            return Judgment("unverifiable", "it can be read in two ways, and they disagree")
        return judgments[0]

    def _rule_on(self, stated: Any) -> Judgment:
        assert self.kind.compare is not None
        judgments = [self.kind.compare(stated, value, self.tolerance) for value in self.values]
        best = min(judgments, key=lambda judgment: _BEST_FIRST.index(judgment.verdict))
        if best.verdict == "correct" and judgments[0].verdict != "correct":
            return ACCEPTED
        return best


@lru_cache(maxsize=1 << 12)
def _parsed(kind: KindName, typed: str) -> Any:
    """A value is read to check it, to spell it and to score by it, and facts share values."""
    return KINDS[kind].parse(typed)


def _read(fact: Fact) -> tuple[Reference, list[tuple[str, str]]]:
    kind = KINDS[fact.kind]
    values, tolerance, problems = [], None, []
    if fact.published and fact.value is None:
        problems.append(("value", "is missing; give it, or write published = false"))
    elif fact.published and fact.value is not None:
        for field, typed in (("value", fact.value), *(("accept", other) for other in fact.accept)):
            try:
                values.append(_parsed(fact.kind, typed))
            except MisfitError as error:
                problems.append((field, str(error)))
    if fact.tolerance is not None and values:
        try:
            if kind.parse_tolerance is None:
                raise MisfitError(f"A fact of kind {fact.kind} has none. List values in accept.")
            tolerance = kind.parse_tolerance(fact.tolerance, values[0])
        except MisfitError as error:
            problems.append(("tolerance", str(error)))
    return Reference(fact, kind, tuple(values), tolerance), problems


def fact_problems(fact: Fact) -> list[tuple[str, str]]:
    """Return each field that does not fit the fact's kind, with how to write it."""
    # The canonical spelling is what is registered, so it has to read back too.
    return _read(fact)[1] or _read(canonical_fact(fact))[1]


@lru_cache(maxsize=1 << 12)
def reference_to(fact: Fact) -> Reference:
    """Read a fact's values, or raise ValueError."""
    reference, problems = _read(fact)
    if problems:
        field, message = problems[0]
        raise ValueError(f"Fact {fact.id!r}, {field}: {message}")
    return reference


def canonical_fact(fact: Fact) -> Fact:
    """Return the fact with its values in their one spelling. A fact with problems is kept."""
    reference, problems = _read(fact)
    if problems or not reference.values:
        return fact
    value, *accept = map(reference.kind.spell, reference.values)
    tolerance = None if reference.tolerance is None else str(reference.tolerance)
    changes = {"value": value, "accept": tuple(accept), "tolerance": tolerance}
    return fact.model_copy(update=changes)
