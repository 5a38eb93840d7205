"""The variance of a ratio, from leaving out one cluster at a time."""

import math
from collections.abc import Sequence


def ratio(clusters: Sequence[tuple[float, float]]) -> float:
    # `fsum` is exact, so neither the order nor the Python version can change a figure.
    return math.fsum(part for part, _ in clusters) / math.fsum(size for _, size in clusters)


def variance(clusters: Sequence[tuple[float, float]]) -> float:
    """Return the jackknife variance of `ratio`, given a `(sum, size)` pair for each cluster."""
    whole, total = (math.fsum(column) for column in zip(*clusters, strict=True))
    without = [(whole - part) / (total - size) for part, size in clusters]
    mean = math.fsum(without) / len(without)
    squares = math.fsum((each - mean) * (each - mean) for each in without)
    return squares * (len(clusters) - 1) / len(clusters)
