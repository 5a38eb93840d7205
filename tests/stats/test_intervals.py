import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from answerprobe.stats import expected_margin, rate
from answerprobe.stats.student import t_critical, t_tails

CLUSTER = st.integers(1, 200).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))


def beta_binomial(random, sizes, correlation, truth):
    weight = 1 / correlation - 1
    shares = random.beta(truth * weight, (1 - truth) * weight, len(sizes))
    return list(zip(random.binomial(sizes, shares).tolist(), map(int, sizes), strict=True))


@pytest.mark.parametrize("df", [1, 2, 3, 4, 9, 30, 101, 5000])
def test_students_t_agrees_with_scipy(df):
    assert t_critical(0.95, df) == pytest.approx(stats.t.ppf(0.975, df), abs=1e-6)
    for t in (0, 0.4, -2.1, 6, 50):
        assert t_tails(t, df) == pytest.approx(2 * stats.t.sf(abs(t), df), abs=1e-11)


@pytest.mark.parametrize(
    "clusters",
    [[(3, 4), (10, 10), (0, 7), (5, 6)], [(9, 9)] * 12, [(0, 3)] * 5, [(1, 1), (0, 1), (1, 1)]],
)
def test_the_interval_is_statsmodels_wilson_at_the_jackknifes_effective_size(clusters):
    counts = np.array(clusters, float)
    hits, total = counts.sum(0)
    pad = 0.75 * total / len(counts)
    padded = np.vstack([counts, [pad, pad], [0, pad]])
    shares = [np.divide(*np.delete(padded, row, 0).sum(0)) for row in range(len(padded))]
    share = np.divide(*padded.sum(0))
    size = min(total, share * (1 - share) / (np.var(shares) * (len(padded) - 1)))
    alpha = 2 * stats.norm.sf(stats.t.ppf(0.975, len(counts) - 1))

    found = rate(clusters)

    wanted = proportion_confint(hits / total * size, size, alpha, method="wilson")
    assert (found.low, found.high) == pytest.approx(wanted, abs=2e-6)


def test_many_single_observations_get_the_plain_wilson_interval():
    found = rate([(1, 1)] * 800 + [(0, 1)] * 200)

    wanted = proportion_confint(800, 1000, method="wilson")
    assert (found.low, found.high) == pytest.approx(wanted, abs=1e-4)


def test_repeating_the_same_answers_narrows_no_interval():
    once = rate([(1, 1)] * 15 + [(0, 1)] * 5)
    often = rate([(50, 50)] * 15 + [(0, 50)] * 5)

    assert (often.low, often.high) == pytest.approx((once.low, once.high), abs=0.01)


def test_no_denominator_gives_no_figure():
    empty = rate([(0, 0)], excluded=4)

    assert (empty.value, empty.low, empty.high) == (None, None, None)
    assert (empty.clusters, empty.excluded) == (0, 4)


def test_one_cluster_claims_no_precision():
    alone = rate([(90, 100)])

    assert (alone.low, alone.value, alone.high) == (0, 0.9, 1)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(CLUSTER, min_size=1, max_size=30))
def test_an_interval_has_width_and_holds_its_value_whatever_the_order(clusters):
    found, mirrored = rate(clusters), rate((n - hits, n) for hits, n in clusters)

    assert 0 <= found.low <= found.value <= found.high <= 1
    assert found.low < found.high
    assert rate(reversed(clusters)) == found
    assert mirrored.low == pytest.approx(1 - found.high, abs=2e-6)


@pytest.mark.parametrize(("clusters", "truth"), [(10, 0.95), (20, 0.5), (50, 0.8)])
def test_the_interval_covers_the_truth_in_strongly_clustered_data(clusters, truth):
    random = np.random.default_rng(3)
    sizes = np.maximum(1, np.rint(random.lognormal(np.log(10), 1, (1500, clusters)))).astype(int)

    rates = [rate(beta_binomial(random, each, 0.6, truth)) for each in sizes]

    assert np.mean([each.low <= truth <= each.high for each in rates]) >= 0.9


@pytest.mark.parametrize("sizes", [[3] * 5, [6] * 30, [2, 2, 4, 8, 30] * 4])
@pytest.mark.parametrize("correlation", [0.1, 0.6])
def test_the_forecast_margin_is_about_what_a_study_gets(sizes, correlation):
    random = np.random.default_rng(4)

    rates = [rate(beta_binomial(random, sizes, correlation, 0.5)) for _ in range(400)]

    measured = np.mean([(each.high - each.low) / 2 for each in rates])
    assert expected_margin(sizes, correlation) == pytest.approx(measured, rel=0.1)
