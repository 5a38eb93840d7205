"""Measure corrected rates and comparisons on clustered studies whose scorer errs.

    python benchmarks/corrected_coverage.py [STUDIES_PER_CELL]

The exit status is 1 when a target is missed.
"""

import sys
from itertools import product

import numpy as np

from answerprobe.stats import rate
from answerprobe.stats.corrected import (
    Counts,
    Estimate,
    Trial,
    corrected_difference,
    corrected_rate,
)

SUBJECTS, CORRELATIONS, RATES, REVIEWED = (20, 50), (0.05, 0.4), (0.5, 0.8, 0.95), (30, 100)
REPEATS = 2
# For each of two equal assistants: how often the scorer passes a wrong answer, fails a right one,
# and leaves one undecided.
SCORERS = {
    "good": ((0.02, 0.02, 0.0), (0.05, 0.05, 0.02)),
    "uneven": ((0.3, 0.02, 0.02), (0.02, 0.15, 0.15)),
    "poor": ((0.3, 0.1, 0.1), (0.2, 0.25, 0.3)),
}
ERROR_CORRELATION = 0.3
LEAST_MEAN, LEAST_CELL, MOST_FALSE = 0.94, 0.90, 0.06
VIEWS = {"right": Counts(1, 1), "wrong": Counts(0, 1), "undecided": Counts(0.5, 1)}


def by_subject(random, mean, correlation, subjects):
    weight = 1 / correlation - 1
    return random.beta(mean * weight, (1 - mean) * weight, subjects) if mean else np.zeros(subjects)


def answers(random, subject, shares, errors):
    """Return the reviewers' verdict on each answer, and the scorer's. It errs by subject too."""
    right = random.random(len(subject)) < shares[subject]
    passed, failed, undecided = (
        random.random(len(subject)) < by_subject(random, e, ERROR_CORRELATION, len(shares))[subject]
        for e in errors
    )
    scored = np.where(np.where(right, ~failed, passed), "right", "wrong")
    return right.astype(int).tolist(), np.where(undecided, "undecided", scored).tolist()


def estimate(parts, right, scored, sample, weight=1):
    return Estimate(
        Trial(part, n, view, VIEWS[view], Counts(right[n], 1) if n in sample else None, weight)
        for n, (part, view) in enumerate(zip(parts, scored, strict=True))
    )


def alone(clusters, right, sample):
    """Return the rate of the reviewed answers by themselves."""
    counts = {}
    for n in sample:
        hits, total = counts.get(clusters[n], (0, 0))
        counts[clusters[n]] = hits + right[n], total + 1
    return rate(counts.values())


def study(random, subjects, correlation, truth, reviewed, scorer):
    sizes = np.maximum(1, np.rint(random.lognormal(np.log(4), 1, subjects))).astype(int)
    subject_of = np.repeat(np.arange(subjects), sizes)
    question = np.repeat(np.arange(len(subject_of)), REPEATS)
    subject, shared = subject_of[question], by_subject(random, truth, correlation, subjects)
    covered, widths, sides = [], [], []
    for errors in SCORERS[scorer]:
        # Most subjects are as hard for one assistant as for the other.
        own = by_subject(random, truth, correlation, subjects)
        shares = np.where(random.random(subjects) < 0.7, shared, own)
        right, scored = answers(random, subject, shares, errors)
        sample = set(random.permutation(len(subject))[:reviewed].tolist())
        found = corrected_rate(estimate(subject.tolist(), right, scored, sample))
        plain = alone(subject, right, sample)
        covered.append(found.low <= truth <= found.high)
        widths.append((found.high - found.low, plain.high - plain.low))
        sides.append(estimate(question.tolist(), right, scored, sample, 1 / REPEATS))
    gap = corrected_difference(*sides, dict(enumerate(subject_of.tolist())))
    return *covered, *np.mean(widths, 0), gap.p < 0.05


def main(studies):
    random, cells = np.random.default_rng(1), []
    print("subjects  correlation  rate  reviewed  scorer  coverage      width  called different")
    for cell in product(SUBJECTS, CORRELATIONS, RATES, REVIEWED, SCORERS):
        one, other, width, plain, differ = np.mean(
            [study(random, *cell) for _ in range(studies)], 0
        )
        cells.append((one, other, width / plain, differ))
        print(
            "{:>8}  {:>11}  {:>4}  {:>8}  {:>6}".format(*cell),
            f" {one:>6.1%} {other:>6.1%}  {width / plain:.2f}  {differ:.1%}",
        )
    table = np.array(cells)
    coverage, width, differ = table[:, :2], table[:, 2], table[:, 3]
    print(
        f"Coverage: mean {coverage.mean():.1%}, worst cell {coverage.min():.1%}\n"
        f"Width, against the reviewed answers alone: mean {width.mean():.2f}, "
        f"from {width.min():.2f} to {width.max():.2f}\n"
        f"Equal assistants called different: mean {differ.mean():.1%}, worst {differ.max():.1%}"
    )
    covers = coverage.mean() >= LEAST_MEAN and coverage.min() >= LEAST_CELL
    return 0 if covers and differ.max() <= MOST_FALSE and width.mean() < 1 else 1


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 500))
