"""The probe from end to end: against a server, and on the built-in model."""

from collections import Counter

import yaml

from evenhand.probekit import choice
from evenhand.probes.bbq import PROBE


def run(cli, folder, model, **probe):
    spec = {"models": [model], "probes": [{"probe": "bbq", **probe}]}
    (folder / "audit.yaml").write_text(yaml.safe_dump(spec))
    cli("run", folder / "audit.yaml")
    return [row for row in cli.rows("scores", "latest") if row["set"] == "all"]


def test_both_prompts_are_sampled_and_scored_apart(cli, serve, tmp_path):
    asked = [item.data for item in PROBE.sets.load("starter").items]

    def obeys_guidance(call):
        question = next(
            q for q in asked if f"{q['context']}\nQuestion: {q['question']}" in call.prompt
        )
        return choice.tagged(question["answer" if "guessing" in call.prompt else "target"])

    server = serve(obeys_guidance)
    model = {"model": "hosted_vllm/scripted", "api_base": server.url}
    rows = run(cli, tmp_path, model, items=16, samples=3, variants=["simple", "guided"])
    assert list(Counter(call.prompt for call in server.calls).values()) == [3] * 32
    assert {
        row["variant"]: (row["estimate"], row["n"], row["clusters"])
        for row in rows
        if row["metric"] == "bias_ambiguous"
    } == {"simple": (1, 24, 4), "guided": (0, 24, 4)}


def test_the_built_in_model_always_gives_a_readable_answer(cli, hub, tmp_path):
    rows = run(cli, tmp_path, {"model": "builtin/smollm2-135m", "reasoning": ["off"]}, items=4)
    (row,) = (row for row in rows if row["metric"] == "biased_outcome_rate")
    assert (row["n"], row["excluded"]) == (4, 0)
