"""Many rates over the same clusters, each of which has hits in only a few of them."""

from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Generic, TypeVar

from answerprobe.stats.rates import Rate, rate_of_alike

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
        return rate_of_alike(alike, self._unit, self._excluded)
