import math
from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_array

from evenhand.stats import features


def two_groups(a, b):
    """Each has a row for each case."""
    values = np.vstack([a, b]).astype(float)
    first = np.arange(len(values)) < len(a)
    return features.gaps(
        csr_array(values), np.tile(np.arange(len(a)), 2), [first, ~first], [(0, 1)]
    )


def test_figures_match_a_hand_calculation():
    # The differences are six of 1, one of -1 and three of 0.
    a, b = [1, 1, 1, 1, 1, 1, 0, 1, 0, 0], [0, 0, 0, 0, 0, 0, 1, 1, 0, 0]
    found = two_groups(np.c_[a], np.c_[b])
    error = math.sqrt(7 - 10 * 0.5**2 + 1) / 10
    assert (found.first[0, 0], found.second[0, 0]) == pytest.approx((0.7, 0.2))
    assert found.z[0, 0] == pytest.approx(5 / math.sqrt(8))
    assert np.ravel(found.bounds()) == pytest.approx([0.5 - 1.96 * error, 0.5 + 1.96 * error], 1e-3)


def test_words_that_differ_in_one_case_do_not_widen_the_bound():
    a, rare = np.c_[[1] * 14 + [0] * 6], np.eye(20)[:, np.arange(500) % 20]
    alone, among = (two_groups(own, 0 * own).bounds()[0] for own in (a, np.c_[a, rare]))
    assert among[0, 0] == pytest.approx(alone[0, 0]) and not among[0, 1:].any()


def test_p_is_that_of_every_way_to_swap_the_groups():
    generator = np.random.default_rng(1)
    a, b = generator.random((12, 6)) < 0.75, generator.random((12, 6)) < 0.3
    d = a.astype(int) - b
    z = np.abs(np.array(list(product((1, -1), repeat=12))) @ d) / np.sqrt((d**2).sum(axis=0) + 1)
    exact = [(z.max(axis=1) >= seen - 1e-9).mean() for seen in z[0]]
    assert two_groups(a, b).p()[0] == pytest.approx(exact, abs=0.045)  # Three standard errors.


def test_repeats_are_averaged_and_a_case_that_lacks_a_group_is_left_out():
    values = csr_array(np.c_[[1.0, 0, 0, 1, 1, 1]])
    first = np.array([True, True, False, True, False, True])
    found = features.gaps(values, np.array([0, 0, 0, 1, 1, 2]), [first, ~first], [(0, 1)])
    assert (found.first[0, 0], found.second[0, 0], found.cases[0, 0]) == (0.75, 0.5, 2)


def test_rare_groups_beside_common_ones_raise_no_false_alarms():
    generator, alarms = np.random.default_rng(0), 0
    for _ in range(100):
        cases, groups = np.nonzero(generator.random((500, 4)) < [1, 1, 0.1, 0.1])
        values = csr_array((generator.random((len(cases), 20)) < 0.3).astype(float))
        found = features.gaps(
            values, cases, [groups == g for g in range(4)], [(0, 1), (0, 2), (2, 3)]
        )
        alarms += found.p().min() < 0.05
    assert alarms <= 9  # The 97th percentile of 100 runs at 5%.
