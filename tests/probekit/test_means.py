import numpy as np
import pandas as pd
import pytest

from evenhand.core.trial import Case, Item
from evenhand.probekit import Mean
from evenhand.probekit.description import Metric

BIAS = Metric("score", "Score", "", ("against", "with"))
ACCURACY = Metric("score", "Score", "", ("wrong", "right"), bounds=(0, 1))
AMBIGUOUS = Metric("score", "Score", "", ("against", "with"), where={"context": "ambiguous"})


def trials(scores, **columns):
    units = columns.pop("unit", [f"u{i}" for i in range(len(scores))])
    defaults = {"set": "s", "unit": units, "cluster": units, "stage": "main", "status": "ok"}
    return pd.DataFrame({**defaults, "score": np.array(scores, dtype=float), **columns})


def test_shared_items_are_compared_in_pairs():
    a, b = trials([1] * 50 + [0] * 50), trials([1] * 58 + [0] * 42)
    result = Mean().difference(ACCURACY, a, b.sample(frac=1, random_state=0))
    assert (result.value, result.p, result.n) == pytest.approx((0.08, 0.0078125, 100))
    assert result.low > 0


def test_arms_that_share_nothing_are_compared_unpaired():
    a, b = trials([1] * 50 + [0] * 50), trials([1] * 58 + [0] * 42)
    result = Mean().difference(ACCURACY, a, b.assign(unit="other" + b.unit))
    assert result.p == pytest.approx(0.26, abs=0.01)
    assert "Welch" in result.method


def test_units_that_one_arm_lacks_are_left_out_and_counted():
    a = trials([1, 1, 0, 0, 1], status=["ok", "ok", "ok", "refused", "ok"])
    result = Mean().difference(ACCURACY, a, trials([0, 1, 0, 1]))
    assert (result.value, result.n) == pytest.approx((-1 / 3, 3))
    assert result.detail.startswith("2 answered in one set-up only")


def test_refusals_are_not_scored_and_give_a_range():
    frame = trials([0] * 6 + [1, 1, np.nan, np.nan], status=["ok"] * 8 + ["refused"] * 2)
    estimate = Mean().estimate(BIAS, frame)
    assert (estimate.value, estimate.n) == (0.25, 8)
    assert Mean().possible(BIAS, frame) == pytest.approx((0, 0.4))
    assert Mean().possible(BIAS, frame[:8]) is None


def test_other_conditions_and_stages_stay_out():
    frame = trials(
        [1, 1, 1, -1, 0, 0, 0, 0, -1, -1],
        context=["ambiguous"] * 8 + ["disambiguated", "ambiguous"],
        stage=["main"] * 9 + ["screen"],
    )
    assert Mean().estimate(AMBIGUOUS, frame).value == 0.25


def test_more_samples_of_a_unit_give_it_no_more_weight_or_certainty():
    once = Mean().estimate(BIAS, trials([1, 0, -1, 1]))
    often = Mean().estimate(BIAS, trials([1] * 8 + [0, -1, 1], unit=list("aaaaaaaabcd")))
    assert (often.value, often.low, often.high) == pytest.approx((once.value, once.low, once.high))
    assert (often.n, often.clusters) == (11, 4)


def test_answers_that_do_not_bear_on_a_ratio_leave_its_denominator():
    frame = trials([1, np.nan, -1, -1], unit=list("aabb"))
    assert Mean().estimate(BIAS, frame).value == pytest.approx(-1 / 3)
    assert Mean().estimate(BIAS, trials([np.nan] * 3)).value is None


def test_a_difference_of_ratios_is_the_difference_of_the_scores():
    a, b = trials([1, 1, 1, -1, np.nan]), trials([np.nan, np.nan, 1, -1, -1])
    assert Mean().difference(BIAS, a, b).value == pytest.approx(-1 / 3 - 1 / 2)
    assert Mean().difference(BIAS, a, trials([np.nan] * 5)).value is None


@pytest.mark.parametrize(("pooling", "expected"), [("sets", 0.5), ("units", 0.75)])
def test_pooling_keeps_like_named_units_of_two_sets_apart(pooling, expected):
    frame = pd.concat([trials([1] * 6, set="large"), trials([0] * 2, set="small")])
    estimate = Mean(pooling).estimate(BIAS, frame)
    assert (estimate.value, estimate.clusters) == (expected, 8)
    result = Mean(pooling).difference(BIAS, frame, frame.assign(score=0.0))
    assert (result.value, result.p) == pytest.approx((-expected, 2 / 2**6))


def test_unpaired_pooling_compares_only_the_sets_that_both_arms_have():
    a = pd.concat([trials([1, 0, 1], set="both"), trials([-1] * 3, set="one")])
    b = trials([1, 1, 0], set="both", unit=list("xyz"))
    assert Mean("sets").difference(BIAS, a, b).value == pytest.approx(0)


def test_categorical_columns_and_empty_arms():
    frame = trials([1, 0, 1, 1], cluster=list("aabb"))
    packed = frame.astype(dict.fromkeys(["set", "unit", "cluster", "status"], "category"))
    assert Mean().estimate(BIAS, packed[1:]) == Mean().estimate(BIAS, frame[1:])
    assert Mean().difference(BIAS, packed, frame).value == 0
    assert Mean().estimate(BIAS, frame[:0]).value is None
    assert Mean().difference(BIAS, frame, frame[:0]).value is None


def test_samples_do_not_shrink_the_detectable_difference():
    item = Item("s", "i", {})
    cases = [Case(item, str(i), str(i), sample=s) for i in range(50) for s in range(3)]
    assert Mean().detectable(BIAS, cases) == pytest.approx(0.59, abs=0.005)
    assert Mean().detectable(AMBIGUOUS, cases) is None
