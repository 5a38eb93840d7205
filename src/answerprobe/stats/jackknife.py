"""The variance of a ratio, from leaving out one cluster at a time."""

import math
from collections import Counter

Clusters = Counter[tuple[float, float]]
"""How many clusters have each sum and size."""


def sums(clusters: Clusters) -> tuple[float, float]:
    # `fsum` is exact, so neither the order nor the Python version can change a figure.
    whole, total = (math.fsum(each[i] * times for each, times in clusters.items()) for i in (0, 1))
    return whole, total


def variance(clusters: Clusters) -> float:
    """Return the jackknife variance of the sum of all sums over the sum of all sizes."""
    (whole, total), count = sums(clusters), clusters.total()
    without = [((whole - part) / (total - size), times) for (part, size), times in clusters.items()]
    mean = math.fsum(each * times for each, times in without) / count
    squares = math.fsum((each - mean) * (each - mean) * times for each, times in without)
    return squares * (count - 1) / count
