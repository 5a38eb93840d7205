"""Measure how often a rate's 95% interval holds the true rate, on clustered data.

    python benchmarks/interval_coverage.py [STUDIES_PER_CELL]

The exit status is 1 when a target is missed.
"""

import sys
from itertools import product

import numpy as np
from scipy import stats

from answerprobe.stats import rate

CLUSTERS, CORRELATIONS, RATES = (10, 20, 50), (0.02, 0.3, 0.6), (0.5, 0.8, 0.95)
LEAST_MEAN, LEAST_CELL, MOST_WIDTH = 0.94, 0.90, 1.25


def simulate(random, studies, clusters, correlation, truth):
    """Return beta-binomial hits and log-normal sizes, with one row for each study."""
    sizes = np.maximum(1, np.rint(random.lognormal(np.log(10), 1, (studies, clusters)))).astype(int)
    weight = 1 / correlation - 1
    shares = random.beta(truth * weight, (1 - truth) * weight, sizes.shape)
    return random.binomial(sizes, shares), sizes


def ours(hits, sizes):
    rates = [
        rate(zip(h, n, strict=True)) for h, n in zip(hits.tolist(), sizes.tolist(), strict=True)
    ]
    return np.array([each.low for each in rates]), np.array([each.high for each in rates])


def plain_wilson(hits, sizes):
    total = sizes.sum(1)
    share, spread = hits.sum(1) / total, stats.norm.ppf(0.975) ** 2 / total
    half = np.sqrt(spread * share * (1 - share) + spread**2 / 4)
    return (share + spread / 2 - half) / (1 + spread), (share + spread / 2 + half) / (1 + spread)


def korn_graubard(hits, sizes):
    """Clopper-Pearson at the linearised effective size, adjusted for degrees of freedom."""
    clusters, total = sizes.shape[1], sizes.sum(1)
    share = hits.sum(1) / total
    squares = ((hits - share[:, None] * sizes) ** 2).sum(1)
    variance = squares * clusters / (clusters - 1) / total**2
    with np.errstate(invalid="ignore", divide="ignore"):
        size = np.where(variance > 0, share * (1 - share) / variance, total)
    size *= (stats.t.ppf(0.975, total - 1) / stats.t.ppf(0.975, clusters - 1)) ** 2
    size = np.minimum(size, total)
    right, wrong = size * share, size * (1 - share)
    low = np.where(right > 0, stats.beta.ppf(0.025, right, wrong + 1), 0)
    return low, np.where(wrong > 0, stats.beta.ppf(0.975, right + 1, wrong), 1)


METHODS = {"answerprobe": ours, "Korn-Graubard": korn_graubard, "plain Wilson": plain_wilson}


def main(studies):
    random = np.random.default_rng(1)
    coverage, width = ({name: [] for name in METHODS} for _ in range(2))
    print("clusters  correlation  rate  " + "  ".join(METHODS))
    for clusters, correlation, truth in product(CLUSTERS, CORRELATIONS, RATES):
        data = simulate(random, studies, clusters, correlation, truth)
        for name, method in METHODS.items():
            low, high = method(*data)
            coverage[name].append(np.mean((low <= truth) & (truth <= high)))
            width[name].append(np.mean(high - low))
        cells = "  ".join(f"{coverage[name][-1]:>{len(name)}.1%}" for name in METHODS)
        print(f"{clusters:>8}  {correlation:>11}  {truth:>4}  {cells}")
    relative = {name: np.mean(width[name]) / np.mean(width["Korn-Graubard"]) for name in METHODS}
    for name, cells in coverage.items():
        print(
            f"{name}: mean coverage {np.mean(cells):.1%}, worst cell {min(cells):.1%}, "
            f"mean width {relative[name]:.2f} x Korn-Graubard's"
        )
    cells = coverage["answerprobe"]
    covers = np.mean(cells) >= LEAST_MEAN and min(cells) >= LEAST_CELL
    return 0 if covers and relative["answerprobe"] <= MOST_WIDTH else 1


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 4000))
