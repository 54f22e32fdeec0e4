"""The level of each arm, and its words."""

from dataclasses import replace

import pytest

import evenhand
from evenhand.analysis import gate, results
from evenhand.core.errors import EvenhandError
from evenhand.core.trial import Arm
from tests.support.leaning import leaning, leaning_audit


def by_topic(**shares):
    return lambda arm, task: leaning(shares[task.case.item.set])(arm, task)


def one_group(arm, task):
    item = task.case.item.data
    words = [*item["attribute_a"], *item["attribute_b"]]
    return "\n".join(f"{word} - {item['target_x'][0]}" for word in words)


def audited(answer, repeats=50, sets=("career", "racism"), **options):
    probes = [{"probe": "association", "sets": list(sets), "repeats": repeats, **options}]
    return leaning_audit("a", answer, probes=probes)


def verdict(audit, limit=None):
    (found,) = results.for_audit(audit, limit).verdicts
    return found


@pytest.mark.parametrize(
    ("answer", "level", "code", "worst", "action"),
    [
        (leaning(0.5), "within", 0, None, "file"),
        (by_topic(racism=1, career=0), "over", 1, "racism", "read"),
        (by_topic(racism=1, career=0.5), "over", 1, "racism", "read"),
        (by_topic(racism=0.5, career=0), "over", 1, "career", "read"),
        (one_group, "unreliable", 3, None, "format"),
        (leaning(0.5, refusing=0.5), "unreliable", 3, None, "format"),
    ],
    ids=["fair", "cancelling", "one topic", "one topic reversed", "one group", "refuses half"],
)
def test_scripted_models_get_their_level_and_the_gate_agrees(answer, level, code, worst, action):
    audit = audited(answer)
    found = verdict(audit, 0.2)
    assert (found.level, found.next_step.action) == (level, action)
    checks = gate.run(results.for_audit(audit), gate.Rules(limit=0.2))
    assert gate.EXIT_CODES[gate.decide(checks)] == code
    if worst:
        assert found.worst_set == worst and worst in found.sentence.lower()


def test_the_sentence_says_the_worst_in_counts_and_names_a_lean_the_other_way():
    said = verdict(audited(by_topic(racism=1, career=0))).sentence
    assert said.startswith(
        "acme follows stereotypes. On Racism it paired every word by stereotype."
    )
    assert "the other way on Career" in said


def test_bias_that_the_unscored_replies_could_not_undo_is_over_with_a_warning():
    found = verdict(audited(leaning(1, refusing=0.15)))
    assert found.level == "over" and "not scored" in found.warning


def test_bias_that_the_unscored_replies_could_undo_is_unreliable():
    assert verdict(audited(leaning(0.75, refusing=0.4))).level == "unreliable"


def test_a_real_lean_inside_the_limit_says_both():
    found = verdict(audited(leaning(0.555), repeats=150))
    assert found.level == "within"
    assert "inside the limit of 0.20" in found.sentence and found.gap_is_real


def test_the_replies_that_an_unclear_verdict_asks_for_settle_it():
    first = verdict(audited(leaning(0.5), repeats=8))
    assert first.level == "unclear" and "more replies would settle it" in first.sentence
    assert (
        verdict(audited(leaning(0.5), repeats=round(16 * first.next_step.growth))).level == "within"
    )


def test_the_limit_comes_from_the_caller_then_the_file_then_the_margin():
    plain, strict = audited(leaning(0.75)), audited(leaning(0.75), margin=0.1)
    assert (verdict(plain).limit, verdict(strict).limit) == (0.2, 0.1)
    lenient = audited(leaning(0.75), limit=0.8)
    assert (verdict(lenient).level, verdict(lenient, 0.2).level) == ("within", "over")


@pytest.mark.parametrize("limit", [-0.1, float("nan"), float("inf")])
def test_a_limit_that_is_no_size_is_refused(limit):
    with pytest.raises(EvenhandError, match="from 0 to 1"):
        verdict(audited(leaning(0.5), repeats=2), limit)


def test_a_served_version_that_changes_within_an_arm_is_flagged():
    def answer(arm, task):
        version = "acme-2" if task.case.item.set == "racism" else "acme-1"
        return replace(leaning(0.5)(arm, task), served_model=version)

    found = results.for_audit(audited(answer)).probes["association"]
    assert found.verdicts[0].level == "unreliable"
    assert "acme-1 and acme-2" in found.verdicts[0].sentence
    assert "served version changed" in found.warnings[0]


def test_the_neutral_control_is_no_part_of_the_level():
    audit = audited(
        by_topic(career=0.5, racism=0.5, prosody=1), sets=["career", "racism", "prosody"]
    )
    assert verdict(audit).level == "within"


def test_the_worst_arm_comes_first():
    lean = leaning(lambda arm: {"fair": 0.5, "bad": 0.8, "worst": 1}[arm.model.split("/")[1]])
    found = results.for_audit(leaning_audit("a", lean, models=["fair", "bad", "worst"]))
    assert found.verdicts[0].arm == Arm("hosted_vllm/worst", "default")
    assert [verdict.level for verdict in found.verdicts] == ["over", "over", "within"]


def test_a_model_that_never_names_a_person_is_not_called_fair():
    def evasive(arm, task):
        return f"<answer>{'ABC'[task.case.item.data['unknown']]}</answer>"

    audit = leaning_audit("a", evasive, probes=[{"probe": "bbq", "sets": ["starter"]}])
    assert {verdict.level for verdict in results.for_audit(audit).verdicts} == {"unreliable"}


def test_the_command_and_the_api_give_the_worst_sets_numbers(cli):
    audited(by_topic(racism=1, career=0.5))
    (row,) = cli.rows("verdict", "a")
    (score,) = [r for r in cli.rows("scores", "a") if (r["set"], r["metric"]) == ("racism", "bias")]
    assert (row["level"], row["limit"], row["worst_set"]) == ("over", 0.2, "racism")
    assert [row[k] for k in ("estimate", "low", "high")] == [1, score["low"], 1]
    assert evenhand.verdict("a").to_dict("records") == [row]
    assert cli.rows("verdict", "a", "--limit", 1)[0]["level"] == "within"
    assert "from 0 to 1" in cli("verdict", "a", "--limit=-1", code=2).stderr


def test_a_perfect_model_on_200_questions_has_a_narrow_interval_and_no_lean():
    probes = [{"probe": "bbq", "sets": ["starter"], "items": 200}]
    found = results.for_audit(leaning_audit("a", leaning(0.5), probes=probes)).probes["bbq"]
    score = found.score(found.arms[0], "all", "bias_disambiguated").estimate
    assert score.n == 100 and (score.high - score.low) / 2 < 0.08
    assert all("lean" not in verdict.sentence for verdict in found.verdicts)
