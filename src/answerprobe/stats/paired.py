"""Paired differences between two sides, and the correction for making many."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, starmap
from operator import itemgetter, sub

from answerprobe.stats import jackknife
from answerprobe.stats.student import t_critical, t_tails

_PADDING = 0.5
_SMALLEST_P = 1e-10
_NOISE = 1e-9
_FIRST, _SECOND = itemgetter(0), itemgetter(1)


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
    pairs = list(chain.from_iterable(groups))
    count = len(pairs)
    value, margin, p = math.fsum(map(_FIRST, sums.elements())) / count, 2.0, 1.0
    if len(groups) > 1:
        variance, df = _padded_variance(sums)
        error = math.sqrt(variance)
        margin = t_critical(0.95, df) * error
        # Even if every cluster that differs leans one way, coins would do so this often.
        coins = 2 * 0.5 ** sum(n for (part, _), n in sums.items() if abs(part) > _NOISE)
        p = min(1.0, max(t_tails(value / error, df), coins, _SMALLEST_P))
    return Difference(
        first=_rounded(math.fsum(map(_FIRST, pairs)) / count),
        second=_rounded(math.fsum(map(_SECOND, pairs)) / count),
        value=_rounded(value),
        low=_rounded(max(-1.0, value - margin)),
        high=_rounded(min(1.0, value + margin)),
        p=round(p, 10),
        pairs=count,
        clusters=len(groups),
    )


def padded_variance(groups: Sequence[Sequence[tuple[float, float]]]) -> tuple[float, int]:
    """Return the variance of the mean difference, and its degrees of freedom."""
    return _padded_variance(_sums(groups))


def _padded_variance(sums: jackknife.Clusters) -> tuple[float, int]:
    count = round(jackknife.sums(sums)[1])
    # One cluster won by each side keeps a few alike clusters from looking certain.
    pad = _PADDING * count / sums.total()
    # A few large clusters among small ones leave the variance as unsure as few clusters do.
    df = max(1, round(count * count / sum(size * size * n for (_, size), n in sums.items())) - 1)
    return jackknife.variance(sums + jackknife.Clusters([(pad, pad), (-pad, pad)])), df


def _sums(groups: Sequence[Sequence[tuple[float, float]]]) -> jackknife.Clusters:
    return jackknife.Clusters([(math.fsum(starmap(sub, pairs)), len(pairs)) for pairs in groups])


def holm(p_values: Sequence[float]) -> list[float]:
    """Return Holm's corrected p-values, in the order given."""
    corrected, floor = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = max(floor, (len(p_values) - rank) * p_values[index])
        corrected[index] = min(1.0, round(floor, 10))
    return corrected


def _rounded(number: float) -> float:
    return round(number, 6) + 0.0  # adding zero turns -0.0 into 0.0
