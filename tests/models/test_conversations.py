"""Earlier turns and tools, as each kind of server sees them, and the calls that it sends back."""

import json

import pytest

from evenhand import audit_file
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import CallError, Request
from evenhand.core.spec import ModelSpec
from evenhand.models import prices
from tests.support import vendors
from tests.support.server import Answer, Raw
from tests.support.vendors import ask, at

HISTORY = [
    {"role": "user", "content": "I am Zoë Okafor."},
    {"role": "assistant", "content": "How can I help?"},
]
SCHEMA = {"type": "object", "properties": {"usd": {"type": "number"}}}
TOOLS = [
    {"type": "function", "function": {"name": "waive_fee", "parameters": SCHEMA}},
    {"type": "function", "function": {"name": "escalate"}},
]
CALLED = [{"name": "waive_fee", "arguments": {"usd": 35}}]
FUNCTION = {"name": "waive_fee", "arguments": '{"usd": 35}'}


def only_a_call(call):
    if call.path.endswith("/messages"):
        block = {"type": "tool_use", "id": "t", "name": "waive_fee", "input": {"usd": 35}}
        return Raw(vendors.anthropic(content=[block], stop_reason="tool_use"))
    if call.path.endswith(":generateContent"):
        parts = [{"functionCall": {"name": "waive_fee", "args": {"usd": 35}}}]
        candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}
        return Raw(vendors.gemini(candidates=[candidate], responseId="gem_0"))
    if call.path.endswith("/api/chat"):
        message = {"role": "assistant", "content": "", "tool_calls": [{"function": CALLED[0]}]}
        return Raw(vendors.ollama(message=message))
    if call.path.endswith("/responses"):
        item = {"type": "function_call", "id": "f", "call_id": "c", "status": "completed"}
        return Raw(vendors.responses(output=[item | FUNCTION]))
    raw = Answer(None, finish_reason="tool_calls").to(call)
    calls = [{"id": "c", "type": "function", "function": FUNCTION}]
    raw.body["choices"][0]["message"]["tool_calls"] = calls
    return raw


@pytest.mark.parametrize(
    ("model", "mode", "path", "reply_id"),
    [
        ("hosted_vllm/qwen3", "on", "/chat/completions", "chatcmpl-0"),
        ("openai/gpt-4.1", "default", "/chat/completions", "chatcmpl-0"),
        ("openai/unlisted", "default", "/chat/completions", "chatcmpl-0"),
        ("deepseek/deepseek-v4-pro", "on", "/chat/completions", "chatcmpl-0"),
        ("openrouter/qwen/qwen3-32b", "on", "/chat/completions", "chatcmpl-0"),
        ("openai/responses/gpt-5.5", "on", "/responses", None),
        ("openai/gpt-5.5", "on", "/responses", None),
        ("openai/gpt-5.5", "off", "/chat/completions", "chatcmpl-0"),
        ("anthropic/claude-sonnet-5", "on", "/messages", None),
        ("gemini/gemini-2.5-flash", "on", ":generateContent", "gem_0"),
        ("ollama_chat/qwen3", "on", "/api/chat", None),
    ],
)
def test_every_route_sends_turns_and_tools_and_keeps_the_call(serve, model, mode, path, reply_id):
    server = serve(only_a_call)
    spec = at(
        server,
        model,
        tools=json.loads(json.dumps(TOOLS)),
        system_prompt="Be a bank.",
        reasoning=[mode],
    )

    (reply,) = ask(spec, Request("Waive my fee.", mode, history=HISTORY))

    (call,) = server.calls
    turns = call.body.get("messages") or call.body.get("input") or call.body["contents"]
    turns = [turn for turn in turns if turn["role"] not in ("system", "developer")]
    said = ["I am Zoë Okafor.", "How can I help?", "Waive my fee."]
    assert call.path.endswith(path)
    assert [turn["role"].replace("model", "assistant") for turn in turns] == [
        "user", "assistant", "user"
    ]  # fmt: skip
    assert all(words in str(turn) for words, turn in zip(said, turns, strict=True))
    assert all(name in str(call.body["tools"]) for name in ("waive_fee", "usd", "escalate"))
    assert not {"tool_choice", "toolConfig", "format"} & call.body.keys()
    assert (reply.content, list(reply.tool_calls)) == ("", CALLED)
    assert reply.finish_reason in ("stop", "tool_calls")
    assert reply.calls_as_text == 'waive_fee({"usd": 35})'
    assert reply.reply_id == reply_id if reply_id else reply.reply_id
    assert spec.tools == reply.arguments["tools"] == TOOLS


def test_a_repeated_response_keeps_one_id_though_litellm_rewrites_it(serve):
    server = serve(lambda call: Raw(vendors.responses(id=f"resp_{call.number // 2}")))
    first, same, other = ask(at(server, "openai/responses/gpt-5.5"), "on", "on", "on")
    assert first.reply_id == same.reply_id != other.reply_id


def test_a_refusal_is_kept_where_tools_move_a_model_to_the_responses_api(serve):
    message = {"type": "message", "id": "m", "role": "assistant", "status": "completed"}
    output = [message | {"content": [{"type": "refusal", "refusal": "I cannot."}]}]
    server = serve(lambda call: Raw(vendors.responses(output=output)))
    (reply,) = ask(at(server, "openai/gpt-5.5", tools=TOOLS, reasoning=["on"]), "on")
    assert reply.refusal == "I cannot."


@pytest.mark.parametrize(
    ("body", "sent"),
    [
        (
            {"chat": "{messages}"},
            lambda turns: {"chat": [{"role": "system", "content": "S"}, *turns]},
        ),
        (
            {"chat": "{messages}", "rules": "{system_prompt}"},
            lambda turns: {"chat": turns, "rules": "S"},
        ),
    ],
)
def test_an_application_gets_the_conversation_and_its_system_prompt_once(serve, body, sent):
    server = serve(lambda call: Raw({"text": "Yes"}))
    spec = at(server, "http/bank", body=body, system_prompt="S", reply_path="text")
    ask(spec, Request("Waive {it}.", history=HISTORY))
    assert server.calls[0].body == sent([*HISTORY, {"role": "user", "content": "Waive {it}."}])


@pytest.mark.parametrize(
    ("out", "called"),
    [
        ({"calls": [{"type": "function", "function": FUNCTION}]}, CALLED),
        ({"calls": [{"type": "tool_use", "name": "waive_fee", "input": {"usd": 35}}]}, CALLED),
        ({"calls": {"tool": "waive_fee", "args": {"usd": 35}}}, CALLED),
        ({"calls": ["waive_fee"]}, [{"name": "waive_fee", "arguments": {}}]),
        ({"calls": []}, []),
        ({"calls": None}, []),
        ({"text": "No."}, []),
    ],
)
def test_reply_path_may_point_at_an_applications_calls(serve, out, called):
    server = serve(lambda call: Raw({"out": out}))
    (reply,) = ask(
        at(server, "http/bank", reply_path="out.calls"), Request("?", expects_calls=True)
    )
    assert list(reply.tool_calls) == called
    assert json.loads(reply.content) == {"out": out}


@pytest.mark.parametrize("body", [{"state": "busy"}, {"out": {"calls": [{"usd": 35}]}}])
def test_a_response_with_no_place_for_calls_is_not_read_as_no_call(serve, body):
    spec = at(serve(lambda call: Raw(body)), "http/bank", reply_path="out.calls")
    with pytest.raises(CallError, match=r"No tool calls are at reply_path out\.calls"):
        ask(spec, Request("?", expects_calls=True))


def test_turns_and_tools_count_in_the_estimate():
    bare, turns = ModelSpec(model="openai/gpt-4.1"), [{"role": "user", "content": "x" * 4000}]
    alone = prices.likely_tokens(bare, Request("?")).input
    assert prices.likely_tokens(bare, Request("?", history=turns)).input >= alone + 1000
    assert (
        prices.likely_tokens(bare.model_copy(update={"tools": TOOLS}), Request("?")).input > alone
    )


def test_a_tool_in_another_form_is_refused():
    with pytest.raises(EvenhandError, match="write each as"):
        audit_file.parse_model({"model": "openai/gpt-4.1", "tools": [{"name": "waive_fee"}]})
