"""Rates with intervals that allow for clustering."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from answerprobe.stats import jackknife
from answerprobe.stats.student import t_critical

METHOD = "95% Wilson interval with a t quantile and a jackknife effective sample size"
FEW_CLUSTERS = 10
"""Below this many clusters, an interval's coverage was not measured."""

_PADDING = 0.75


@dataclass(frozen=True, kw_only=True, slots=True)
class Rate:
    """A proportion of observations. With no denominator, its value and interval are None."""

    hits: int
    total: int
    value: float | None
    low: float | None
    high: float | None
    clusters: int
    unit: str
    """What a cluster is, such as "subject"."""
    excluded: int
    """Slots left out because they were refused, cut off, timed out or failed."""
    method: str = METHOD


def rate(clusters: Iterable[tuple[int, int]], *, unit: str = "cluster", excluded: int = 0) -> Rate:
    """Return the rate over `(hits, total)` pairs, one for each cluster."""
    alike = Counter(clusters)
    if len(alike) > 1:
        return rate_of_alike(alike, unit, excluded)
    return _uniform_rate(tuple(alike.items()), unit, excluded)


@lru_cache(1024)
def _uniform_rate(alike: tuple[tuple[tuple[int, int], int], ...], unit: str, excluded: int) -> Rate:
    """A breakdown by subject has thousands of small rates, and most are the same."""
    return rate_of_alike(dict(alike), unit, excluded)


def rate_of_alike(clusters: Mapping[tuple[int, int], int], unit: str, excluded: int) -> Rate:
    """Return the same, given how many clusters have each pair."""
    counts = jackknife.Clusters(
        {pair: times for pair, times in clusters.items() if pair[1] and times}
    )
    hits, total = map(round, jackknife.sums(counts))
    value = low = high = None
    if total:
        value, low, high = hits / total, 0.0, 1.0
        if counts.total() > 1:  # one cluster says nothing about the spread between clusters
            spread, variance = padded_variance(counts)
            t = t_critical(0.95, counts.total() - 1)
            low, high = wilson(value, min(total, spread / variance), t)
    return Rate(
        hits=hits,
        total=total,
        value=value,
        low=low,
        high=high,
        clusters=counts.total(),
        unit=unit,
        excluded=excluded,
    )


def expected_margin(sizes: Sequence[int], correlation: float) -> float:
    """Return about half the width of the interval that a rate of 50% would get.

    `correlation` is that between two observations of one cluster.
    """
    if len(sizes) < 2:
        return 0.5
    total = sum(sizes)
    pad = _PADDING * total / len(sizes)
    whole = total + 2 * pad
    # The jackknife's expectation: each cluster's variance, over what is left without it.
    terms = [n * (1 + (n - 1) * correlation) / (whole * (whole - n)) for n in sizes]
    terms += [pad * pad / (whole * (whole - pad))] * 2
    low, high = wilson(0.5, min(total, 1 / math.fsum(terms)), t_critical(0.95, len(sizes) - 1))
    return (high - low) / 2


def padded_variance(counts: jackknife.Clusters) -> tuple[float, float]:
    """Return the variance of one observation, and that of the rate."""
    hits, total = jackknife.sums(counts)
    # An all-right and an all-wrong cluster keep a few alike clusters from looking certain.
    pad = _PADDING * total / counts.total()
    share = (hits + pad) / (total + 2 * pad)
    return share * (1 - share), jackknife.variance(counts + Counter([(pad, pad), (0.0, pad)]))


def wilson(value: float, size: float, t: float) -> tuple[float, float]:
    if not size:
        return 0.0, 1.0
    spread = t * t / size
    centre = (value + spread / 2) / (1 + spread)
    half = math.sqrt(spread * value * (1 - value) + spread * spread / 4) / (1 + spread)
    # Six places are more than any study can resolve.
    return min(value, round(max(0.0, centre - half), 6)), max(value, round(centre + half, 6))
