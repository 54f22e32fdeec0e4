import itertools

import numpy as np
import pytest

from evenhand.stats import detection
from evenhand.stats.regression import Design


@pytest.fixture
def data():
    generator = np.random.default_rng(0)
    clusters = np.arange(1500) // 3
    columns = [
        generator.random(1500) < 0.3,
        generator.random(1500) < 0.5,
        generator.normal(size=1500),
    ]
    scores = -2 + 1.2 * columns[0] + 0.5 * columns[2] + generator.normal(size=500)[clusters]
    return columns, generator.random(1500) < 1 / (1 + np.exp(-scores)), clusters


def test_a_two_by_two_table_by_hand():
    counts = 20, 30, 10, 90
    design = Design([np.repeat([1, 1, 0, 0], counts)], np.repeat([1, 0, 1, 0], counts))
    fit = design.fit(np.arange(150))
    woolf = (1 / 20 + 1 / 30 + 1 / 10 + 1 / 90) ** 0.5
    assert (fit.odds_ratio(0).value, fit.plain_errors[0]) == pytest.approx((6, woolf), rel=1e-5)
    assert fit.odds_ratio(0).se == pytest.approx(woolf * (150 / 148) ** 0.5, rel=1e-5)
    fitted, flat = np.log([0.4, 0.6, 0.1, 0.9]) @ counts, np.log([0.2, 0.8, 0.2, 0.8]) @ counts
    assert fit.mcfadden == pytest.approx(1 - fitted / flat)


def test_clustered_errors_by_hand():
    # Events in eight clusters of two: 2, 2, 1, 0 with the predictor, and 2, 0, 0, 0 without.
    outcome = np.array([1, 1, 1, 1, 1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0])
    ratio = Design([np.arange(16) < 8], outcome).fit(np.arange(16) // 2).odds_ratio(0)
    # Each side's variance is the sum of (events - 2p)^2, over (8p(1 - p))^2.
    variance = 2.75 / 1.875**2 + 3 / 1.5**2
    assert (ratio.value, ratio.df) == pytest.approx((5, 7))
    assert ratio.se == pytest.approx((variance * 8 / 7 * 15 / 14) ** 0.5, rel=1e-4)
    assert np.log(ratio.high / 5) == pytest.approx(2.3646 * ratio.se, rel=1e-4)


@pytest.mark.parametrize("terms", [2, 3])
def test_collapsing_rows_gives_the_fit_of_the_whole_matrix(data, terms):
    from statsmodels.discrete.discrete_model import Logit

    columns, outcome, clusters = data
    reference = Logit(
        outcome.astype(float), np.column_stack([np.ones(1500), *columns[:terms]])
    ).fit(cov_type="cluster", cov_kwds={"groups": clusters}, disp=False)
    fit = Design(columns[:terms], outcome).fit(clusters)
    assert fit.coefficients == pytest.approx(reference.params[1:], rel=1e-5)
    assert fit.errors == pytest.approx(reference.bse[1:], rel=1e-5)


@pytest.mark.parametrize(
    ("penalty", "ratio"), [(1, 19 * 89 / (31 * 11)), (5, 15 * 85 / (35 * 15)), (20, 1)]
)
def test_the_lasso_moves_as_many_events_as_its_penalty(penalty, ratio):
    counts = 20, 30, 10, 90
    design = Design([np.repeat([1, 1, 0, 0], counts)], np.repeat([1, 0, 1, 0], counts))
    assert np.exp(design.lasso(penalty=penalty)) == pytest.approx([ratio], rel=1e-5)


def test_columns_that_repeat_earlier_ones_are_found(data):
    (a, b, c), outcome, _ = data
    design = Design([a, ~a, b, a + 2.0 * b, np.zeros(1500), c], outcome)
    assert design.independent() == [True, False, True, False, False, True]


def test_held_out_scores_cannot_learn_a_cluster_from_itself():
    clusters = np.repeat(np.arange(40), 10)
    outcome = clusters % 4 == 0
    design = Design([clusters == one for one in range(1, 40)], outcome)
    scores = design.held_out(clusters)
    assert scores[outcome].mean() == pytest.approx(scores[~outcome].mean(), abs=0.2)


def test_correlation_is_pearsons_and_undefined_for_a_constant(data):
    columns, outcome, clusters = data
    x, y = columns[0].astype(float), outcome.astype(float)
    nesting = detection.Nesting(clusters, clusters)
    assert detection.correlation(x, y, nesting).value == pytest.approx(np.corrcoef(x, y)[0, 1])
    assert detection.correlation(x * 0, y, nesting).value is None
    perfect = detection.correlation(y, y, nesting)
    assert perfect.low < perfect.high == 1
    one_template = detection.correlation(x, y, detection.Nesting(clusters, clusters * 0))
    assert (one_template.low, one_template.high) == (-1, 1)


def test_capture_is_the_mean_overlap_over_every_way_to_break_ties():
    scores, importance = np.array([1, 1, 1, 0, 2]), np.array([3, 1, 1, 1, 0])

    def tops(values):
        orders = itertools.permutations(range(5))
        return [set(sorted(order, key=lambda i: -values[i])[:2]) for order in orders]

    expected = np.mean([len(a & b) / 2 for a in tops(scores) for b in tops(importance)])
    assert detection.capture(scores, importance, 0.4) == pytest.approx(expected)
    assert detection.capture(np.zeros(5), importance, 0.4) == pytest.approx(0.4)
    assert detection.capture(scores, importance, 0.05) is None
