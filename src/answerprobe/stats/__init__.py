"""Numbers in, numbers out."""

from answerprobe.stats.agreement import Kappa, kappa
from answerprobe.stats.paired import Difference, difference, holm
from answerprobe.stats.rates import FEW_CLUSTERS, Rate, expected_margin, rate

VERSION = "2"
"""It rises whenever the same verdicts would give another figure, in any method."""

__all__ = [
    "FEW_CLUSTERS",
    "VERSION",
    "Difference",
    "Kappa",
    "Rate",
    "difference",
    "expected_margin",
    "holm",
    "kappa",
    "rate",
]
