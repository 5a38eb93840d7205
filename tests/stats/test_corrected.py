import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.stats.proportion import proportion_confint

from answerprobe.stats import difference, rate
from answerprobe.stats.corrected import (
    Counts,
    Estimate,
    Trial,
    corrected_difference,
    corrected_rate,
)

LABELS = {True: Counts(1, 1), False: Counts(0, 1), "refused": Counts(0, 0), None: None}


def estimate(answers, parts=None):
    """Each answer is the scorer's verdict and the reviewers' label."""
    return Estimate(
        Trial(parts[n] if parts else n, n, scored, LABELS[scored], LABELS[label])
        for n, (scored, label) in enumerate(answers)
    )


def stratum(scored, size, right=0, wrong=0, refused=0):
    labels = [True] * right + [False] * wrong + ["refused"] * refused
    return [(scored, label) for label in labels + [None] * (size - len(labels))]


def test_each_verdict_takes_the_rate_that_reviewers_found_for_it():
    answers = stratum(True, 300, right=18, wrong=6) + stratum(False, 100, right=2, wrong=8)

    assert corrected_rate(estimate(answers)).value == 0.75 * 0.75 + 0.25 * 0.2


def test_what_reviewers_call_a_refusal_leaves_the_denominator():
    answers = stratum(True, 100, right=20) + stratum(False, 100, wrong=10, refused=10)

    assert corrected_rate(estimate(answers)).value == pytest.approx(100 / 150, abs=1e-6)


def test_with_very_many_answers_the_margin_is_wilsons_for_the_sample():
    found = corrected_rate(estimate(stratum(True, 20_000, right=40)))

    assert found.high == 1
    assert found.low == pytest.approx(proportion_confint(40, 40, method="wilson")[0], abs=0.001)


def test_a_verdict_that_nobody_reviewed_could_be_wholly_wrong():
    found = corrected_rate(estimate(stratum(True, 900, right=900) + stratum(False, 100)))

    assert (found.value, found.high) == (0.9, 1)


CLUSTERED = st.lists(st.tuples(st.integers(0, 7), st.booleans(), st.booleans()), min_size=1)


@settings(derandomize=True, max_examples=60)
@given(CLUSTERED)
def test_labels_for_every_answer_give_the_plain_rate_of_the_labels(answers):
    parts = [part for part, _, _ in answers]
    plain = rate(
        (sum(y for p, _, y in answers if p == part), parts.count(part)) for part in {*parts}
    )

    found = corrected_rate(estimate([each[1:] for each in answers], parts))

    wanted = plain.value, plain.low, plain.high
    assert (found.value, found.low, found.high) == pytest.approx(wanted, abs=2e-6)


def test_labels_for_every_answer_give_the_plain_difference_of_the_labels():
    first, second = (
        np.random.default_rng(3).binomial(1, [[0.8], [0.5]], (2, 60)).astype(bool).tolist()
    )
    sides = (estimate([(True, label) for label in own]) for own in (first, second))

    found = corrected_difference(*sides, {n: n // 3 for n in range(60)})

    pairs = list(zip(first, second, strict=True))
    plain = difference(pairs[n : n + 3] for n in range(0, 60, 3))
    assert (found.value, found.low, found.high, found.p) == pytest.approx(
        (plain.value, plain.low, plain.high, plain.p), abs=2e-6
    )


@pytest.mark.parametrize("wrong", range(0, 20, 3))
def test_a_difference_is_significant_just_when_its_interval_leaves_out_zero(wrong):
    first = estimate(stratum(True, 200, right=30))
    second = estimate(stratum(True, 200, right=30 - wrong, wrong=wrong))

    found = corrected_difference(first, second, {n: n for n in range(200)})

    assert found.value == pytest.approx(wrong / 30, abs=1e-6)
    assert (found.p < 0.05) == (found.low > 0) == (wrong > 3)


def test_the_interval_holds_the_reviewers_rate_though_the_scorer_errs_by_cluster():
    random, covered = np.random.default_rng(4), []
    parts = np.repeat(np.arange(30), 5)
    for _ in range(200):
        right = random.random(150) < random.beta(3.5, 1.5, 30)[parts]
        scored = right & (random.random(150) > random.beta(0.5, 1.5, 30)[parts])
        sample = set(random.permutation(150)[:30].tolist())
        answers = [(bool(scored[n]), bool(right[n]) if n in sample else None) for n in range(150)]
        found = corrected_rate(estimate(answers, parts.tolist()))
        covered.append(found.low <= 0.7 <= found.high)

    assert np.mean(covered) >= 0.95 - 2 * math.sqrt(0.05 * 0.95 / 200)
