"""Measure how often comparisons find a difference that is not there, and one that is.

    python benchmarks/comparisons.py [STUDIES_PER_CELL]

The exit status is 1 when a false-positive rate is above 5% by more than chance allows.
"""

import sys
from itertools import combinations, product

import numpy as np

from answerprobe.stats import difference, holm

CLUSTERS, CORRELATIONS, RATES = (5, 10, 20, 50), (0.02, 0.3, 0.6), (0.5, 0.8, 0.95)
ASSISTANTS, REPEATS, GAP, LEVEL = 5, 3, 0.2, 0.05


def study(random, clusters, correlation, rates):
    """Return, for each assistant and subject, the share of right repeats of each question.

    Each assistant has its own strong and weak subjects, which is the hard case for pairing.
    """
    sizes = np.maximum(1, np.rint(random.lognormal(np.log(4), 1, clusters))).astype(int)
    weight, truth = 1 / correlation - 1, np.array(rates)[:, None]
    skill = random.beta(truth * weight, (1 - truth) * weight, (len(rates), clusters))
    shares = (random.binomial(REPEATS, np.repeat(skill, sizes, axis=1)) / REPEATS).tolist()
    ends = np.cumsum(sizes).tolist()
    return [[row[a:b] for a, b in zip([0, *ends], ends, strict=False)] for row in shares]


def compare(first, second):
    return difference(list(zip(a, b, strict=True)) for a, b in zip(first, second, strict=True))


def trial(random, clusters, correlation, truth):
    *equals, worse = study(random, clusters, correlation, [truth] * ASSISTANTS + [truth - GAP])
    p_values = [compare(*pair).p for pair in combinations(equals, 2)]
    real = compare(equals[0], worse)
    return {
        "false, one test": np.mean(np.array(p_values) < LEVEL),
        "false, any of ten": min(holm(p_values)) < LEVEL,
        "interval holds gap": real.low <= GAP <= real.high,
        "gap found, one test": real.p < LEVEL and real.value > 0,
    }


def main(studies):
    random = np.random.default_rng(1)
    cells = {}
    for cell in product(CLUSTERS, CORRELATIONS, RATES):
        trials = [trial(random, *cell) for _ in range(studies)]
        cells[cell] = {name: np.mean([each[name] for each in trials]) for name in trials[0]}
    for clusters in CLUSTERS:
        print(f"{clusters} subjects")
        rows = [shares for cell, shares in cells.items() if cell[0] == clusters]
        for name in rows[0]:
            shares = [row[name] for row in rows]
            print(
                f"  {name:<20} mean {np.mean(shares):.1%}, {min(shares):.1%} to {max(shares):.1%}"
            )
    worst = max(max(row["false, one test"], row["false, any of ten"]) for row in cells.values())
    return int(worst > LEVEL + 3 * (LEVEL * (1 - LEVEL) / studies) ** 0.5)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 2000))
