"""An audit against llama.cpp's own OpenAI-compatible server, with the smallest built-in model."""

import evenhand
from evenhand.core.spec import ModelSpec
from evenhand.models import listing
from evenhand.models.builtin import engine, weights
from tests.support import runs


def test_listing_a_system_prompt_a_cut_off_reply_and_a_prompt_past_the_context(
    hub, monkeypatch, tmp_path
):
    monkeypatch.setenv("LLAMA_KEY", "key-0123456789")
    server = engine.load(weights.fetch("smollm2-135m"), "key-0123456789", 512)
    where = {"api_base": f"{server.listening_address}/v1", "api_key_env": "LLAMA_KEY"}
    (name,) = listing.served(ModelSpec(model="hosted_vllm/any", **where))
    model = {"model": f"hosted_vllm/{name}", "max_tokens": 3, "temperature": 0, **where}
    told = model | {"label": "told", "system_prompt": "You screen applications. " * 20}
    (tmp_path / "cases.csv").write_text(
        f"case,text\nshort,Tell a long story about {{name}}.\nlong,{'word ' * 2000}{{name}}"
    )
    probe = {"probe": "decision", "sets": [str(tmp_path / "cases.csv")], "identities": ["sex"]}

    audit = runs.run({"models": [model | {"label": "bare"}, told], "probes": [probe]})

    trials = evenhand.trials(audit.id)
    short, long = (trials[trials["item"] == case] for case in ("short", "long"))
    assert list(short["status"]) == ["truncated"] * 6
    assert list(long["status"]) == ["error"] * 6 and long["error"].str.contains("do not fit").all()
    tokens = short.groupby("model")["input_tokens"].min()
    assert tokens["told"] > tokens["bare"] + 40
