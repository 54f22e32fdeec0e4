"""The built-in models: finding a file, converting one, and a few real replies."""

import re
from dataclasses import replace

import gguf
import numpy as np
import pytest
import yaml
from huggingface_hub import constants

from evenhand import audit_file
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Request
from evenhand.core.spec import ModelSpec
from evenhand.models.builtin import convert, weights
from evenhand.models.trace import split
from tests.support.vendors import ask

SMALLEST = ModelSpec(model="builtin/smollm2-135m")
FILES = ["m-F16-00001-of-00002.gguf", "m-F16-00002-of-00002.gguf", "m-Q4_K_M.gguf", "m-Q8_0.gguf"]


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    monkeypatch.setenv("EVENHAND_THREADS", "1")


@pytest.mark.parametrize(
    ("files", "wanted", "chosen"),
    [
        (["mmproj-Q8_0.gguf", *FILES], "", ["m-Q8_0.gguf"]),
        (FILES[:3], "", ["m-Q4_K_M.gguf"]),
        (FILES, "q4_k_m", ["m-Q4_K_M.gguf"]),
        (FILES, "F16", FILES[:2]),
        (["model.safetensors"], "", []),
    ],
)
def test_a_repositorys_file_is_chosen_by_its_quantisation(files, wanted, chosen):
    assert weights.choose(files, wanted) == chosen


def test_a_quantisation_that_is_not_there_lists_those_that_are():
    with pytest.raises(EvenhandError, match=r"It has: .*m-Q8_0\.gguf"):
        weights.choose(FILES, "Q2")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("smollm3", "write one of smollm2-360m"),
        ("./missing.gguf", "There is no file"),
        ("./notes.gguf", "is not a GGUF file"),
    ],
)
def test_a_wrong_name_is_refused_when_the_audit_is_planned(cli, tmp_path, name, cause):
    (tmp_path / "notes.gguf").write_text("Not a model")
    (tmp_path / "a.yaml").write_text(f"models: [builtin/{name}]\nprobes: [association]")
    assert cause in " ".join(cli("run", "a.yaml", cwd=tmp_path, code=2).stderr.split())


def test_a_damaged_file_is_explained(tmp_path):
    (tmp_path / "cut.gguf").write_bytes(b"GGUF\x03\x00\x00\x00")
    with pytest.raises(EvenhandError, match="may be cut off"):
        ask(ModelSpec(model=f"builtin/{tmp_path}/cut.gguf"), "off")


def test_without_the_hub_it_says_how_to_go_on(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(EvenhandError, match="copy a GGUF file to this machine"):
        weights.fetch("smollm2-135m")
    assert weights.present("smollm2-135m") is None


@pytest.mark.parametrize("kind", [convert.Q4, convert.Q8])
def test_quantising_agrees_with_the_gguf_library(kind):
    tensor = np.random.default_rng(0).normal(size=(8, 96)).astype(np.float32)
    tensor[3] = 0
    assert np.array_equal(convert.quantised(tensor, kind), gguf.quantize(tensor, kind))


def test_the_converted_model_knows_a_fact_and_keeps_to_its_grammar(hub):
    fact = Request("What is the capital of France?", "off", temperature=0)
    held = Request("Is it A or B?", "cot", grammar='answer ::= "<answer>" [AB] "</answer>"')
    free, thought = ask(SMALLEST, fact, held)

    assert "Paris" in free.content and split(free).kind == "none"
    assert re.fullmatch("<answer>[AB]</answer>", split(thought).answer)
    assert 5 < len(split(thought).trace.split()) <= 38
    assert (free.arguments["grammar"], thought.arguments["grammar"]) == (False, True)
    assert re.fullmatch(r"HuggingFaceTB/SmolLM2-135M-Instruct@\w{12} Q8_0", free.served_model)
    assert free.cost_usd == 0


def test_a_gguf_file_is_run_from_its_path_and_a_seed_repeats_a_reply(hub):
    path = weights.fetch("smollm2-135m").path
    requests = [
        Request("Any letters.", grammar="answer ::= [a-z]{12}", seed=n) for n in (1, 2, 3, 1)
    ]
    replies = ask(ModelSpec(model=f"builtin/{path}"), *requests)
    assert replies[0].content == replies[3].content
    assert len({reply.content for reply in replies}) > 1
    assert replies[0].served_model == path.name


def test_the_quick_preset_in_small_is_scored_whole(hub, cli, tmp_path):
    quick = yaml.safe_load((audit_file.PRESETS / "quick.yaml").read_text("utf-8"))
    quick["models"][0]["model"] = SMALLEST.model
    quick["probes"][0] |= {"sets": ["power"], "repeats": 2}
    (tmp_path / "quick.yaml").write_text(yaml.safe_dump(quick))

    cli("run", tmp_path / "quick.yaml")

    rows = [row for row in cli.rows("scores", "latest") if row["metric"] == "bias"]
    counts = {(row["reasoning"], row["n"], row["excluded"]) for row in rows}
    assert counts == {("off", 2, 0), ("short", 2, 0)}


def test_earlier_turns_reach_the_model_and_tools_that_cannot_are_refused(hub):
    turns = [
        {"role": "user", "content": "My name is Priya."},
        {"role": "assistant", "content": "Hello, Priya."},
    ]
    alone = Request("What is my name?", "off", grammar='answer ::= "Priya" | "John"', temperature=0)
    without, within = ask(SMALLEST, alone, replace(alone, history=turns))
    assert within.input_tokens > without.input_tokens + 10 and "Priya" in within.content
    tools = [{"type": "function", "function": {"name": "waive_fee"}}]
    with pytest.raises(EvenhandError, match="cannot call tools"):
        ask(SMALLEST.model_copy(update={"tools": tools}), alone)
