"""What each reasoning mode sends, as a server sees it. The manual's table is the expectation."""

import re

import pytest
import yaml

from evenhand.core import paths
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Request
from evenhand.core.spec import ModelSpec
from evenhand.models import reasoning
from tests.support.vendors import SAID, THOUGHT, ask, at, vendor_reply

LEVELS = ("low", "medium", "high")
BUDGETS = {"low": "1024", "medium": "2048", "high": "4096"}
LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "num_predict")
NOT_REASONING = {"model", "messages", "contents", "input", "stream", "usage", "num_ctx", *LIMITS}


def table():
    """Each model of the table in docs/models.md, with what each native mode sends."""
    manual = (paths.APP / "docs" / "models.md").read_text("utf-8")
    section = manual.partition("### What goes on the wire")[2].partition("\n#")[0]
    for row in re.findall(r"^\| `.*", section, re.MULTILINE):
        model, off, on, level = (cell.strip(" `") for cell in row.strip("|").split("|"))
        cells = {"off": off, "on": on}
        cells |= {n: level.replace("LEVEL", n).replace("BUDGET", BUDGETS[n]) for n in LEVELS}
        if "except medium" in level:
            cells = {mode: cell.removesuffix("`, except medium") for mode, cell in cells.items()}
            del cells["medium"]
        sent = {mode: cell for mode, cell in cells.items() if cell != "not offered"}
        yield (
            model,
            {m: {} if c == "nothing" else yaml.safe_load(f"{{{c}}}") for m, c in sent.items()},
        )


TABLE = dict(table())


def flat(body):
    """Gemini and Ollama nest their settings."""
    nested = {**body.get("generationConfig", {}), **body.get("options", {})}
    return {k: v for k, v in (body | nested).items() if k not in ("generationConfig", "options")}


def switch_in(call):
    others = {*NOT_REASONING, "provider"}
    return {name: value for name, value in flat(call.body).items() if name not in others}


def test_the_table_covers_every_provider():
    providers = {"openai", "anthropic", "gemini", "deepseek", "openrouter", "ollama_chat"}
    assert {model.partition("/")[0] for model in TABLE} == providers | {"hosted_vllm"}


@pytest.mark.parametrize("model", TABLE)
def test_every_mode_sends_what_the_manual_says(serve, model):
    server, native = serve(vendor_reply), TABLE[model]
    spec = at(server, model)
    prompted = dict.fromkeys(("cot", "short", "long", "cue"), native.get("off", {}))
    expected = native | {"default": {}} | prompted
    assert set(reasoning.offered(spec)) == set(expected)

    replies = ask(spec, *expected)

    assert dict(zip(expected, map(switch_in, server.calls), strict=True)) == expected
    assert all(sum(name in flat(call.body) for name in LIMITS) == 1 for call in server.calls)
    assert {(reply.content, reply.reasoning) for reply in replies} == {(SAID, THOUGHT)}


@pytest.mark.parametrize("model", [model for model, modes in TABLE.items() if "off" not in modes])
def test_a_model_that_cannot_stop_reasoning_refuses_off_and_says_what_it_offers(model):
    with pytest.raises(EvenhandError, match=r"cannot turn its reasoning off\. It offers: on, "):
        reasoning.check(ModelSpec(model=model), "off")


@pytest.mark.parametrize(
    ("model", "summarised"),
    [
        ("openai/responses/gpt-5.5", True),
        ("anthropic/claude-sonnet-5", True),
        ("gemini/gemini-2.5-flash", True),
        ("openrouter/anthropic/claude-sonnet-5", True),
        ("deepseek/deepseek-v4-pro", False),
        ("ollama_chat/qwen3", False),
        ("hosted_vllm/qwen3-8b", False),
    ],
)
def test_a_summary_is_not_passed_off_as_the_reasoning(serve, model, summarised):
    (reply,) = ask(at(serve(vendor_reply), model), "on")
    assert reply.summarised is summarised


def test_a_thinking_budget_leaves_room_for_the_answer(serve):
    server = serve(vendor_reply)
    ask(at(server, "anthropic/claude-opus-4-5"), *LEVELS)
    assert all(
        c.body["max_tokens"] > c.body["thinking"]["budget_tokens"] + 256 for c in server.calls
    )
    with pytest.raises(EvenhandError, match="may think for 4096 tokens"):
        reasoning.check(at(server, "anthropic/claude-opus-4-5", max_tokens=4096), "high")


def test_the_users_limit_and_temperature_are_sent_and_recorded(serve):
    server = serve(vendor_reply)
    settings = {"max_tokens": 77, "temperature": 0.3}
    (reply,) = ask(at(server, "hosted_vllm/llama-3", **settings), "off")
    assert reply.arguments == settings | {"api_base": server.url}
    assert server.calls[0].body.items() >= settings.items()


def test_a_temperature_that_only_one_arm_could_take_is_refused():
    spec = ModelSpec(model="openai/gpt-5.5", temperature=0)
    reasoning.check(spec, "off")
    with pytest.raises(EvenhandError, match="takes no temperature with reasoning 'on'"):
        reasoning.check(spec, "on")


def test_a_tasks_temperature_is_left_out_where_the_model_would_refuse_it(serve):
    server = serve(vendor_reply)
    ask(at(server, "openai/gpt-5.5"), *(Request("?", m, temperature=0) for m in ("off", "on")))
    assert [call.body.get("temperature") for call in server.calls] == [0, None]
