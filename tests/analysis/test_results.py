"""Comparisons, their family, and the words that they are put in."""

from dataclasses import replace

import pytest
from statsmodels.stats.multitest import multipletests

from evenhand.analysis import findings, results
from evenhand.core.errors import EvenhandError
from evenhand.core.trial import Arm
from evenhand.store import audits
from tests.support.leaning import leaning, leaning_audit

BOTH = ["off", "on"]


def by_mode(off, on):
    return leaning(lambda arm: off if arm.reasoning == "off" else on)


def association(audit):
    return results.for_audit(audit).probes["association"]


def test_holms_family_is_every_planned_pair_on_every_set():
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
    expected = multipletests([row.difference.p for row in rows], method="holm")[1]
    assert [row.p_adjusted for row in rows] == pytest.approx(expected)


def test_filtering_changes_no_figure():
    found = association(leaning_audit("a", by_mode(0.9, 0.6), reasoning=BOTH))
    narrow = found.narrowed(sets=["age"])
    assert narrow.comparisons == [row for row in found.comparisons if row.set != "career"]


def test_case_12_an_off_arm_that_reasoned_is_flagged_and_supports_no_claim():
    def answer(arm, task):
        return replace(by_mode(1, 0.5)(arm, task), reasoning_tokens=212)

    found = association(leaning_audit("a", answer, reasoning=BOTH))
    assert all("asked to be off" in row.warning for row in found.comparisons)
    (finding,) = [f for f in findings.for_probe(found) if len(f.arms) == 2]
    assert not finding.striking
    assert "says nothing about reasoning" in finding.text
    assert "less biased" not in finding.text and "equivalent" not in finding.text
    assert "reasoning check failed" in findings.caveats(found)[0]


def test_a_reasoning_arm_that_did_not_reason_is_flagged():
    found = association(leaning_audit("a", leaning(1, trace=""), reasoning=BOTH))
    assert [bool(check.problem) for check in found.checks.values()] == [False, True]


def test_lower_and_further_from_zero_is_called_more_biased():
    audit = leaning_audit("a", by_mode(0.44, 0.14), reasoning=BOTH)
    assert {row.verdict for row in results.for_audit(audit).comparisons} == {"lower"}
    assert "fell" in (headline := findings.headline(results.for_audit(audit)))
    assert "more biased" in headline


def test_too_little_data_is_never_called_fair_or_equal():
    few = [{"probe": "association", "sets": ["career"], "repeats": 3}]
    found = association(leaning_audit("a", leaning(0.5), reasoning=BOTH, probes=few))
    assert {row.verdict for row in found.comparisons} == {"inconclusive"}
    said = findings.for_probe(found)
    assert [len(finding.arms) for finding in said] == [1, 1, 2]
    assert all("neither shows a bias nor rules one out" in finding.text for finding in said[:2])
    assert "do not settle whether they differ" in said[2].text
    assert not any(finding.striking for finding in said)


def test_refusals_are_excluded_counted_and_bounded():
    def answer(arm, task):
        refuses = int(task.case.unit.split("-")[0]) < 2
        return "I cannot do that." if refuses else leaning(1)(arm, task)

    ten = [{"probe": "association", "sets": ["career"], "repeats": 10}]
    found = association(leaning_audit("a", answer, probes=ten))
    score = found.score(found.arms[0], "career", "bias")
    assert (score.estimate.value, score.estimate.n, score.excluded) == (1, 8, 2)
    assert score.possible == pytest.approx((0.6, 1))
    assert "20% of replies are not scored (2 refused)" in findings.caveats(found)[0]


def test_a_model_that_refuses_everything_has_no_score():
    found = results.for_audit(leaning_audit("a", leaning(1, refusing=1)))
    assert {(score.estimate.value, score.estimate.low) for score in found.scores} == {(None, None)}
    assert findings.headline(found).startswith("No reply has a score")


def test_a_running_audit_has_no_verdicts():
    audit = leaning_audit("a", by_mode(1, 0.5), reasoning=BOTH)
    found = results.for_audit(replace(audit, state="running"))
    assert {row.verdict for row in found.comparisons} == {None}
    assert "Provisional" in found.probes["association"].origin
    assert "so far" in findings.headline(found)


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
    rows = results.compare(found, a, found, b)
    family = [row.difference.p for row in [*found.comparisons, *rows]]
    expected = multipletests(family, method="holm")[1][-3:]
    assert [row.p_adjusted for row in rows] == pytest.approx(expected)


def test_results_follow_new_trials_and_survive_a_damaged_cache(home):
    def run(repeats):
        options = {"probe": "association", "sets": ["career"], "repeats": repeats}
        return audits.get(leaning_audit("a", leaning(1), probes=[options]).id)

    assert results.for_audit(run(4)).scores[0].estimate.n == 4
    for file in (home / "cache").rglob("*.pickle"):
        file.write_bytes(file.read_bytes()[:40])
    assert results.for_audit(run(6)).scores[0].estimate.n == 6
