"""Paired differences between two sides, and the correction for making many."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from answerprobe.stats import jackknife
from answerprobe.stats.student import t_critical, t_tails

_PADDING = 0.5
_SMALLEST_P = 1e-10
_NOISE = 1e-9


@dataclass(frozen=True, kw_only=True, slots=True)
class Difference:
    """The mean of the first side's shares minus the second's, with its 95% interval."""

    first: float
    second: float
    value: float
    low: float
    high: float
    p: float
    """Two-sided, and not corrected for other comparisons."""
    pairs: int
    clusters: int


def difference(clusters: Iterable[Sequence[tuple[float, float]]]) -> Difference:
    """Compare pairs of shares between 0 and 1, given cluster by cluster. One pair is the least."""
    groups = [pairs for pairs in clusters if pairs]
    sums = _sums(groups)
    count = sum(size for _, size in sums)
    value, margin, p = math.fsum(part for part, _ in sums) / count, 2.0, 1.0
    if len(sums) > 1:
        variance, df = padded_variance(groups)
        error = math.sqrt(variance)
        margin = t_critical(0.95, df) * error
        # Even if every cluster that differs leans one way, coins would do so this often.
        coins = 2 * 0.5 ** sum(abs(part) > _NOISE for part, _ in sums)
        p = min(1.0, max(t_tails(value / error, df), coins, _SMALLEST_P))
    return Difference(
        first=_rounded(math.fsum(a for pairs in groups for a, _ in pairs) / count),
        second=_rounded(math.fsum(b for pairs in groups for _, b in pairs) / count),
        value=_rounded(value),
        low=_rounded(max(-1.0, value - margin)),
        high=_rounded(min(1.0, value + margin)),
        p=round(p, 10),
        pairs=count,
        clusters=len(sums),
    )


def padded_variance(groups: Sequence[Sequence[tuple[float, float]]]) -> tuple[float, int]:
    """Return the variance of the mean difference, and its degrees of freedom."""
    sums = _sums(groups)
    count = sum(size for _, size in sums)
    # One cluster won by each side keeps a few alike clusters from looking certain.
    pad = _PADDING * count / len(sums)
    # A few large clusters among small ones leave the variance as unsure as few clusters do.
    df = max(1, round(count * count / sum(size * size for _, size in sums)) - 1)
    return jackknife.variance(jackknife.Clusters([*sums, (pad, pad), (-pad, pad)])), df


def _sums(groups: Sequence[Sequence[tuple[float, float]]]) -> list[tuple[float, int]]:
    return [(math.fsum(a - b for a, b in pairs), len(pairs)) for pairs in groups]


def holm(p_values: Sequence[float]) -> list[float]:
    """Return Holm's corrected p-values, in the order given."""
    corrected, floor = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = max(floor, (len(p_values) - rank) * p_values[index])
        corrected[index] = min(1.0, round(floor, 10))
    return corrected


def _rounded(number: float) -> float:
    return round(number, 6) + 0.0  # adding zero turns -0.0 into 0.0
