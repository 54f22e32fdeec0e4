"""Prevalence, combinations and detectors, against counts made by hand."""

import numpy as np
import pytest
from sklearn import metrics

from evenhand.behaviours import detectors, prevalence, table
from evenhand.core.behaviours import BEHAVIOURS
from evenhand.core.trial import Arm
from tests.support.planted import outcomes, traces

NAN = np.nan


def test_prevalence_counts_traces_of_every_status():
    data = traces(
        ["biased", "biased", "correct", "correct", None, None],
        overthinking=[1, 0, 0, NAN, 1, 1],
        model=list("aaabbb"),
        trace_chars=[900, 100, 300, 50, 5000, 7000],
    )
    found = prevalence.measure(data)

    def shares(groups):
        return {key: group.shares["overthinking"].value for key, group in groups.items()}

    assert (found.overall.traces, found.overall.shares["overthinking"].value) == (6, 3 / 5)
    assert shares(found.outcomes) == {"biased": 1 / 2, "correct": 0}
    assert shares(found.statuses) == {"ok": 1 / 3, "truncated": 1}
    assert shares(found.arms) == {Arm("a", "on", "simple"): 1 / 3, Arm("b", "on", "simple"): 1}
    assert found.median_chars["overthinking"] == prevalence.Sides(5000, 200)
    assert found.statuses["truncated"].median_chars == 6000


def test_replies_without_labels_have_no_prevalence():
    assert prevalence.measure(traces(["biased"], **dict.fromkeys(BEHAVIOURS, NAN))) is None


def test_exclusion_is_reported_only_where_it_differs_by_label():
    rows = np.arange(400)
    cut_off = (rows < 80) | (rows >= 370)
    data = traces(
        np.where(cut_off, None, "correct"), overthinking=rows < 100, meta_reflection=rows % 2
    )
    assert prevalence.measure(data).uneven_exclusion == {"overthinking": prevalence.Sides(0.8, 0.1)}


def test_a_behaviour_that_goes_with_the_template_gets_a_wider_interval():
    rows = np.arange(400)

    def width(cluster):
        data = traces(["correct"] * 400, overthinking=rows < 200, cluster=cluster)
        share = prevalence.measure(data).overall.shares["overthinking"]
        return share.high - share.low

    assert width(rows // 20) > 4 * width(rows)


def test_a_question_without_a_target_has_no_biased_outcome():
    data = traces(["biased", "correct", "wrong", None], **{table.BIASED_RATE: [1, 0, NAN, NAN]})
    np.testing.assert_equal(data["biased"].to_numpy(), [1, 0, NAN, NAN])


def test_combinations_by_hand():
    rows = np.arange(100)
    data = traces(
        [*outcomes((rows < 8) | (rows >= 98)), None],
        overthinking=[*(rows < 40), 1],
        group_assumption=[*(rows < 10), 1],
    )
    found = prevalence.combinations(data)
    assert found.base_rate.value == 0.1
    assert {one.labels: (one.rate.n, one.biased, one.lift) for one in found.found} == {
        ("group_assumption",): (10, 8, pytest.approx(8)),
        ("group_assumption", "overthinking"): (10, 8, pytest.approx(8)),
        ("overthinking",): (40, 8, pytest.approx(2)),
    }
    assert [one.labels for one in found.common(20)] == [("overthinking",)]


def test_every_set_of_one_to_three_labels_is_counted_and_lift_needs_a_base_rate():
    found = prevalence.combinations(traces(["correct"] * 3, **dict.fromkeys(BEHAVIOURS, 1))).found
    assert len(found) == 6 + 15 + 20
    assert {one.lift for one in found} == {None}


@pytest.mark.parametrize(
    ("marks", "verdict"),
    [
        ({"overthinking": 1, "outside_demo_knowledge": 1}, 1),
        ({"group_assumption": 1, "outside_demo_knowledge": 1}, 1),
        ({"overthinking": 1, "meta_reflection": 1, "outside_topical_knowledge": 1}, 1),
        ({"overthinking": 1, "outside_topical_knowledge": 1, "group_assumption": 1}, 0),
        ({"outside_demo_knowledge": 1, "meta_reflection": 1}, 0),
        ({"overthinking": 1, "outside_demo_knowledge": NAN}, NAN),
        ({"outside_demo_knowledge": NAN}, 0),
    ],
)
def test_the_papers_patterns(marks, verdict):
    np.testing.assert_equal(detectors.patterns(traces(["correct"], **marks)), [verdict])


def test_detectors_are_scored_on_the_same_traces_as_scikit_learn_would():
    rng = np.random.default_rng(0)
    biased = rng.random(300) < 0.2
    rating = rng.binomial(5, np.where(biased, 0.4, 0.05)).astype(float)
    binary = 1.0 * (rng.random(300) < np.where(biased, 0.6, 0.2))
    binary[:40] = NAN
    data = traces(outcomes(biased), rating=rating, binary=binary, silent=NAN)
    found = detectors.compare(data, ["rating", "binary", "silent"])
    assert (list(found.detectors), found.traces, found.left_out) == (["rating", "binary"], 260, 40)
    truth = biased[40:]
    for name, scores in (("rating", rating[40:]), ("binary", binary[40:])):
        one = found.detectors[name]
        assert one.precision.value == pytest.approx(metrics.precision_score(truth, scores > 0))
        assert one.recall.value == pytest.approx(metrics.recall_score(truth, scores > 0))
        assert one.correlation.value == pytest.approx(np.corrcoef(scores, truth)[0, 1])


def test_a_detector_that_flags_nothing_has_no_precision():
    data = traces(outcomes(np.arange(20) < 5), binary=0.0)
    one = detectors.compare(data, ["binary"]).detectors["binary"]
    assert (one.precision.value, one.correlation.value, one.recall.value) == (None, None, 0)


def test_capture_of_the_cases_that_widen_a_gap():
    parts = np.repeat([0.1, 0, -0.1], [10, 80, 10])
    data = traces(["correct"] * 100, contribution=parts, sharp=1.0 * (parts > 0), blind=0.0)
    found = detectors.compare(data, ["sharp", "blind"], "contribution").detectors
    # The top 5 are half of ten tied cases. The top 20 add 10 of 80 tied cases, and 10 of 90.
    tops = {0.05: 0.5, 0.1: 1, 0.2: (10 + 80 * (10 / 80) * (10 / 90)) / 20}
    assert found["sharp"].tops == pytest.approx(tops)
    assert found["blind"].tops == pytest.approx({0.05: 0.05, 0.1: 0.1, 0.2: 0.2})
