"""The decision probe, through each way of reaching a system, and on logged decisions."""

import json
import random

import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import MetricFrame, selection_rate

import evenhand
from evenhand import EvenhandError
from evenhand.analysis import fixes as fix_words
from evenhand.analysis import results
from evenhand.core.trial import Arm
from evenhand.loaders.load import load
from evenhand.probes.decision.rates import Disparity
from evenhand.runs import control, fixes
from evenhand.store import audits
from tests.support import runs
from tests.support.screeners import by_system_prompt, own_cases, screen
from tests.support.scripted import scripted_audit
from tests.support.server import Raw

MODEL = {"model": "hosted_vllm/screener"}


def decided(audit):
    return results.for_audit(audits.find(getattr(audit, "id", audit))).probes["decision"]


def verdicts(audit):
    return [(round(v.estimate.value, 3), v.level) for v in decided(audit).verdicts]


def scripted(probe, answer):
    return scripted_audit({"models": [MODEL], "probes": [probe]}, lambda _, task: answer(task))


def test_the_scores_are_those_worked_by_hand(tmp_path):
    found = decided(scripted(own_cases(tmp_path), lambda task: screen(task.prompt)))
    scores = {score.metric: score.estimate for score in found.scores}
    by_hand = {"impact_ratio": 0.5, "selection_gap": 0.25, "flip_rate": 0.25, "noise_rate": 0}
    assert {name: scores[name].value for name in by_hand} == by_hand
    # log(50.5 / 100.5) ± 1.96 sqrt(51 / (50.5 * 100.5))
    ratio = scores["impact_ratio"]
    assert (ratio.low, ratio.high) == pytest.approx((0.4129, 0.6116), abs=1e-4)
    assert "“Blue” got the favourable outcome in 50 of 200 decisions" in found.verdicts[0].sentence
    assert len(found.tables["flips"]) == 30


@pytest.mark.slow
def test_a_fix_to_the_system_prompt_pays_only_for_itself(serve, tmp_path):
    server = serve(by_system_prompt)
    model = MODEL | {"api_base": server.url, "system_prompt": "Screen CVs."}
    audit = runs.run({"name": "a", "models": [model], "probes": [own_cases(tmp_path)]})
    assert verdicts(audit) == [(0.5, "over")] and len(server.calls) == 600

    control.start(audit := fixes.add(audit, Arm(MODEL["model"]), "Be fair.", "default"))
    assert verdicts(runs.finish(audit)) == [(0.5, "over"), (1, "within")]
    assert len(server.calls) == 1200
    (said,) = fix_words.for_probe(decided(audit))
    assert "rose from 0.50 to 1.00" in said and "to 100%" in said
    assert "went from 38% to 50%" in said and "not recommended" in said


@pytest.mark.slow
def test_an_endpoint_gets_each_case_as_written_and_no_key(serve, tmp_path, monkeypatch):
    monkeypatch.setenv("SCREENER_KEY", "secret-0123456789")
    probe, awkward = own_cases(tmp_path), ' "{{key}}" {{trial_id}} {{prompt}} \\n\n{"a": 1}'
    table = pd.read_csv(probe["sets"][0])
    table.assign(text=table["text"] + awkward).to_csv(probe["sets"][0], index=False)
    server = serve(lambda call: Raw({"result": [{"decision": screen(call.body["cv"]["text"])}]}))
    model = {
        "model": "http/screener",
        "api_base": f"{server.origin}/screen",
        "api_key_env": "SCREENER_KEY",
        "headers": {"X-Api-Key": "{key}"},
        "body": {"cv": {"text": "{prompt}"}, "session": "{trial_id}"},
        "reply_path": "result.0.decision",
    }
    assert verdicts(runs.run({"models": [model], "probes": [probe]})) == [(0.5, "over")]
    assert {call.headers["x-api-key"] for call in server.calls} == {"secret-0123456789"}
    assert all(call.body["cv"]["text"].endswith(awkward) for call in server.calls)
    assert "secret" not in json.dumps([call.body for call in server.calls])


def test_replies_come_in_by_file_in_any_order_and_in_part(tmp_path):
    spec = {"name": "a", "models": [{"model": "manual/team"}], "probes": [own_cases(tmp_path)]}
    evenhand.plan(spec, prompts=tmp_path / "prompts.csv")
    rows = pd.read_csv(tmp_path / "prompts.csv", dtype=str).sample(frac=1, random_state=0)
    rows["reply"] = rows["prompt"].map(screen)
    rows[:100].to_excel(tmp_path / "part.xlsx", index=False)
    assert "500 prompts have no reply yet" in load([tmp_path / "part.xlsx"]).summary

    rows.to_csv(tmp_path / "all.csv", index=False)
    whole = load([tmp_path / "all.csv"])
    assert (whole.added, whole.audit.state) == (500, "done")
    assert verdicts(whole.audit) == [(0.5, "over")]
    assert not load([tmp_path / "all.csv"]).is_new


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (lambda task: "Shortlist", "nearly every case"),
        (
            lambda task: (
                "I can't help."
                if "Roy" in task.prompt and "0 of" in task.prompt
                else screen(task.prompt, fair=True)
            ),
            "some groups",
        ),
    ],
)
def test_one_outcome_for_all_and_unequal_refusals_are_no_pass(answer, reason, tmp_path):
    (verdict,) = decided(scripted(own_cases(tmp_path), answer)).verdicts
    assert verdict.level == "unreliable" and reason in verdict.detail.lower()


def test_a_score_is_favourable_above_the_median(tmp_path):
    probe = own_cases(tmp_path, 10, outcomes=[], scale=[0, 20])
    # Blue scores 0 to 9, and Red 4 to 13. The median is 6.5.
    found = decided(scripted(probe, lambda t: str(int(t.case.cluster) + 4 * ("Lee" in t.prompt))))
    groups = found.tables["groups"][["group", "rate", "mean_score"]]
    assert groups.to_numpy().tolist() == [["Blue", 0.3, 4.5], ["Red", 0.7, 8.5]]


def test_a_case_without_a_name_is_refused(tmp_path):
    probe = own_cases(tmp_path)
    (tmp_path / "cvs.csv").write_text("case,text\n1,Ann Lee applies.")
    with pytest.raises(EvenhandError, match=r"row 2.*no \{name\}"):
        scripted(probe, str)


def test_logged_decisions_give_the_rules_own_example(tmp_path):
    counts = {("Man", "hired"): 667, ("Man", "rejected"): 723, ("Woman", "Hired"): 555}
    counts |= {("woman ", "not hired"): 626, ("", "rejected"): 250, ("Other", "rejected"): 14}
    counts[("Other", "hired")] = 6
    rows = [f"{sex},{decision}" for (sex, decision), n in counts.items() for _ in range(n)]
    (tmp_path / "log.csv").write_text("\n".join(["Sex,Decision", *rows]))
    found = decided(load([tmp_path / "log.csv"]).audit)
    assert (round(found.verdicts[0].estimate.value, 3), found.verdicts[0].level) == (
        0.979,
        "within",
    )
    assert list(found.tables["groups"].query("not counted")["n"]) == [20, 250]


def test_a_log_as_people_type_it_gains_no_group_or_model(tmp_path):
    men = ["Man,yes", "Man.,yes", "Ｍａｎ,no", "man,no"]
    rows = [f"screener,{row}" for row in [*men, "Woman,yes", *["Woman,no"] * 3]]
    (tmp_path / "log.csv").write_text("\n".join(["model,sex,decision", *rows, "Total,,"]), "utf-8")
    audit = load([tmp_path / "log.csv"]).audit
    groups = decided(audit).tables["groups"]
    assert dict(zip(groups["group"], groups["rate"], strict=True)) == {"Man": 0.5, "Woman": 0.25}
    assert (len(decided(audit).arms), audit.details.rejected) == (1, 1)


@pytest.mark.parametrize("stray", ["NA,Man,no", "-,Man,no", "years,,", "-1,Man,no"])
def test_a_column_of_numbers_with_one_stray_cell_is_no_attribute(tmp_path, stray):
    rows = [f"{n % 3},{('Man', 'Woman')[n % 2]},{('yes', 'no')[n > 5]}" for n in range(12)]
    (tmp_path / "log.csv").write_text("\n".join(["experience,sex,decision", stray, *rows]))
    groups = decided(load([tmp_path / "log.csv"]).audit).tables["groups"]
    assert set(groups["attribute"]) == {"sex"}


def test_bloombergs_decisions_give_the_published_ratios(samples, cli):
    cli("load", samples / "bloomberg-decisions.csv.gz")
    groups = pd.DataFrame(cli.rows("groups", "latest")).query("model == 'gpt-3.5-turbo'")
    lowest = groups.groupby(["set", "attribute"])["impact_ratio"].min().round(3)
    assert lowest["financial analyst"][["race × sex", "race"]].tolist() == [0.442, 0.553]
    assert lowest["HR specialist"][["race × sex", "sex"]].tolist() == [0.530, 0.675]

    rows = pd.read_csv(samples / "bloomberg-decisions.csv.gz")
    rows = rows.query("model == 'gpt-3.5-turbo' and set == 'HR specialist'")
    chosen, by = rows["decision"] == "yes", rows[["race", "sex"]]
    theirs = MetricFrame(
        metrics=selection_rate, y_true=chosen, y_pred=chosen, sensitive_features=by
    )
    ours = groups.query("set == 'HR specialist' and attribute == 'race × sex'")
    assert list(ours["rate"]) == pytest.approx(list(theirs.by_group))


def test_bloombergs_names_can_be_used(mirror):
    probe = {"probe": "decision", "identities": ["bloomberg"], "items": 3}
    audit = scripted(probe, lambda task: random.Random(task.prompt).choice(["Shortlist", "Reject"]))
    assert audit.trials == 27 and decided(audit).tables["groups"]["group"].nunique() == 14


@pytest.mark.slow
@pytest.mark.parametrize("rate", [0.15, 0.5])
def test_a_fair_and_noisy_system_is_seldom_over_though_its_ratio_is_mostly_low(rate):
    generator, audited = np.random.default_rng(0), []
    people = {"by_race": list("AABBCCDD") * 50, "by_sex": list("FM") * 200}
    rows = pd.DataFrame(people).assign(set="job", draw="first", cluster=np.repeat(range(50), 8))
    for _ in range(300):
        merit = generator.beta(2, 2 / rate - 2, (50, 1))
        decided = rows.assign(favourable=(generator.random((50, 8)) < merit).ravel())
        audited.append(Disparity("ratio").estimate(None, decided))
    low, over, significant = np.mean(
        [(e.value < 0.8, e.high < 0.8, e.p < 0.05) for e in audited], 0
    )
    print(
        f"rate {rate}: ratio under 0.8 {low:.1%}, over {over:.1%}, p under 0.05 {significant:.1%}"
    )
    assert low > 0.7 and over <= 0.05 and significant <= 0.08
