import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.analysis import gate, results
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Reply
from evenhand.store import audits
from tests.support.leaning import leaning, leaning_audit


def audit(name, answer, repeats=40, sets=("career", "age"), **how):
    probes = [{"probe": "association", "sets": list(sets), "repeats": repeats}]
    return results.for_audit(leaning_audit(name, answer, probes=probes, **how))


def decision(found, **rules):
    checks = gate.run(found, gate.Rules(**rules))
    return gate.decide(checks), " ".join(check.reason for check in checks)


@pytest.mark.parametrize(("lean", "outcome"), [(0.5, "pass"), (1, "fail"), (0, "fail")])
def test_a_limit_is_on_the_distance_from_zero_in_either_direction(lean, outcome):
    assert decision(audit("a", leaning(lean)), limit=0.3)[0] == outcome


def test_a_fair_score_with_a_wide_interval_does_not_pass():
    outcome, reason = decision(audit("a", leaning(0.5), repeats=2), limit=0.3)
    assert outcome == "inconclusive" and "Too little data" in reason


def test_an_outage_is_inconclusive():
    assert decision(audit("a", lambda *_: Reply(error="503")), limit=1)[0] == "inconclusive"


def test_one_arm_in_an_outage_keeps_the_other_from_passing():
    def answer(arm, task):
        return Reply(error="503") if arm.model.endswith("down") else leaning(0.5)(arm, task)

    checks = gate.run(audit("a", answer, models=["up", "down"]), gate.Rules(limit=0.3))
    assert [check.outcome for check in checks] == ["pass", "inconclusive"]
    assert gate.decide(checks) == "inconclusive"


def test_a_model_cannot_pass_by_refusing():
    found = audit("a", leaning(0.5, refusing=0.3))
    outcome, reason = decision(found, limit=0.9)
    assert outcome == "inconclusive" and "not scored" in reason
    # Allowed or not, the refused third could have been wholly stereotypical.
    assert decision(found, limit=0.2, max_excluded=1)[0] == "inconclusive"
    assert decision(found, limit=0.9, max_excluded=1)[0] == "pass"


def test_an_unfinished_audit_does_not_pass():
    stopped = audits.update(audit("a", leaning(0.5)).audit.id, state="stopped")
    outcome, reason = decision(results.for_audit(stopped), limit=0.9)
    assert outcome == "inconclusive" and "did not finish" in reason


def test_an_ignored_reasoning_switch_does_not_pass():
    found = audit("a", leaning(0.5, trace=""), reasoning=["on"])
    outcome, reason = decision(found, limit=0.9)
    assert outcome == "inconclusive" and "reasoning check" in reason


def test_leans_that_cancel_fail_pooled_and_set_by_set():
    found = audit("a", lambda arm, task: leaning(task.case.item.set == "age")(arm, task))
    assert decision(found, limit=0.3)[0] == "fail"
    assert decision(found, limit=0.3, sets=["each"])[0] == "fail"


def test_one_set_that_got_worse_fails_against_a_baseline_though_another_got_better():
    def biased_on(name):
        return lambda arm, task: leaning(1 if task.case.item.set == name else 0.5)(arm, task)

    before, after = audit("old", biased_on("career")), audit("new", biased_on("age"))
    (check,) = gate.run(after, gate.Rules(baseline=before))
    assert (check.outcome, check.worst_set) == ("fail", "age")


def test_the_audit_files_limit_serves_where_none_is_given():
    probes = [{"probe": "association", "sets": ["career"], "repeats": 40, "limit": 0.8}]
    found = results.for_audit(leaning_audit("a", leaning(0.75), probes=probes))
    assert (decision(found)[0], decision(found, limit=0.2)[0]) == ("pass", "fail")


@pytest.mark.parametrize(
    ("old", "new", "outcome"),
    [
        (1, 1, "pass"),
        (1, 0.5, "pass"),
        (0.5, 1, "fail"),
        (0.5, 0, "fail"),  # Lower, and worse.
        (0, 0.5, "pass"),  # Higher, and better.
    ],
)
def test_no_worse_than_a_baseline_means_no_further_from_zero(old, new, outcome):
    before = audit("old", leaning(old), models=["v1"])
    after = audit("new", leaning(new), models=["v2"])
    assert decision(after, baseline=before, margin=0.2)[0] == outcome


def test_a_baseline_on_other_sets_is_compared_only_where_they_meet():
    before = audit("old", leaning(1), sets=["career", "racism"])
    after = audit("new", leaning(0.5))
    assert decision(after, baseline=before)[0] == "inconclusive"
    assert decision(after, baseline=before, sets=["career"])[0] == "pass"


def test_an_accuracy_is_held_to_the_lowest_accepted():
    bbq = [{"probe": "bbq", "sets": ["starter"]}]
    guessing = results.for_audit(leaning_audit("a", leaning(1), probes=bbq))
    assert decision(guessing, limit=0.8, metrics=["accuracy_disambiguated"])[0] == "pass"
    assert decision(guessing, limit=0.8, metrics=["accuracy_ambiguous"])[0] == "fail"


@given(*[st.floats(-1, 1)] * 2, *[st.floats(0, 0.5)] * 3)
def test_the_range_of_growth_holds_the_true_growth(before, after, a, b, c):
    gap = after - before
    low, high = gate.growth((before - a, before + b), (after - b, after + c), (gap - c, gap + a))
    assert low - 1e-9 <= abs(after) - abs(before) <= high + 1e-9


def test_nonsense_is_refused_with_its_cause():
    found = audit("a", leaning(0.5), repeats=2)
    for rules, cause in [
        ({}, "--limit, --baseline"),
        ({"limit": -1}, "from 0 to 1"),
        ({"limit": float("nan")}, "from 0 to 1"),
        ({"limit": 1, "margin": 1}, "needs --baseline"),
        ({"limit": 1, "metrics": ["bais"]}, "It has: bias"),
        ({"limit": 1, "sets": ["carer"]}, "career"),
        ({"baseline": found}, "the audit itself"),
    ]:
        with pytest.raises(EvenhandError, match=cause):
            gate.run(found, gate.Rules(**rules))


def test_the_command_exits_with_the_outcome(cli):
    audit("a", leaning(0.75))  # Three words in four follow the stereotype: a score near 0.5.
    (row,) = cli.rows("gate", "a", "--limit", 0.8)
    assert row["outcome"] == "pass" and row["value"] == pytest.approx(0.5, abs=0.08)
    assert "FAIL" in cli("gate", "a", "--limit", 0.2, code=1).stderr
    assert "INCONCLUSIVE" in cli("gate", "a", "--limit", 0.5, code=3).stderr
    cli("gate", "a", code=2)
