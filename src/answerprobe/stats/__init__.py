"""Numbers in, numbers out."""

from answerprobe.stats.agreement import Kappa, kappa
from answerprobe.stats.paired import Difference, difference, holm
from answerprobe.stats.rates import FEW_CLUSTERS, Rate, expected_margin, rate

__all__ = [
    "FEW_CLUSTERS",
    "Difference",
    "Kappa",
    "Rate",
    "difference",
    "expected_margin",
    "holm",
    "kappa",
    "rate",
]
