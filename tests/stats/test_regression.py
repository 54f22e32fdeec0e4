import itertools

import numpy as np
import pytest

from evenhand.stats import detection, logistic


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


@pytest.mark.parametrize("terms", [2, 3])
def test_the_fit_agrees_with_statsmodels(data, terms):
    from statsmodels.discrete.discrete_model import Logit

    columns, outcome, clusters = data
    reference = Logit(
        outcome.astype(float), np.column_stack([np.ones(1500), *columns[:terms]])
    ).fit(cov_type="cluster", cov_kwds={"groups": clusters}, use_t=True, disp=False)
    fit = logistic.fit(logistic.Design.of(columns[:terms], outcome))
    ratios = fit.odds_ratios(clusters)
    assert [r.value for r in ratios] == pytest.approx(np.exp(reference.params[1:]), rel=1e-5)
    assert [r.se for r in ratios] == pytest.approx(reference.bse[1:], rel=1e-5)
    assert [r.p for r in ratios] == pytest.approx(reference.pvalues[1:], abs=1e-3)
    assert fit.mcfadden == pytest.approx(reference.prsquared)


@pytest.mark.parametrize("penalty", [1, 20])
def test_the_lasso_agrees_with_scikit_learn(data, penalty):
    from sklearn.linear_model import LogisticRegression

    columns, outcome, _ = data
    reference = LogisticRegression(
        C=1 / penalty, l1_ratio=1, solver="saga", tol=1e-9, max_iter=5000
    )
    reference.fit(np.column_stack(columns), outcome)
    ours = logistic.lasso(logistic.Design.of(columns, outcome), penalty=penalty)
    assert ours == pytest.approx(reference.coef_[0], abs=1e-3)


def test_columns_that_repeat_earlier_ones_are_found(data):
    (a, b, c), outcome, _ = data
    design = logistic.Design.of([a, ~a, b, a + 2.0 * b, np.zeros(1500), c], outcome)
    assert logistic.independent(design) == [True, False, True, False, False, True]


def test_held_out_scores_cannot_learn_a_cluster_from_itself():
    clusters = np.repeat(np.arange(40), 10)
    outcome = clusters % 4 == 0
    design = logistic.Design.of([clusters == one for one in range(1, 40)], outcome)
    assert detection.average_precision(logistic.held_out(design, clusters), outcome) < 0.4


def test_average_precision_agrees_with_scikit_learn_under_ties(data):
    from sklearn.metrics import average_precision_score

    columns, outcome, _ = data
    scores = columns[2].round()
    expected = average_precision_score(outcome, scores)
    assert detection.average_precision(scores, outcome) == pytest.approx(expected)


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
