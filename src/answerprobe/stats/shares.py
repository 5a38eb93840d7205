"""Many rates over the same clusters, each of which has hits in only a few of them."""

import math
from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Generic, TypeVar

from answerprobe.stats.rates import _PADDING, Rate, _wilson

Key = TypeVar("Key", bound=Hashable)


class Shares(Generic[Key]):
    """Gives what `rate` does. Clusters without a hit are taken together, by their size."""

    def __init__(self, totals: Mapping[Key, int], *, unit: str, excluded: int) -> None:
        self._totals, self._unit, self._excluded = totals, unit, excluded
        self._missed = Counter((0, total) for total in totals.values())

    def rate(self, hits: Mapping[Key, int], without: Mapping[Key, int] | None = None) -> Rate:
        """`without` has the observations that are outside this one rate."""
        alike, without = self._missed.copy(), without or {}
        for cluster in hits.keys() | without.keys():
            size = self._totals[cluster]
            alike[0, size] -= 1
            alike[hits.get(cluster, 0), size - without.get(cluster, 0)] += 1
        counts = [(part, size, times) for (part, size), times in alike.items() if size and times]
        whole, total = sum(hits.values()), sum(size * times for _, size, times in counts)
        clusters = sum(times for *_, times in counts)
        low, high = _interval(whole, total, clusters, counts) if total else (None, None)
        return Rate(
            hits=whole,
            total=total,
            value=whole / total if total else None,
            low=low,
            high=high,
            clusters=clusters,
            unit=self._unit,
            excluded=self._excluded,
        )


def _interval(
    hits: int, total: int, clusters: int, counts: list[tuple[int, int, int]]
) -> tuple[float, float]:
    if clusters == 1:
        return 0.0, 1.0
    pad = _PADDING * total / clusters
    whole, size, padded = hits + pad, total + 2 * pad, clusters + 2
    left = [((whole - h) / (size - n), k) for h, n, k in (*counts, (pad, pad, 1), (0, pad, 1))]
    mean = math.fsum(share * times for share, times in left) / padded
    squares = math.fsum((share - mean) * (share - mean) * times for share, times in left)
    share = whole / size
    effective_size = share * (1 - share) / (squares * (padded - 1) / padded)
    return _wilson(hits / total, min(total, effective_size), clusters)
