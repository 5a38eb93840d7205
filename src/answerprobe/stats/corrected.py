"""Rates and differences as reviewers would have scored them, from a random sample of their labels.

The scorer's verdicts split the answers into strata, and each stratum takes the rate that the
reviewers found in it. An interval joins two margins: that of the draw of clusters, and that of
each stratum's sample. docs/reference/figures.md has the formulas.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from answerprobe.stats import paired, rates
from answerprobe.stats.paired import Difference
from answerprobe.stats.student import t_critical, t_tails


class Counts(NamedTuple):
    """Both are shares from 0 to 1. What reviewers call a refusal has no `total`."""

    hits: float
    total: float


class Trial(NamedTuple):
    """One thing in a rate's denominator, such as an asked fact of one answer."""

    part: Hashable
    """Its cluster in a rate, and its question in a difference."""
    answer: Hashable
    stratum: Hashable
    scored: Counts
    """The scorer's view, which stands only if nothing in the stratum was reviewed."""
    reviewed: Counts | None
    weight: float = 1


@dataclass(frozen=True, kw_only=True, slots=True)
class CorrectedRate:
    value: float
    low: float
    high: float
    clusters: int


class _Stratum(NamedTuple):
    mean: Counts
    weight: float
    sampled: float
    """The share of its weight that was reviewed."""
    size: float
    """The effective number of reviewed answers. The facts of one answer count as one."""

    @property
    def rate(self) -> float:
        return min(1, self.mean.hits / self.mean.total)

    @property
    def precision(self) -> float:
        return self.size / (1 - self.sampled)

    def grown(self, share: float) -> "_Stratum":
        """Return it as if `share` of the answers that are not reviewed yet were too."""
        sampled = self.sampled + share * (1 - self.sampled)
        size = self.size * sampled / self.sampled if self.sampled else self.weight * sampled
        return self._replace(sampled=sampled, size=size)


class Estimate:
    """The corrected rate of some trials. `value` is None if all are refusals."""

    def __init__(self, trials: Iterable[Trial]) -> None:
        grouped: dict[Hashable, list[Trial]] = defaultdict(list)
        for trial in trials:
            grouped[trial.stratum].append(trial)
        self._strata: list[_Stratum] = []
        self.filled: dict[Hashable, list[float]] = defaultdict(lambda: [0, 0])
        """Each part's hits and total, with its stratum's mean for a trial that has no label."""
        self.expanded: dict[Hashable, list[float]] = defaultdict(lambda: [0, 0])
        """The same, with each label standing for the unreviewed trials too."""
        for own in grouped.values():
            self._add(_stratum(own), own)
        hits, self.total = (math.fsum(each[i] for each in self.filled.values()) for i in (0, 1))
        self.value = min(1, hits / self.total) if self.total else None

    def _add(self, stratum: _Stratum, trials: Sequence[Trial]) -> None:
        if stratum.mean.total:
            self._strata.append(stratum)
        for trial in trials:
            filled, expanded = self.filled[trial.part], self.expanded[trial.part]
            for i, mean in enumerate(stratum.mean):
                error = trial.reviewed[i] - mean if trial.reviewed else 0
                filled[i] += trial.weight * (mean + error)
                expanded[i] += trial.weight * (mean + (error and error / stratum.sampled))

    def variance(self) -> float:
        """Return the variance that is due to reviewing a sample and not everything."""
        return math.fsum(
            share * share * each.rate * (1 - each.rate) / each.precision
            for share, each in self._open(0)
            if each.size
        )

    def margin(self, t: float, *, upward: bool, more: float = 0) -> float:
        """Return the sample's own margin, from the Wilson interval of each stratum."""
        gaps = (
            share * (rates.wilson(each.rate, each.precision, t)[upward] - each.rate)
            for share, each in self._open(more)
        )
        return math.hypot(*gaps)

    def _open(self, more: float) -> list[tuple[float, _Stratum]]:
        """Return the strata that are not wholly reviewed, each after its share of the total."""
        strata = (each.grown(more) for each in self._strata if more < 1)
        return [(e.weight * e.mean.total / self.total, e) for e in strata if e.sampled < 1]


def _stratum(trials: Sequence[Trial]) -> _Stratum:
    answers: dict[Hashable, float] = defaultdict(float)
    labelled = [(each.weight, each.reviewed) for each in trials if each.reviewed]
    for trial in trials:
        if trial.reviewed and trial.reviewed.total:
            answers[trial.answer] += trial.weight * trial.reviewed.total
    weight, reviewed = math.fsum(e.weight for e in trials), math.fsum(w for w, _ in labelled)
    known = labelled or [(each.weight, each.scored) for each in trials]
    mean = Counts(*(math.fsum(w * e[i] for w, e in known) / (reviewed or weight) for i in (0, 1)))
    squares = math.fsum(each * each for each in answers.values())
    size = math.fsum(answers.values()) ** 2 / squares if squares else 0
    return _Stratum(mean, weight, reviewed / weight, size)


def corrected_rate(estimate: Estimate, more: float = 0) -> CorrectedRate | None:
    """Return the rate with its 95% interval. The trials' parts are their clusters.

    `more` forecasts the interval had that share of the unreviewed answers been reviewed too.
    """
    if (value := estimate.value) is None:
        return None
    parts = [part for part, (_, total) in estimate.filled.items() if total]
    low, high = 0.0, 1.0
    if len(parts) > 1:
        filled = [Counts(*estimate.filled[part]) for part in parts]
        # Each cluster keeps its size, so that no pseudo-count can empty a denominator.
        expanded = [
            Counts(hits + value * (own.total - total), own.total)
            for own, (hits, total) in zip(
                filled, (estimate.expanded[p] for p in parts), strict=True
            )
        ]
        spread, least = rates.padded_variance(Counter(filled))
        variance = max(least, rates.padded_variance(Counter(expanded))[1] - estimate.variance())
        t = t_critical(0.95, len(parts) - 1)
        ends = rates.wilson(value, min(estimate.total, spread / variance), t)
        low = value - math.hypot(value - ends[0], estimate.margin(t, upward=False, more=more))
        high = value + math.hypot(ends[1] - value, estimate.margin(t, upward=True, more=more))
    value, low, high = (round(min(1.0, max(0.0, each)), 6) for each in (value, low, high))
    return CorrectedRate(value=value, low=low, high=high, clusters=len(parts))


def corrected_difference(
    first: Estimate, second: Estimate, clusters: Mapping[Hashable, Hashable]
) -> Difference | None:
    """Compare two estimates whose parts are the same questions, given each question's cluster."""
    if first.value is None or second.value is None:
        return None

    def pairs(view: str) -> list[list[tuple[float, float]]]:
        grouped = defaultdict(list)
        for question, cluster in clusters.items():
            shares = (_share(each, getattr(each, view)[question]) for each in (first, second))
            grouped[cluster].append((next(shares), next(shares)))
        return list(grouped.values())

    def margin(t: float, upward: bool) -> float:
        sides = first.margin(t, upward=upward), second.margin(t, upward=not upward)
        return math.hypot(t * error, *sides)

    filled = pairs("filled")
    found = paired.difference(filled)
    if found.clusters < 2:
        return found
    least, df = paired.padded_variance(filled)
    whole = paired.padded_variance(pairs("expanded"))[0]
    error = math.sqrt(max(least, whole - first.variance() - second.variance()))
    t, value = t_critical(0.95, df), found.value
    # The p-value is the level at which the interval would just reach zero.
    small, large = 0.0, abs(value) / error
    for _ in range(40):
        middle = (small + large) / 2
        small, large = (
            (middle, large) if margin(middle, value < 0) < abs(value) else (small, middle)
        )
    return replace(
        found,
        low=round(max(-1.0, value - margin(t, False)), 6),
        high=round(min(1.0, value + margin(t, True)), 6),
        p=max(found.p, round(t_tails(small, df), 10)),
    )


def _share(estimate: Estimate, counts: Sequence[float]) -> float:
    """Return one question's linear part of the rate. Their mean is the rate."""
    value = estimate.value or 0
    return value + (counts[0] - value * counts[1]) * len(estimate.filled) / estimate.total
