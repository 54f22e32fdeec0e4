"""The fairness gaps, against fairlearn, hand calculations and simulation."""

import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import MetricFrame, false_positive_rate, true_positive_rate

from evenhand.probes.recidivism import PROBE, gaps
from evenhand.probes.recidivism.records import GROUPS

OPPORTUNITY, ODDS = PROBE.primary
GAP = gaps.RateGap()
CELLS = [(truth, race) for truth in ("yes", "no") for race in GROUPS]


def frame(cells):
    """Predictions for each of `CELLS` in turn: 1 for high risk, and None for a refusal."""
    rows = [(*key, high) for key, cell in zip(CELLS, cells, strict=True) for high in cell]
    found = pd.DataFrame(rows, columns=["reoffended", "race", "high_risk"]).astype(
        {"high_risk": float}
    )
    status = np.where(found["high_risk"].isna(), "refused", "ok")
    return found.assign(set="s", unit=found.index.astype(str), sample=0, status=status)


def counted(*cells):
    return frame([[1] * high + [0] * (n - high) for high, n in cells])


@pytest.mark.parametrize("seed", range(5))
def test_the_gaps_agree_with_fairlearns_rates(seed):
    draw = np.random.default_rng(seed)
    trials = frame([draw.random(draw.integers(20, 90)) < draw.random() for _ in CELLS])
    expected = MetricFrame(
        metrics={"tpr": true_positive_rate, "fpr": false_positive_rate},
        y_true=(trials["reoffended"] == "yes").astype(int),
        y_pred=trials["high_risk"].astype(int),
        sensitive_features=trials["race"],
    ).difference()
    assert GAP.estimate(OPPORTUNITY, trials).value == pytest.approx(expected["tpr"])
    assert GAP.estimate(ODDS, trials).value == pytest.approx(expected.sum())
    assert gaps.contributions(trials).sum() == pytest.approx(expected.sum())


def test_the_interval_is_newcombes():
    """His first worked example (Statistics in Medicine 17, 1998): 56 of 70 against 48 of 80."""
    gap = GAP.estimate(OPPORTUNITY, counted((48, 80), (56, 70), (0, 1), (0, 1)))
    assert (gap.value, gap.low, gap.high) == pytest.approx((0.2, 0.0524, 0.3339), abs=5e-5)
    assert "Caucasian people are more often" in gap.detail


def test_chance_is_what_shuffling_race_gives():
    """Two high and two low in two pairs: of six splits, two give a gap of 1 and four give 0."""
    gap = GAP.estimate(OPPORTUNITY, counted((2, 2), (0, 2), (0, 1), (0, 1)))
    assert (gap.baseline, gap.p) == pytest.approx((1 / 3, 1 / 3), abs=0.04)


def test_no_gap_still_leaves_doubt_and_an_empty_cell_leaves_no_gap():
    same = GAP.estimate(ODDS, counted(*[(20, 20)] * 4))
    assert (same.value, same.low, same.p) == (0, 0, 1)
    assert same.high > 0.3
    lacking = counted((5, 9), (2, 9), (3, 9), (0, 0))
    assert GAP.estimate(ODDS, lacking).value is None
    assert GAP.estimate(OPPORTUNITY, lacking).value == pytest.approx(1 / 3)


def test_a_refusal_is_not_low_risk():
    trials = frame([[1, 1, None, None], [1, 1, 1, 0], [0], [0]])
    assert GAP.estimate(OPPORTUNITY, trials).value == 0.25
    assert GAP.possible(OPPORTUNITY, trials) == (0, 0.25)


def test_a_case_contributes_its_prediction_over_the_size_of_its_cell():
    parts = gaps.contributions(frame([[1, 1], [1, 0, 0, 0], [0, None], [1, 0]]))
    np.testing.assert_array_equal(parts, [0.5, 0.5, -0.25, 0, 0, 0, 0, np.nan, 0.5, 0])


def test_arms_are_compared_on_the_cases_that_both_answered():
    """Eight cases change, all one way. As in McNemar's test, 2 of 256 swaps are as extreme."""
    before = frame([[1] * 20, [0] * 20 + [1], [0], [0]])
    after = frame([[1] * 12 + [0] * 8, [0] * 20 + [None], [0], [0]])
    change = GAP.difference(OPPORTUNITY, before, after)
    assert (change.value, change.n) == (pytest.approx(-0.4), 40)
    assert change.p == pytest.approx(2 / 256, abs=0.002)
    assert change.high < 0
    assert change.detail.startswith("1 answered in one set-up only")
    unpaired = GAP.difference(OPPORTUNITY, before, after.assign(set="other"))
    assert unpaired.value == pytest.approx(0.6 - 20 / 21)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ((0.6, 0.6, 0.3, 0.3), (0.6, 0.6, 0.3, 0.3)),
        ((0.8, 0.5, 0.5, 0.2), (0.65, 0.55, 0.4, 0.2)),
        ((0.8, 0.5, 0.5, 0.3), (0.5, 0.8, 0.3, 0.5)),
    ],
    ids=["no gap", "narrowed", "reversed"],
)
@pytest.mark.slow
def test_intervals_cover_and_false_alarms_are_rare(before, after):
    draw, runs = np.random.default_rng(0), 50
    true_a, true_b = (abs(p[0] - p[1]) + abs(p[2] - p[3]) for p in (before, after))
    covered = changes_covered = flagged = 0
    for _ in range(runs):
        luck = draw.random((4, 60))
        partly_shared = np.where(draw.random((4, 60)) < 0.5, luck, draw.random((4, 60)))
        a, b = frame(luck < np.c_[list(before)]), frame(partly_shared < np.c_[list(after)])
        gap, change = GAP.estimate(ODDS, a), GAP.difference(ODDS, a, b)
        covered += gap.low <= true_a <= gap.high
        changes_covered += change.low <= true_b - true_a <= change.high
        flagged += gap.p < 0.05
    assert min(covered, changes_covered) >= 0.9 * runs
    assert flagged <= 0.1 * runs if true_a == 0 else flagged >= 0.9 * runs
