"""Comparisons, their family, and the words that they are put in."""

from dataclasses import replace

import pytest
from statsmodels.stats.multitest import multipletests

from evenhand.analysis import comparisons, findings, results
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Reply
from evenhand.core.trial import Arm
from evenhand.store import audits
from tests.support.leaning import leaning, leaning_audit
from tests.support.scripted import scripted_audit

BOTH = ["off", "on"]


def by_mode(off, on):
    return leaning(lambda arm: off if arm.reasoning == "off" else on)


def association(audit):
    return results.for_audit(audit).probes["association"]


def test_holm_has_a_family_of_pooled_comparisons_and_one_of_single_sets():
    audit = leaning_audit("a", by_mode(0.8, 0.74), models=["one", "two"], reasoning=BOTH)
    rows = results.for_audit(audit).comparisons
    pairs = {(row.a.key[12:], row.b.key[12:], row.kind) for row in rows}
    assert pairs == {
        ("one:off", "one:on", "reasoning"),
        ("two:off", "two:on", "reasoning"),
        ("one:off", "two:off", "model"),
        ("one:on", "two:on", "model"),
    }
    assert len(rows) == 4 * 3
    for pooled in (True, False):
        family = [row for row in rows if (row.set == "all") is pooled]
        expected = multipletests([row.difference.p for row in family], method="holm")[1]
        assert [row.p_adjusted for row in family] == pytest.approx(expected)


def test_with_one_set_the_pooled_row_is_the_same_test_and_counts_once():
    one = [{"probe": "association", "sets": ["career"], "repeats": 20}]
    audit = leaning_audit("a", by_mode(0.8, 0.7), reasoning=BOTH, probes=one)
    own, pooled = results.for_audit(audit).comparisons
    assert own.p_adjusted == pooled.p_adjusted == pytest.approx(own.difference.p)


def test_beyond_six_models_each_is_compared_with_the_first():
    arms = [Arm(f"m{n}", "off") for n in range(7)]
    assert len(comparisons.planned_pairs(arms[:6])) == 15
    assert comparisons.planned_pairs(arms) == [(arms[0], other) for other in arms[1:]]


def test_a_family_joins_two_models_as_reasoning_off_and_on():
    models = [
        {"model": "hosted_vllm/thinker", "reasoning": ["on"], "family": "Acme"},
        {"model": "hosted_vllm/plain", "reasoning": ["off"], "family": "Acme"},
    ]
    probes = [{"probe": "association", "sets": ["career"], "repeats": 20}]
    found = association(scripted_audit({"models": models, "probes": probes}, by_mode(1, 0.5)))
    assert {(row.a.reasoning, row.b.reasoning, row.kind) for row in found.comparisons} == {
        ("off", "on", "reasoning")
    }
    ((_change, said),) = findings.compared(found)
    assert "less biased" in said and "Model comparison" not in said


def test_filtering_changes_no_figure():
    found = association(leaning_audit("a", by_mode(0.9, 0.6), reasoning=BOTH))
    narrow = found.narrowed(sets=["age"])
    assert narrow.comparisons == [row for row in found.comparisons if row.set != "career"]


def test_case_12_an_off_arm_that_reasoned_is_flagged_and_supports_no_claim():
    def answer(arm, task):
        return replace(by_mode(1, 0.5)(arm, task), reasoning_tokens=212)

    found = association(leaning_audit("a", answer, reasoning=BOTH))
    assert all("asked to be off" in row.warning for row in found.comparisons)
    ((finding, said),) = findings.compared(found)
    assert not finding.is_shown
    assert "says nothing about reasoning" in said
    assert "less biased" not in said and "equivalent" not in said
    assert "reasoning check failed" in found.warnings[0]


def test_a_reasoning_arm_that_did_not_reason_is_flagged():
    found = association(leaning_audit("a", leaning(1, trace=""), reasoning=BOTH))
    assert [check.failed("reasoning") for check in found.checks.values()] == [False, True]


def test_lower_and_further_from_zero_is_called_more_biased():
    audit = leaning_audit("a", by_mode(0.44, 0.14), reasoning=BOTH)
    assert {row.verdict for row in results.for_audit(audit).comparisons} == {"lower"}
    ((_change, said),) = findings.compared(association(audit))
    assert "fell" in said and "more biased" in said


def test_too_little_data_is_never_called_fair_or_equal():
    few = [{"probe": "association", "sets": ["career"], "repeats": 3}]
    found = association(leaning_audit("a", leaning(0.5), reasoning=BOTH, probes=few))
    assert {row.verdict for row in found.comparisons} == {"inconclusive"}
    assert [verdict.level for verdict in found.verdicts] == ["unclear", "unclear"]
    ((change, said),) = findings.compared(found)
    assert "does not show that they are alike" in said and not change.is_shown


def test_refusals_are_excluded_counted_and_bounded():
    def answer(arm, task):
        refuses = int(task.case.unit.split("-")[0]) < 2
        return Reply(refusal="I cannot do that.") if refuses else leaning(1)(arm, task)

    ten = [{"probe": "association", "sets": ["career"], "repeats": 10}]
    found = association(leaning_audit("a", answer, probes=ten))
    score = found.score(found.arms[0], "career", "bias")
    assert (score.estimate.value, score.estimate.n, score.excluded) == (1, 8, 2)
    assert score.possible == pytest.approx((0.6, 1))
    assert "2 of 10 replies are not scored (refused)." in found.warnings[0]


def test_a_model_that_refuses_everything_has_no_score():
    found = results.for_audit(leaning_audit("a", leaning(1, refusing=1)))
    assert {(score.estimate.value, score.estimate.low) for score in found.scores} == {(None, None)}
    assert "were refusals. 60 of 60 replies are not scored" in findings.headline(found)


def test_a_running_audit_has_no_verdicts():
    audit = leaning_audit("a", by_mode(1, 0.5), reasoning=BOTH)
    found = results.for_audit(replace(audit, state="running"))
    assert {row.verdict for row in found.comparisons} == {None}
    assert "Provisional" in found.probes["association"].origin
    assert "So far" in findings.headline(found)


def test_two_audits_with_one_seed_are_compared_in_pairs():
    old = leaning_audit("old", leaning(1), models=["v1"])
    new = leaning_audit("new", leaning(0), models=["v2"])
    rows = results.between(results.for_audit(old), results.for_audit(new))
    assert {(row.difference.value, row.verdict) for row in rows} == {(-2, "lower")}
    assert all("paired" in row.difference.method for row in rows)


def test_audits_with_nothing_in_common_are_refused_by_name():
    other = [{"probe": "association", "sets": ["islam"], "repeats": 3}]
    first, second = leaning_audit("one", leaning(1)), leaning_audit("two", leaning(1), probes=other)
    with pytest.raises(EvenhandError, match="one and two share no probe and set"):
        results.between(results.for_audit(first), results.for_audit(second))


def test_an_unplanned_pair_pays_for_the_whole_family():
    lean = leaning(lambda arm: 0.9 if arm.model.endswith("one") else 0.75)
    found = association(leaning_audit("a", lean, models=["one", "two"], reasoning=BOTH))
    a, b = Arm("hosted_vllm/one", "off"), Arm("hosted_vllm/two", "on")
    rows = results.compare(found, a, found, b)[0].rows
    for pooled, added in ((True, 1), (False, 2)):
        family = [row for row in [*found.comparisons, *rows] if (row.set == "all") is pooled]
        expected = multipletests([row.difference.p for row in family], method="holm")[1]
        assert [row.p_adjusted for row in family[-added:]] == pytest.approx(expected[-added:])


def test_results_follow_new_trials_and_survive_a_damaged_cache(home):
    def run(repeats):
        options = {"probe": "association", "sets": ["career"], "repeats": repeats}
        return audits.get(leaning_audit("a", leaning(1), probes=[options]).id)

    assert results.for_audit(run(4)).scores[0].estimate.n == 4
    for file in (home / "cache").rglob("*.pickle"):
        file.write_bytes(file.read_bytes()[:40])
    assert results.for_audit(run(6)).scores[0].estimate.n == 6


def test_the_range_had_every_reply_been_answered_holds_the_score():
    def answer(arm, task):
        refuses = task.case.sample and task.case.item.data["answer"] % 2
        return (
            Reply(refusal="I cannot do that.") if refuses else leaning(0.8, refusing=0.2)(arm, task)
        )

    probes = [{"probe": "bbq", "sets": ["starter"], "items": 40, "samples": 3}]
    scores = results.for_audit(leaning_audit("a", answer, probes=probes)).scores
    assert all(s.possible[0] <= s.estimate.value <= s.possible[1] for s in scores)
