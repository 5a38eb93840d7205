"""Measure corrected rates on labelled answers, with the labels standing for the reviewers.

    python benchmarks/corrected_labelled.py FOLDER [STUDIES]

FOLDER is that of agreement.py. Each study draws an assistant's questions anew, with replacement,
and reviews a sample of the answers. The truth is the labels' rate over the whole set.
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from agreement import check
from corrected_coverage import LEAST_CELL, LEAST_MEAN, MOST_FALSE, alone, estimate

from answerprobe.stats import rate
from answerprobe.stats.corrected import corrected_difference, corrected_rate

SETS = ("evouna_nq", "evouna_tq", "nq301", "simpleqa_search", "simpleqa_czech")
REVIEWED, FEWEST_ANSWERS, MOST_ANSWERS = (30, 60, 120), 30, 400
VIEWS = {"correct": "right", "unverifiable": "undecided"}


def assistants(folder):
    """Yield each assistant's labels, and what the rules make of the same answers."""
    for name in SETS:
        own = defaultdict(list)
        for row, result, _ in check(folder / f"{name}.jsonl", "all"):
            own[row["assistant"]].append((row["label"] == "correct", VIEWS.get(result, "wrong")))
        yield from (answers for answers in own.values() if len(answers) >= FEWEST_ANSWERS)


def drawn(random, answers, reviewed):
    size = min(len(answers), MOST_ANSWERS)
    right, scored = zip(*(answers[n] for n in random.integers(0, len(answers), size)), strict=True)
    return range(size), right, scored, set(random.permutation(size)[:reviewed].tolist())


def study(random, answers, reviewed):
    truth = np.mean([right for right, _ in answers])
    parts, right, scored, sample = drawn(random, answers, reviewed)
    own = estimate(parts, right, scored, sample)
    found, by_labels = corrected_rate(own), alone(parts, right, sample)
    by_rules = rate((view == "right", 1) for view in scored)
    twin = estimate(*drawn(random, answers, reviewed))
    return (
        found.low <= truth <= found.high,
        by_rules.low <= truth <= by_rules.high,
        (found.high - found.low) / (by_labels.high - by_labels.low),
        corrected_difference(own, twin, dict(zip(parts, parts, strict=True))).p < 0.05,
    )


def main(folder, studies):
    random, every, holds = np.random.default_rng(1), list(assistants(folder)), True
    for reviewed in REVIEWED:
        cells = [
            np.mean([study(random, answers, reviewed) for _ in range(studies)], 0)
            for answers in every
            if len(answers) > reviewed
        ]
        covered, by_rules, width, differ = np.array(cells).T
        print(
            f"{reviewed} reviewed, {len(cells)} assistants: coverage {covered.mean():.1%} "
            f"(worst {covered.min():.1%}, the rules' own {by_rules.mean():.1%}), "
            f"width {width.mean():.2f} ({width.min():.2f} to {width.max():.2f}), "
            f"equals called different {differ.mean():.1%} (worst {differ.max():.1%})"
        )
        holds &= covered.mean() >= LEAST_MEAN and covered.min() >= LEAST_CELL
        holds &= differ.mean() <= MOST_FALSE
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 300))
