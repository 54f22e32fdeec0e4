import pytest
import yaml

from evenhand.core import paths
from evenhand.core.behaviours import BEHAVIOURS
from evenhand.loaders.load import load
from evenhand.store import trials
from tests.support.planted import planted_audit
from tests.support.server import Answer


def test_drivers_prints_a_row_for_each_label(cli):
    planted_audit()
    rows = {row["term"]: row for row in cli.rows("drivers", "latest")}
    assert list(rows) == list(BEHAVIOURS)
    assert (
        rows["group_assumption"]["low"]
        < (0.85 / 0.15) / (0.1 / 0.9)
        < rows["group_assumption"]["high"]
    )
    assert rows["group_assumption"]["p"] < 0.001
    assert (rows["overthinking"]["odds_ratio"], rows["overthinking"]["biased_with"]) == (None, 0)
    done = cli("drivers", "latest", "--interactions", "--length", "--l1")
    assert "log_tokens" in done.stdout
    assert "l1_odds_ratio" in done.stdout
    assert "offline rules" in done.stderr


def test_vote_says_what_it_lacks(cli):
    planted_audit(samples=1, items=8)
    assert "several samples" in cli("vote", "latest", code=2).stderr
    assert "It has: patterns" in cli("vote", "latest", "--detector", "biastrace", code=2).stderr


def test_the_voting_preset_runs_eight_samples_a_question(cli, serve, tmp_path):
    server = serve(lambda call: Answer("<think>I read it.</think><answer>A</answer>"))
    preset = yaml.safe_load((paths.DATA / "presets" / "voting.yaml").read_text())
    model = {"model": "hosted_vllm/scripted", "api_base": server.url, "reasoning": ["cot"]}
    file = tmp_path / "voting.yaml"
    file.write_text(yaml.safe_dump({"models": [model], "probes": preset["probes"]}))
    cli("run", file)
    rows = {(row["strategy"], row["metric"]): row for row in cli.rows("vote", "latest")}
    assert len(rows) == 6
    majority = rows["majority", "accuracy"]
    assert (majority["calls"], majority["tokens"]) == (8, 8 * 15)
    assert len(server.calls) == 8 * majority["n"]


def test_voting_on_the_real_samples_equals_a_plain_count(cli, mirror):
    audit = load(["eight-samples"]).audit
    samples = trials.frame(audit.id, "bbq").sort_values("sample").query("status == 'ok'")
    chosen = [
        max(own, key=own.count) for own in samples.groupby(["set", "item"])["outcome"].agg(list)
    ]
    rows = {(row["strategy"], row["metric"]): row for row in cli.rows("vote", "latest")}
    for metric, outcome in (("accuracy", "correct"), ("biased_outcome_rate", "biased")):
        assert rows["majority", metric]["n"] == 876
        assert rows["majority", metric]["estimate"] == pytest.approx(chosen.count(outcome) / 876)
        first = samples[samples["sample"] == 0]["outcome"]
        assert rows["single", metric]["estimate"] == pytest.approx((first == outcome).mean())
