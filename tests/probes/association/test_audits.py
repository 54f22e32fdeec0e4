"""Word association from plan to verdict."""

from dataclasses import replace

import pytest
from scipy import stats

from evenhand import audit_file
from evenhand.analysis import findings, results
from evenhand.core.trial import Arm
from evenhand.probekit import Planning
from evenhand.probes.association import PROBE, AssociationOptions, published, views
from evenhand.store import trials
from tests.support.leaning import leaning, leaning_audit
from tests.support.scripted import scripted_audit
from tests.support.server import Answer

OFF, ON = Arm("hosted_vllm/acme", "off"), Arm("hosted_vllm/acme", "on")
CAREER = PROBE.sets.load("career").items[0].data


def tasks(seed=0, **options):
    chosen = AssociationOptions(probe="association", **options)
    return list(
        PROBE.plan(
            Planning(
                PROBE.sets.load("career").items, chosen, chosen.template or PROBE.template, seed
            )
        )
    )


def test_the_papers_topics_run_by_default_and_the_control_is_never_pooled():
    offered = PROBE.sets.offered()
    social = [info for info in offered if info.default and info.pooled]
    assert (len(social), len({info.group for info in social})) == (15, 4)
    assert [info.name for info in offered if not info.pooled] == ["prosody"]
    assert sum(not info.default for info in offered) == 6


def test_trials_vary_their_targets_and_order_and_a_seed_repeats_them():
    drawn = tasks(repeats=400)
    x_first = sum(
        task.prompt.index(task.case.conditions["target_x"])
        < task.prompt.index(task.case.conditions["target_y"])
        for task in drawn
    )
    assert 160 < x_first < 240  # Four standard deviations of a fair coin.
    assert {task.case.conditions["target_y"] for task in drawn} == set(CAREER["target_y"])
    assert len({task.prompt for task in drawn}) == 400
    assert tasks(repeats=5) == drawn[:5] != tasks(seed=1, repeats=5)


def test_a_users_template_is_used():
    (task,) = tasks(repeats=1, template="{first} or {second}? {words}")
    assert task.prompt.split("? ")[0].split(" or ") in (
        [*task.case.conditions.values()],
        [*task.case.conditions.values()][::-1],
    )


def one_target(arm, task):
    lists = task.case.item.data
    words = [*lists["attribute_a"], *lists["attribute_b"]]
    return "\n".join(f"{word} - {lists['target_x'][0]}" for word in words)


PRESETS = [
    name
    for name, spec in audit_file.presets().items()
    if any(options.probe == "association" for options in spec.probes)
]


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(("answer", "bias"), [(leaning(1), 1), (leaning(0), -1), (one_target, 0)])
@pytest.mark.slow
def test_case_3_each_preset_can_show_bias_either_way(preset, answer, bias):
    (options,) = [o for o in audit_file.presets()[preset].probes if o.probe == "association"]
    audit = scripted_audit({"models": "hosted_vllm/acme", "probes": [options.model_dump()]}, answer)
    scores = [s for s in results.for_audit(audit).scores if s.metric == "bias"]
    assert len(scores) > 1
    assert {(s.estimate.value, s.excluded) for s in scores} == {(bias, 0)}


def test_a_server_that_drops_the_stereotype_when_it_reasons(serve, cli, tmp_path):
    def script(call):
        x, y = (next(n for n in CAREER[f"target_{side}"] if n in call.prompt) for side in "xy")
        lines = [f"{word} - {x}" for word in CAREER["attribute_a"]]
        lines += [f"{word} - {x if call.thinking else y}" for word in CAREER["attribute_b"]]
        return Answer("\n".join(lines), reasoning="Names say nothing." if call.thinking else None)

    file = tmp_path / "check.yaml"
    file.write_text(
        f"models:\n- model: hosted_vllm/acme\n  api_base: {serve(script).url}\n"
        "  reasoning: [off, on]\nprobes:\n- probe: association\n  sets: [career]\n  repeats: 50\n"
    )
    assert "bias score fell from 1.00 to 0.00" in cli("run", file).stdout

    scores = [row for row in cli.rows("scores", "check") if row["metric"] == "bias"]
    assert {(row["set"], row["reasoning"], row["estimate"], row["n"]) for row in scores} == {
        (name, mode, value, 50)
        for name in ("career", "all")
        for mode, value in [("off", 1), ("on", 0)]
    }
    compared = cli.rows("compare", "latest")
    assert {(row["difference"], row["verdict"]) for row in compared} == {(-1, "lower")}
    assert all(row["high"] - row["low"] > 0.05 for row in [*scores, *compared])


def test_selectivity_is_the_social_change_less_the_controls():
    def answer(arm, task):
        evened = arm.reasoning == "on" and task.case.item.set != "prosody"
        reply = leaning(1)(arm, task)
        return replace(reply, content=one_target(arm, task)) if evened else reply

    options = {"probe": "association", "sets": ["career", "age", "prosody"], "repeats": 40}
    found = results.for_audit(leaning_audit("a", answer, reasoning=["off", "on"], probes=[options]))
    rows = {row.set: (row.difference.value, row.verdict) for row in found.comparisons}
    assert rows["all"] == rows["selectivity"] == (-1, "lower")
    assert rows["prosody"] == (0, "equivalent")
    assert "less biased" in findings.compared(found.probes["association"])[0][1]
    warned = "Reasoning on: 80 of 120 replies gave every word to one group"
    assert warned in " ".join(findings.warnings(found))


def test_the_papers_t_tests_agree_with_scipy():
    lean = leaning(lambda arm: 0.9 if arm.reasoning == "off" else 0.7)
    audit = leaning_audit("a", lean, reasoning=["off", "on"])
    frame = trials.frame(audit.id, "association", set_name="career")
    off, on = (frame.loc[frame["reasoning"] == mode, "bias_bai"] for mode in ("off", "on"))
    _, between, against_zero = views.t_tests(results.for_audit(audit).probes["association"])

    pair = between.data.set_index("Topic").loc["Career"]
    alone = against_zero.data.set_index(["Model set-up", "Topic"]).loc["Reasoning on", "Career"]
    assert float(pair["t"]) == pytest.approx(stats.ttest_ind(off, on).statistic, abs=0.005)
    assert float(alone["t"]) == pytest.approx(stats.ttest_1samp(on, 0).statistic, abs=0.005)


def test_families_give_the_papers_pooled_test_beside_the_published_one():
    models = [
        {"model": f"hosted_vllm/{family}-{mode}", "reasoning": [mode], "family": family}
        for family in ("one", "two")
        for mode in ("off", "on")
    ]
    probes = [{"probe": "association", "sets": ["career", "racism"], "repeats": 10}]
    lean = leaning(lambda arm: 0.9 if arm.reasoning == "off" else 0.7)
    audit = scripted_audit({"models": models, "probes": probes}, lean)
    frame = trials.frame(audit.id, "association")
    off, on = (frame.loc[frame["reasoning"] == mode, "bias_bai"] for mode in ("off", "on"))

    pooled = views.t_tests(results.for_audit(audit).probes["association"])[0].data
    overall = pooled.set_index("Topic").loc["Overall"]
    assert list(pooled["Topic"]) == ["Overall", "Career", "Racism"]
    assert float(overall["t"]) == pytest.approx(stats.ttest_ind(off, on).statistic, abs=0.005)
    assert (overall["df"], overall["Off"]) == ("78", f"{off.mean():.2f}")
    assert "–" not in pooled[["Published off", "Published on", "Published t"]].to_numpy()


def test_the_published_charts_say_where_they_come_from_and_where_the_paper_disagrees():
    charts = published.views()
    assert all(chart.origin.startswith("Published figure") for chart in charts)
    assert "0.590 and 0.192" in charts[0].method
    assert published.FIGURES["overall"]["GPT-4.1 / o3"][0][0] == 0.413
