import random
from itertools import product

import pytest
from statsmodels.stats.inter_rater import cohens_kappa, to_table

from answerprobe.stats import kappa, rate
from answerprobe.stats.agreement import worst_kappa


def kappa_of(pairs):
    return kappa(pairs, rate((one == other, 1) for one, other in pairs))


def rated(rng, shares, copying, count):
    """The second rater copies the first or guesses alike, so the true kappa is `copying`."""
    first, guesses = (rng.choices(range(len(shares)), shares, k=count) for _ in "12")
    pairs = zip(first, guesses, strict=True)
    return [(one, one if rng.random() < copying else guess) for one, guess in pairs]


def test_kappa_matches_statsmodels():
    pairs = rated(random.Random(1), [5, 3, 2], 0.6, 80)

    assert kappa_of(pairs).value == pytest.approx(cohens_kappa(to_table(pairs)[0]).kappa, abs=1e-6)


@pytest.mark.parametrize("shares", [[1, 1, 1], [8, 1, 1]])
@pytest.mark.parametrize("true", [0.4, 0.9])
def test_the_interval_covers_the_true_kappa(shares, true):
    rng = random.Random(2)

    found = [kappa_of(rated(rng, shares, true, 50)) for _ in range(500)]

    assert sum(each.low <= true <= each.high for each in found) >= 0.93 * len(found)


def test_full_agreement_still_has_an_interval_and_one_label_has_no_kappa():
    assert kappa_of([(0, 0), (1, 1)] * 10).low < 0.8
    assert kappa_of([(0, 0)] * 20).value is None


@pytest.mark.parametrize("seed", range(5))
def test_no_labels_for_the_rest_give_a_lower_kappa_than_the_worst(seed):
    rng = random.Random(seed)
    pairs, rest = rated(rng, [5, 3, 2], 0.9, 20), rng.choices(range(3), k=4)

    fillings = ([*pairs, *zip(rest, each, strict=True)] for each in product(range(3), repeat=4))

    assert worst_kappa(pairs, rest) == min(kappa_of(each).value for each in fillings)
