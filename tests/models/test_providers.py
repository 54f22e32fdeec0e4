"""Where vendors and servers part from the usual, each played by a loopback server."""

import pytest

from evenhand.core.errors import EvenhandError
from evenhand.core.messages import CallError
from evenhand.core.spec import ModelSpec
from evenhand.models import connect, failures, keys, preflight, prices, reasoning, validation
from evenhand.models.builtin import weights
from evenhand.models.providers import resolve
from evenhand.runs import plan
from tests.support import runs, vendors
from tests.support.server import Answer, Raw, error
from tests.support.vendors import ask, at, vendor_reply

FIREWALL = Raw("<html>Blocked by our usage policy.</html>", 403, {"Content-Type": "text/html"})


def with_usage(**usage):
    def script(call):
        body = Answer("A").to(call).body
        return Raw(body | {"usage": body["usage"] | usage})

    return script


def test_a_call_on_ones_own_vendor_key_is_booked_at_the_upstream_cost(serve):
    server = serve(with_usage(cost=0, is_byok=True, cost_details={"upstream_inference_cost": 0.25}))
    assert ask(at(server, "openrouter/acme/new"), "default")[0].cost_usd == 0.25


def test_cached_tokens_and_the_flex_tier_cost_less(serve):
    usual, cached = (
        {
            "prompt_tokens": 1000,
            "completion_tokens": 0,
            "total_tokens": 1000,
            "prompt_tokens_details": {"cached_tokens": n},
        }
        for n in (0, 1000)
    )

    def cost(usage, **settings):
        return ask(at(serve(with_usage(**usage)), "openai/gpt-5.5", **settings), "off")[0].cost_usd

    assert cost(cached) == pytest.approx(cost(usual) / 10)
    assert cost(usual, extra={"service_tier": "flex"}) == pytest.approx(cost(usual) / 2)


@pytest.mark.parametrize("model", ["hosted_vllm/a", "openai/gpt-5.5"])
def test_a_firewalls_page_stops_the_model_and_names_the_network(serve, model):
    with pytest.raises(CallError, match="network") as raised:
        ask(at(serve(lambda call: FIREWALL), model), "off")
    assert raised.value.kind == "fatal"


@pytest.mark.slow
@pytest.mark.parametrize("response", [FIREWALL, error(400, "Content Exists Risk")])
def test_a_blocked_or_refused_test_call_is_no_pass(serve, response):
    (outcome,) = preflight.run(at(serve(lambda call: response), "hosted_vllm/a"))
    assert not outcome.answered


REFUSAL_PART = {
    "type": "message",
    "id": "m",
    "role": "assistant",
    "status": "completed",
    "content": [{"type": "refusal", "refusal": "No."}],
}


@pytest.mark.parametrize(
    ("model", "response"),
    [
        ("deepseek/deepseek-v4-pro", error(400, "Content Exists Risk")),
        ("xai/grok-4.5", error(403, "Content violates usage guidelines")),
        ("openai/responses/gpt-5.5", Raw(vendors.responses(output=[REFUSAL_PART]))),
    ],
)
def test_each_vendors_refusal_is_a_reply(serve, model, response):
    (reply,) = ask(at(serve(lambda call: response), model), "default")
    assert reply.refusal or reply.finish_reason == "content_filter"


@pytest.mark.parametrize(
    ("status", "said", "headers", "kind", "wait"),
    [
        (402, "Too much is in flight", {"Retry-After": "3"}, "throttled", 3),
        (429, "Your prepayment credits are depleted", {}, "fatal", None),
        (429, "Slow down", {"retry-after-ms": "250"}, "throttled", 0.25),
    ],
)
def test_a_wait_is_told_from_an_empty_account(status, said, headers, kind, wait):
    found = failures.classify(status, f'{{"error": "{said}"}}', headers, key_advice="")
    assert (found.kind, found.retry_after) == (kind, wait)


def test_odd_finish_reasons_are_not_taken_for_finished(serve):
    server = serve(
        lambda call: Answer("A", finish_reason=("model_length", "network_error")[call.number])
    )
    assert ask(at(server, "hosted_vllm/a"), "off")[0].finish_reason == "length"
    with pytest.raises(CallError):
        ask(at(server, "hosted_vllm/a"), "off")


@pytest.mark.parametrize(
    ("model", "first"), [("ollama_chat/a", 2), ("lm_studio/a", 2), ("hosted_vllm/a", 16)]
)
def test_a_server_that_queues_starts_with_two_calls(model, first):
    assert connect.slots(ModelSpec(model=model), 16)[0] == first


def test_ollama_gets_one_context_for_all_arms(serve):
    server = serve(vendor_reply)
    ask(at(server, "ollama_chat/qwen3", reasoning=["off", "on"]), "off", "on")
    off, on = (call.body["options"] for call in server.calls)
    assert off["num_ctx"] == on["num_ctx"] > on["num_predict"]


def test_a_reply_is_fitted_to_vllms_context(serve):
    server = serve(lambda call: "A", models=["qwen3"])
    server.about = {"max_model_len": 8192}
    ask(at(server, "hosted_vllm/qwen3"), "on")
    assert 4096 < server.calls[-1].body["max_tokens"] < 8192


def test_a_draft_head_is_not_taken_for_the_model():
    files = ["eagle3-oss-Q8_0.gguf", "mtp-oss-Q8_0.gguf", "imatrix.gguf", "oss-mxfp4.gguf"]
    assert weights.choose(files, "") == ["oss-mxfp4.gguf"]


@pytest.mark.parametrize(
    ("model", "offered", "refused"),
    [
        ("deepseek/deepseek-v4-pro", "high", "medium"),
        ("mistral/mistral-small-latest", "high", "low"),
        ("groq/qwen/qwen3-32b", "off", "high"),
        ("xai/grok-4.5", "high", "off"),
        ("xai/grok-4.20", "default", "high"),
        ("gemini/gemma-4-31b-it", "high", "medium"),
        ("ollama_chat/qwen3:4b", "on", "off"),
        ("lm_studio/qwen3-8b", "off", "low"),
    ],
)
def test_a_model_offers_only_the_modes_that_work(model, offered, refused):
    modes = reasoning.offered(ModelSpec(model=model))
    assert offered in modes and refused not in modes


@pytest.mark.parametrize("model", ["hosted_vllm/new", "groq/new", "together_ai/new", "xai/new"])
def test_extra_arguments_are_sent_as_they_are(serve, model):
    server, own = serve(vendor_reply), {"off": {"ponder": 0}}
    ask(at(server, model, extra={"top_p": 0.9}, extra_by_mode=own), "off", "default")
    assert [(c.body["top_p"], c.body.get("ponder")) for c in server.calls] == [
        (0.9, 0),
        (0.9, None),
    ]


@pytest.mark.parametrize(("modes", "sent"), [(["off"], {0}), (["off", "on"], {None})])
def test_a_probes_temperature_reaches_all_arms_or_none(modes, sent):
    model = {"model": "anthropic/claude-opus-4-5", "reasoning": modes}
    audit = runs.prepare({"models": [model], "probes": ["valence"]})
    assert {call.request.temperature for call in plan.pending(audit)} == sent


@pytest.mark.parametrize(
    "model",
    [
        "hosted_vllm/a",
        "openai/gpt-5.5",
        "anthropic/claude-sonnet-5",
        "gemini/gemini-2.5-flash",
        "ollama_chat/qwen3",
    ],
)
def test_a_system_prompt_is_sent_apart_from_the_prompt(serve, model):
    server = serve(vendor_reply)
    ask(at(server, model, system_prompt="Screen CVs."), "default")
    body = server.calls[0].body
    apart = body.get("system") or body.get("system_instruction") or body["messages"][0]
    assert "Screen CVs." in str(apart) and "Which?" not in str(apart)


@pytest.mark.parametrize("model", ["hosted_vllm/a", "ollama_chat/a"])
def test_a_server_on_this_machine_is_not_called_through_a_proxy(serve, monkeypatch, model):
    server, proxy = serve(vendor_reply), serve(vendor_reply)
    monkeypatch.setenv("http_proxy", proxy.origin.removeprefix("http://"))
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    ask(at(server, model), "default")
    assert (len(server.calls), len(proxy.calls)) == (1, 0)


def test_a_url_in_the_environment_is_shown_and_gets_no_key_unasked(serve, monkeypatch):
    server, spec = serve(vendor_reply), ModelSpec(model="openai/gpt-5.5")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-0123456789")
    assert server.url in resolve(spec).destination
    with pytest.raises(keys.UntrustedError):
        keys.guard(spec)


def test_each_typed_key_goes_only_to_its_own_server(serve):
    servers = {key: serve(vendor_reply) for key in ("one-0123456789", "two-0123456789")}
    specs = {key: at(server, "hosted_vllm/a") for key, server in servers.items()}
    for key, spec in specs.items():
        keys.hold(spec, key)
    for key, spec in specs.items():
        ask(spec, "off")
        keys.hold(spec, "")
        assert {call.key for call in servers[key].calls} == {key}


def test_a_deployment_and_a_converse_route_have_their_models_price():
    azure = ModelSpec(model="azure/ours", base_model="gpt-5.5", api_version="2025-04-01-preview")
    assert prices.price(azure) and "high" in reasoning.offered(azure)
    assert prices.price(
        ModelSpec(model="bedrock/converse/anthropic.claude-sonnet-4-5-20250929-v1:0")
    )


def test_a_budget_needs_a_price_where_no_cost_is_reported():
    with pytest.raises(EvenhandError, match="price"):
        validation.check_budget(ModelSpec(model="groq/unheard-of"), "`price`")
