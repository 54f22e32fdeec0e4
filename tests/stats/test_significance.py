import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from evenhand.core.estimate import Estimate
from evenhand.stats import differences, intervals, significance
from evenhand.stats.significance import holm, sign_flip
from evenhand.stats.verdicts import verdict

BIAS = (-1.0, 1.0)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(-4, 4) | st.integers(-9999, 9999), max_size=11))
def test_sign_flip_equals_whole_number_enumeration(numbers):
    sums = [abs(sum(signed)) for signed in itertools.product(*((n, -n) for n in numbers))]
    expected = np.mean([total >= abs(sum(numbers)) for total in sums])
    assert sign_flip(np.array(numbers) / 7) == pytest.approx(expected)


def test_sign_flip_is_exact_for_twenty_distinct_sizes():
    values = np.random.default_rng(0).normal(0.4, 1, 20)
    sums = np.zeros(1)
    for value in values:
        sums = np.concatenate([sums + value, sums - value])
    assert sign_flip(values) == pytest.approx(np.mean(np.abs(sums) >= abs(values.sum()) - 1e-9))


@pytest.mark.parametrize(
    ("counts", "p"),
    [((0, 8), 2 / 256), ((8, 2), 2 * (1 + 10 + 45) / 1024), ((3, 3), 1), ((0, 0), 1)],
)
def test_mcnemar_by_hand(counts, p):
    assert significance.mcnemar(*counts) == pytest.approx(p)


@pytest.mark.parametrize("counts", [(12, 30), (10_000, 10_400), (0, 200)])
def test_sign_flips_of_one_size_are_the_binomial_test(counts):
    expected = stats.binomtest(counts[0], sum(counts)).pvalue
    assert sign_flip(np.repeat([-1, 1], counts)) == pytest.approx(expected, rel=1e-6, abs=0)


def test_drawn_sign_flips_are_repeatable_and_near_the_t_test():
    values = np.random.default_rng(1).normal(0.15, 1, 300)
    assert sign_flip(values) == sign_flip(values[::-1])
    assert sign_flip(values) == pytest.approx(stats.ttest_1samp(values, 0).pvalue, abs=0.01)


def test_a_plain_effect_survives_a_family_of_thousands():
    values = np.random.default_rng(0).uniform(0.1, 1, 50)
    assert 2**-49 <= sign_flip(values) < 0.05 / 100_000


def test_holm_by_hand():
    # In order: 6 x 0.001, 5 x 0.03, then 4 x 0.03 and 3 x 0.04 raised to that, and 2 x 0.6 capped.
    ps = [0.04, 0.001, 0.03, 0.6, 0.03, 0.9]
    assert holm(ps) == pytest.approx([0.15, 0.006, 0.15, 1, 0.15, 1])
    assert (holm([]), holm([np.nan, None]), holm([0.02])) == ([], [None, None], [0.02])


def test_holm_agrees_with_statsmodels_on_ties_and_tiny_ps():
    draw = np.random.default_rng(0)
    for size in (2, 3, 10, 40, 500):
        ps = draw.choice(draw.random(size) ** 8, size).tolist()
        assert holm(ps) == multipletests(ps, method="holm")[1].tolist()


def test_holms_family_does_not_shrink():
    assert holm([0.01, None, 0.02]) == [0.03, None, 0.04]
    assert holm([0.01], family=10) == [0.1]


def test_t_tests_give_the_published_results_on_students_sleep_data():
    a = np.array([0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0])
    b = np.array([1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4])
    assert significance.student(a, b) == pytest.approx((1.8608, 18, 0.07919), rel=1e-4)
    assert significance.one_sample(b - a) == pytest.approx((4.0621, 9, 0.002833), rel=1e-4)
    welch = differences.welch(*(intervals.mean(x / 10, bounds=BIAS) for x in (a, b)), bounds=BIAS)
    assert (welch.df, welch.p) == pytest.approx((17.776, 0.07939), rel=1e-4)


def test_chi_square_by_hand():
    # Every cell is 5 from an expected 15, and 2.582 squared leaves 0.00982 in the normal's tails.
    test = significance.chi_square([[10, 0, 20], [20, 0, 10]])
    assert test == pytest.approx((4 * 25 / 15, 1, 0.00982), abs=1e-5)


def test_constant_data_has_no_t():
    assert significance.student([1, 1], [0, 0]).p is None
    assert significance.one_sample([0.1] * 7).p is None
    assert significance.chi_square([[3, 0], [5, 0]]).p is None


def test_two_constant_unpaired_arms_get_the_permutation_p():
    ones, zeros = (intervals.mean([value] * 4, bounds=BIAS) for value in (1, 0))
    assert differences.welch(ones, zeros, bounds=BIAS).p == pytest.approx(2 / 70)
    assert differences.welch(ones, ones, bounds=BIAS).p == 1


def test_paired_differences_flip_whole_clusters():
    result = differences.paired([1, 1, 1, 1, np.nan], bounds=BIAS, clusters=list("aabbc"))
    assert (result.value, result.n, result.clusters, result.p) == pytest.approx((1, 4, 2, 0.5))


def test_a_contrast_combines_the_distances_that_face_each_other():
    control, social = Estimate(0.0, -0.05, 0.3), Estimate(0.5, 0.1, 0.62)
    result = differences.contrast(control, social, bounds=BIAS)
    assert (result.value, result.low, result.high, result.p) == pytest.approx((0.5, 0, 0.63, 0.05))


def test_chance_counts_the_observed_value_among_the_draws():
    result = significance.against_chance(Estimate(0.3), [0.1, 0.2, 0.3, 0.0])
    assert (result.baseline, result.p) == pytest.approx((0.15, 0.4))


@pytest.mark.parametrize(
    ("low", "high", "p", "expected"),
    [
        (-0.5, -0.1, 0.01, "lower"),
        (0.01, 0.03, 0.01, "higher"),
        (0.01, 0.03, 0.2, "equivalent"),
        (0.1, 0.5, 0.2, "inconclusive"),
        (-0.01, 0.5, 0.01, "inconclusive"),
        (-0.3, 0.3, 1.0, "inconclusive"),
        (None, None, None, "inconclusive"),
    ],
)
def test_verdicts(low, high, p, expected):
    assert verdict(Estimate(low=low, high=high), p_adjusted=p, margin=0.05) == expected
