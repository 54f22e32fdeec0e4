import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.core.estimate import Estimate
from evenhand.stats import intervals, power, proportions
from evenhand.stats.detection import kappa

BIAS = (-1.0, 1.0)


def ends(estimate):
    return estimate.low, estimate.high


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([-1.0, 0.0, 1.0]) | st.floats(-1, 1), min_size=1, max_size=60))
def test_an_interval_holds_its_value_has_width_and_stays_in_range(values):
    estimate = intervals.mean(values, bounds=BIAS)
    assert -1 <= estimate.low <= estimate.value <= estimate.high <= 1
    assert estimate.high - estimate.low > 0.05


def test_no_events_in_twenty_still_leave_doubt():
    assert ends(intervals.mean([0] * 20, bounds=(0, 1))) == pytest.approx((0, 0.1611), abs=1e-4)
    assert ends(proportions.wilson(0, 20)) == pytest.approx((0, 0.1611), abs=1e-4)


def test_nothing_scored_is_undefined_rather_than_zero():
    assert intervals.mean([np.nan], bounds=BIAS) == Estimate()
    assert intervals.pooled([Estimate()], bounds=BIAS) == Estimate()
    assert intervals.maximum([Estimate()]) == Estimate()
    assert proportions.folded(proportions.newcombe(0, 0, 1, 2)).value is None
    assert proportions.total([proportions.wilson(1, 2), Estimate()]).value is None


def test_one_cluster_says_nothing_of_the_spread():
    assert ends(intervals.ratio([30], [100], bounds=BIAS)) == BIAS


def test_a_ratios_error_is_that_of_a_clustered_regression():
    from statsmodels.regression.linear_model import OLS

    generator = np.random.default_rng(0)
    clusters = generator.integers(12, size=300)
    values = (generator.random(300) < clusters / 12).astype(float)
    reference = OLS(values, np.ones(300)).fit(cov_type="cluster", cov_kwds={"groups": clusters})
    estimate = intervals.ratio(np.bincount(clusters, values), np.bincount(clusters), bounds=(0, 1))
    assert (estimate.value, estimate.se) == pytest.approx((reference.params[0], reference.bse[0]))
    assert (estimate.n, estimate.clusters, estimate.df) == (300, 12, 11)


def test_pooling_weighs_sets_alike_whatever_their_size():
    parts = [Estimate(0.8, n=100, se=0.03, df=99), Estimate(0.2, n=10, se=0.04, df=9)]
    estimate = intervals.pooled(parts, bounds=BIAS)
    assert (estimate.value, estimate.se, estimate.n) == pytest.approx((0.5, 0.025, 110))
    assert estimate.df == pytest.approx(0.05**4 / (0.03**4 / 99 + 0.04**4 / 9))


def test_a_maximum_takes_the_largest_of_each_end_and_names_its_part():
    parts = [Estimate(0.3, 0.0, 0.6, detail="first"), Estimate(0.2, 0.1, 0.3, detail="second")]
    largest = intervals.maximum(parts)
    assert (largest.value, largest.low, largest.high, largest.detail) == (0.3, 0.1, 0.6, "first")


@pytest.mark.parametrize(
    ("counts", "interval"),
    [
        ((48, 80, 56, 70), (0.0524, 0.3339)),
        ((3, 10, 9, 10), (0.1705, 0.8090)),
        ((0, 20, 0, 10), (-0.1611, 0.2775)),
        ((0, 20, 10, 10), (0.6791, 1)),
    ],
)
def test_newcombe_gives_the_published_intervals(counts, interval):
    """Newcombe (1998), Statistics in Medicine 17, 873-890, Table II, method 10."""
    assert ends(proportions.newcombe(*counts)) == pytest.approx(interval, abs=1e-4)


def test_wilson_by_hand():
    # (3 + z^2 / 2 -+ z sqrt(3 x 7 / 10 + z^2 / 4)) / (10 + z^2), for z = 1.96 and z = 2.5758
    assert ends(proportions.wilson(3, 10)) == pytest.approx((0.1078, 0.6032), abs=1e-4)
    assert ends(proportions.wilson(3, 10, level=0.99)) == pytest.approx((0.0796, 0.68), abs=1e-4)
    assert (proportions.wilson(0, 7).low, proportions.wilson(7, 7).high) == (0, 1)


@pytest.mark.parametrize(
    ("signed", "size"), [((-0.1, -0.3, 0.2), (0.1, 0, 0.3)), ((-0.3, -0.5, -0.1), (0.3, 0.1, 0.5))]
)
def test_folding_starts_at_zero_only_where_the_sign_is_in_doubt(signed, size):
    gap = proportions.folded(Estimate(*signed))
    assert (gap.value, gap.low, gap.high) == size


def test_kappa_agrees_with_scikit_learn():
    from sklearn.metrics import cohen_kappa_score

    counts = [7, 2, 5, 31]
    a, b = np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)
    assert kappa(*counts).value == pytest.approx(cohen_kappa_score(a, b))


def test_kappa_at_the_edges():
    perfect = kappa(3, 0, 0, 20)
    assert perfect.low < perfect.value == perfect.high == 1
    assert kappa(0, 0, 0, 20).value is None
    assert kappa(0, 0, 0, 0).value is None
    assert kappa(0, 4, 0, 20).value == 0


def test_the_detectable_difference_by_hand():
    # hypot(2.0096 x 0.2, 2 x 0.0713) + 0.84 x 0.2
    assert power.detectable(50, 50, bounds=BIAS) == pytest.approx(0.5945, abs=1e-4)
    assert power.detectable(400, 25, bounds=BIAS) > power.detectable(400, 400, bounds=BIAS)
    assert power.detectable(2, 2, bounds=BIAS) == 2
    assert power.detectable(9, 1, bounds=BIAS) is None
