"""Rates with intervals that allow for clustering."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from answerprobe.stats.student import t_critical

METHOD = "95% Wilson interval with a t quantile and a jackknife effective sample size"
_PADDING = 0.75


@dataclass(frozen=True, kw_only=True)
class Rate:
    """A proportion of observations. With no denominator, its value and interval are None."""

    hits: int
    total: int
    value: float | None
    low: float | None
    high: float | None
    clusters: int
    excluded: int
    """Slots left out because they were refused, cut off, timed out or failed."""
    method: str = METHOD


def rate(clusters: Iterable[tuple[int, int]], *, excluded: int = 0) -> Rate:
    """Return the rate over `(hits, total)` pairs, one for each cluster."""
    # Sorted, so that rounding cannot depend on the order of arrival.
    counts = sorted(pair for pair in clusters if pair[1])
    hits, total = sum(h for h, _ in counts), sum(n for _, n in counts)
    value = low = high = None
    if total:
        value = hits / total
        low, high = _interval(value, total, counts)
    return Rate(
        hits=hits,
        total=total,
        value=value,
        low=low,
        high=high,
        clusters=len(counts),
        excluded=excluded,
    )


def _interval(value: float, total: int, counts: list[tuple[int, int]]) -> tuple[float, float]:
    if len(counts) == 1:
        return 0.0, 1.0  # one cluster says nothing about the spread between clusters
    size = min(total, _effective_size(counts, total))
    spread = t_critical(0.95, len(counts) - 1) ** 2 / size
    centre = (value + spread / 2) / (1 + spread)
    half = math.sqrt(spread * value * (1 - value) + spread**2 / 4) / (1 + spread)
    # Six places are more than any study can resolve, and the same on every platform.
    return min(value, round(max(0.0, centre - half), 6)), max(value, round(centre + half, 6))


def _effective_size(counts: list[tuple[int, int]], total: int) -> float:
    """Return how many independent observations would give the jackknife's variance."""
    # An all-right and an all-wrong cluster keep a few alike clusters from looking certain.
    pad = _PADDING * total / len(counts)
    padded = [*counts, (pad, pad), (0, pad)]
    hits, size = sum(h for h, _ in padded), sum(n for _, n in padded)
    without = [(hits - h) / (size - n) for h, n in padded]
    mean = sum(without) / len(without)
    variance = sum((share - mean) ** 2 for share in without) * (len(padded) - 1) / len(padded)
    return hits / size * (1 - hits / size) / variance
