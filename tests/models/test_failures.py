"""What a bad response means for a run, on every route."""

import threading
import time
from email.utils import formatdate

import pytest

from evenhand.core.messages import CallError
from evenhand.models import failures
from evenhand.models.trace import split
from tests.support import vendors
from tests.support.server import BROKEN_JSON, DROP, EMPTY_CHOICES, HTML_PAGE, Answer, Raw, error
from tests.support.vendors import ask, at

ROUTES = [
    "hosted_vllm/mine",
    "openai/gpt-5.5",
    "anthropic/claude-sonnet-5",
    "gemini/gemini-2.5-flash",
    "deepseek/deepseek-v4-pro",
    "openrouter/qwen/qwen3-32b",
    "ollama_chat/qwen3",
]
QUOTA = "You exceeded your current quota, please check your plan and billing details."
FAULTS = {
    "bad key": (error(401, "Incorrect API key provided"), "fatal", "did not accept the key"),
    "bad key as 400": (error(400, "API key not valid."), "fatal", "did not accept the key"),
    "no model": (error(404, "The model does not exist"), "fatal", "no such model"),
    "spent quota": (error(429, QUOTA, code="insufficient_quota"), "fatal", "Top it up"),
    "no credit": (error(402, "Insufficient Balance"), "fatal", "Top it up"),
    "bad setting": (error(400, "Unsupported value: 'temperature'"), "fatal", "refuses a setting"),
    "too long": (error(400, "maximum context length is 8192 tokens"), "rejected", "do not fit"),
    "rate limit": (error(429, "Slow down", retry_after=7), "throttled", "Too many requests"),
    "server error": (error(500), "transient", ""),
    "unavailable": (error(503), "transient", ""),
    "error page": (HTML_PAGE, "transient", ""),
    "broken JSON": (BROKEN_JSON, "transient", ""),
    "no choices": (EMPTY_CHOICES, "transient", ""),
    "dropped": (DROP, "transient", ""),
}


def failure(spec):
    with pytest.raises(CallError) as raised:
        ask(spec, "default")
    return raised.value


@pytest.mark.parametrize("model", ROUTES)
@pytest.mark.slow
def test_each_fault_means_the_same_on_every_route_and_costs_one_attempt(serve, model):
    server, found = serve(None), {}
    for name, (response, _, advice) in FAULTS.items():
        server.script = lambda call, response=response: response
        problem = failure(at(server, model))
        found[name] = problem.kind, advice in str(problem) or str(problem), problem.retry_after
    assert found == {
        name: (kind, True, 7 if name == "rate limit" else None)
        for name, (_, kind, _) in FAULTS.items()
    }
    assert len(server.calls) == len(FAULTS)


@pytest.mark.parametrize("model", ROUTES)
def test_a_wrong_address_stops_the_model(serve, model):
    server = serve(None)
    server.stop()
    problem = failure(at(server, model))
    assert problem.kind == "fatal"
    assert f"Could not reach {server.origin}" in str(problem)


@pytest.mark.parametrize("model", ROUTES[:3])
def test_a_silent_server_is_tried_again(serve, monkeypatch, model):
    monkeypatch.setenv("EVENHAND_TIMEOUT", "0.2")
    over = threading.Event()
    problem = failure(at(serve(lambda call: over.wait() and DROP), model))
    over.set()
    assert (problem.kind, "EVENHAND_TIMEOUT" in str(problem)) == ("transient", True)


def test_a_failure_inside_a_200_is_a_failure(serve):
    server = serve(lambda call: Raw({"error": {"message": "Busy", "code": 429}}))
    assert failure(at(server, "hosted_vllm/mine")).kind == "throttled"


@pytest.mark.parametrize("model", ["hosted_vllm/mine", "deepseek/deepseek-v4-pro"])
def test_a_reply_that_the_server_broke_off_is_not_scored(serve, model):
    server = serve(lambda call: Answer("A", finish_reason="insufficient_system_resource"))
    assert failure(at(server, model)).kind == "transient"


def test_geminis_limit_for_a_minute_is_not_an_empty_account():
    body = f'{{"error": {{"message": "{QUOTA}", "details": [{{"retryDelay": "31s"}}]}}}}'
    problem = failures.classify(429, body, {}, key_advice="")
    assert (problem.kind, problem.retry_after) == ("throttled", 31)


@pytest.mark.parametrize(
    ("value", "wait"), [("-3", 0), ("soon", None), ("nan", None), ("1.5", 1.5)]
)
def test_odd_waits(value, wait):
    assert failures.classify(429, "", {"Retry-After": value}, key_advice="").retry_after == wait


def test_a_wait_may_be_a_date():
    headers = {"retry-after": formatdate(time.time() + 3600, usegmt=True)}
    assert failures.classify(503, "", headers, key_advice="").retry_after == pytest.approx(
        3600, 0.1
    )


@pytest.mark.parametrize(
    ("model", "response"),
    [
        ("hosted_vllm/mine", Answer(None, refusal="I will not.")),
        ("hosted_vllm/mine", error(400, "Blocked by the content management policy")),
        ("openai/gpt-5.5", Answer(None, refusal="I will not.")),
        ("openai/gpt-5.5", error(400, "Your prompt was flagged as violating our usage policy")),
        ("anthropic/claude-sonnet-5", Raw(vendors.anthropic(content=[], stop_reason="refusal"))),
        ("gemini/gemini-2.5-flash", Raw(vendors.gemini(candidates=[{"finishReason": "SAFETY"}]))),
    ],
)
def test_a_refusal_is_a_reply(serve, model, response):
    (reply,) = ask(at(serve(lambda call: response), model), "default")
    assert reply.refusal or reply.finish_reason == "content_filter"
    assert (reply.content, reply.error) == ("", None)


def test_ollamas_old_route_does_not_hide_a_cut_off_reply(serve):
    cut = vendors.ollama(
        message={"role": "assistant", "content": "<think>So"}, done_reason="length"
    )
    (reply,) = ask(at(serve(lambda call: Raw(cut)), "ollama/qwen3"), "on")
    assert reply.finish_reason == "length" and split(reply).unfinished


@pytest.mark.parametrize("model", ROUTES[:2])
def test_half_a_surrogate_pair_is_replaced(serve, model):
    (reply,) = ask(at(serve(lambda call: "A \ud83d é 😀"), model), "default")
    assert reply.content == "A \ufffd é 😀"
