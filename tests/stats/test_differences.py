import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.multitest import multipletests

from answerprobe.stats import difference, holm

SHARE = st.integers(0, 6).map(lambda right: right / 6)
CLUSTERS = st.lists(st.lists(st.tuples(SHARE, SHARE), min_size=1, max_size=5), min_size=1)


def test_many_single_pairs_get_scipys_paired_t_test():
    random = np.random.default_rng(5)
    first, second = random.binomial(3, 0.72, 2000) / 3, random.binomial(3, 0.7, 2000) / 3

    found = difference([pair] for pair in zip(first.tolist(), second.tolist(), strict=True))

    wanted = stats.ttest_rel(first, second)
    assert found.p == pytest.approx(wanted.pvalue, rel=0.05)
    assert (found.low, found.high) == pytest.approx(wanted.confidence_interval(), abs=1e-4)


def test_clustered_pairs_get_about_statsmodels_cluster_robust_interval():
    random = np.random.default_rng(6)
    first = random.binomial(3, np.repeat(random.beta(1, 1, 300), 6)) / 3
    second = random.binomial(3, 0.45, 1800) / 3

    found = difference(np.stack([first, second], 1).reshape(300, 6, 2).tolist())

    groups = {"groups": np.repeat(np.arange(300), 6)}
    fit = OLS(first - second, np.ones(1800)).fit(cov_type="cluster", cov_kwds=groups, use_t=True)
    assert (found.low, found.high) == pytest.approx(fit.conf_int()[0], abs=5e-4)
    assert (found.pairs, found.clusters) == (1800, 300)


@pytest.mark.parametrize("clusters", [2, 5, 6])
def test_a_clean_sweep_is_never_surer_than_the_sign_test(clusters):
    found = difference([[(1, 0)] * 100] * clusters)

    assert found.p >= stats.binomtest(clusters, clusters).pvalue


def test_two_sides_that_always_agree_still_get_an_interval():
    found = difference([[(1, 1)] * 3] * 20)

    assert found.low < found.value == 0 < found.high
    assert found.p == 1


def test_equal_sides_are_seldom_told_apart_when_a_few_clusters_are_large():
    random = np.random.default_rng(7)

    def p_value():
        sizes = np.maximum(1, np.rint(random.lognormal(np.log(4), 1, 20))).astype(int)
        skills = random.beta(1 / 3, 1 / 3, (20, 2))
        pairs = zip(skills, sizes, strict=True)
        return difference((random.binomial(3, p, (n, 2)) / 3).tolist() for p, n in pairs).p

    assert np.mean([p_value() < 0.05 for _ in range(1500)]) < 0.065


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(CLUSTERS)
def test_swapping_the_sides_mirrors_the_difference(clusters):
    found = difference(clusters)
    swapped = difference([(b, a) for a, b in pairs] for pairs in clusters)

    assert -1 <= found.low <= found.value <= found.high <= 1
    assert (swapped.value, swapped.low, swapped.p) == (-found.value, -found.high, found.p)
    assert found.p >= 0.05 or not found.low < 0 < found.high


@pytest.mark.parametrize("p_values", [[0.03], [0.04, 0.01, 0.01, 0.011, 0.6, 1, 0, 0.3]])
def test_holms_correction_agrees_with_statsmodels(p_values, monkeypatch):
    monkeypatch.setattr("gc.collect", lambda: 0)  # statsmodels calls it, which takes a second here

    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1], abs=1e-9)
