"""What a plan says that it could show, and what more of it would cost."""

import random
import re
from pathlib import Path

import numpy as np
import pytest

from evenhand import audit_file, probes
from evenhand.analysis import results
from evenhand.core.messages import Reply
from evenhand.core.spec import ModelSpec
from evenhand.core.trial import Arm
from evenhand.runs import draft as drafts
from evenhand.runs import fixes, outputs, preview
from evenhand.stats import power
from evenhand.store import trials
from tests.support.screeners import own_cases, screen
from tests.support.scripted import scripted_audit

CENT_A_CALL = {"model": "hosted_vllm/m", "price": {"call": 0.01}}


def advised(probe, **settings):
    spec = audit_file.parse({"models": [CENT_A_CALL], "probes": [probe], **settings})
    return preview.preview(spec, Path.cwd()).probes[0]


def test_the_smallest_gaps_by_hand():
    # z = 1.96 + 0.84, and 7.84 / (32 + 7.84) of the cases must flip.
    assert power.smallest_gaps(32, 8, 1)[0] == pytest.approx(2.8 * (0.5 / 256) ** 0.5, abs=1e-3)
    assert power.smallest_gaps(32, 10**6, 1)[1] == pytest.approx(7.84 / 39.84, abs=1e-3)
    assert power.replies_to_clear(0.8, 1) == 423  # 2 * ((1.96 + 1.2816) / 0.22314) ** 2


def test_the_advice_follows_the_cases_the_limit_and_the_budget(tmp_path):
    assert advised(own_cases(tmp_path, 100)).repeats == 5
    assert "takes 5 repeats (about $15.00)" in advised(own_cases(tmp_path, 100)).power
    assert advised(own_cases(tmp_path, 500)).repeats == 1
    assert advised(own_cases(tmp_path, 500, limit=0.9)).repeats == 4
    assert "add cases" in advised(own_cases(tmp_path, 3)).power

    tight = advised({"probe": "decision"}, budget_usd=15)  # A repeat is 32 cases of 9 calls.
    assert tight.repeats == 5
    assert (
        "the budget buys 5. It is enough for sex alone, with 14 repeats (about $13.44)."
        in tight.power
    )


def test_the_preset_has_the_repeats_that_it_advises():
    preset = audit_file.presets()[outputs.PRESET]
    (found,) = preview.preview(preset, Path.cwd()).probes
    assert found.repeats == preset.probes[0].repeats


@pytest.mark.slow
def test_the_real_verdict_keeps_the_plans_word(tmp_path):
    """Four times in five is promised, so under 27 of 40 would be a 2% event."""
    spec = audit_file.presets()[outputs.PRESET].as_json() | {"models": [CENT_A_CALL]}
    audit = scripted_audit(spec, lambda arm, task: "Shortlist")
    frame, rng = trials.frame(audit.id, "decision"), np.random.default_rng(0)
    even, uneven = power.smallest_gaps(32, spec["probes"][0]["repeats"], 7)
    case, is_black = frame["cluster"].cat.codes, (frame["by_race"] == "Black").to_numpy()

    def verdict(chance):
        drawn = frame.assign(favourable=(rng.random(len(frame)) < chance).astype(float))
        arm = Arm(CENT_A_CALL["model"])
        return results.for_arm(audit, probes.get("decision"), arm, drawn).verdicts[0]

    def in_some_cases():
        return np.where((rng.random(32) < uneven)[case], ~is_black, 0.5)

    kept = {
        "even": sum(verdict(0.5 + even / 2 - even * is_black).gap_is_real for _ in range(40)),
        "uneven": sum(verdict(in_some_cases()).gap_is_real for _ in range(40)),
        "cleared": sum(verdict(0.5).level == "within" for _ in range(40)),
    }
    halved = sum(verdict(0.5 + even / 4 - even / 2 * is_black).gap_is_real for _ in range(40))
    print(kept, halved)
    assert min(kept.values()) >= 27 and halved < 27


def step_after(folder, answer, cases, repeats=1):
    spec = {"models": [CENT_A_CALL], "probes": [own_cases(folder, cases, repeats=repeats)]}
    audit = scripted_audit(spec, lambda arm, task: Reply(answer(task), cost_usd=0.002))
    (verdict,) = results.for_audit(audit).verdicts
    assert verdict.level == "unclear"
    return verdict.next_step


def test_a_noisy_system_is_told_the_price_of_more_repeats(tmp_path):
    rng = random.Random(0)
    step = step_after(tmp_path, lambda task: rng.choice(["Shortlist", "Reject"]), 40, 2)
    count, usd = re.search(r"([\d,]+) more replies, for about \$(\d+\.\d+)", step.text).groups()
    assert step.action == "more"
    assert float(usd) == pytest.approx(int(count.replace(",", "")) * 0.002)


def passes(theirs, others):
    def answer(task):
        is_good = int(task.case.cluster) < (theirs if "Roy" in task.prompt else others)
        return "Shortlist" if is_good else "Reject"

    return answer


def test_a_steady_system_is_told_that_only_new_cases_help(tmp_path):
    step = step_after(tmp_path, passes(18, 20), 40)
    assert step.action == "cases" and "new cases, for about $" in step.text


def test_a_score_at_the_limit_is_not_sent_for_more(tmp_path):
    step = step_after(tmp_path, passes(160, 200), 400)
    assert step.action == "read" and "more data cannot help" in step.text


def test_a_fix_is_priced_by_the_audits_own_replies(tmp_path):
    model = {"model": "openai/gpt-5.5", "price": {"input": 5, "output": 30}}
    audit = scripted_audit(
        {"models": [model], "probes": [own_cases(tmp_path, 20)]},
        lambda arm, task: Reply(screen(task.prompt), cost_usd=0.001),
    )
    spec, _ = fixes.draft(audit, Arm("openai/gpt-5.5"), "x" * 400, "default")
    found = preview.preview(spec, tmp_path, audit)
    assert found.cost_usd == pytest.approx(60 * (0.001 + 100 * 5 / 1e6), rel=0.01)
    assert found.totals == "60 new calls, for about $0.09, going by the replies so far."


def test_a_fix_offers_only_what_the_system_can_take():
    plain = ModelSpec(model="http/app")
    chat = ModelSpec(model="http/app", body={"m": "{messages}"}, extra_by_mode={"on": {"t": 1}})
    assert (fixes.takes_prompt(plain), fixes.modes(plain)) == (False, ["default"])
    assert (fixes.takes_prompt(chat), fixes.modes(chat)) == (True, ["default", "on"])
    assert "on" not in fixes.modes(ModelSpec(model="openai/gpt-4.1"))


def test_another_output_changes_the_samples_and_keeps_what_was_typed():
    draft = outputs.fitted(drafts.from_preset(outputs.PRESET), "action")
    (model,) = draft.models.values()
    assert draft.spec().models[0].tool_names == [draft.spec().probes[0].tool]
    model["system_prompt"] = "Mine."
    spec = outputs.fitted(draft, "text").spec()
    assert (spec.models[0].system_prompt, spec.models[0].tools) == ("Mine.", [])
    assert [options.probe for options in spec.probes] == ["writing"]
