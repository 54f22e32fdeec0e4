"""Thinking tokens are billed once, and an unknown price is never $0."""

import pytest

from evenhand.core.messages import Request
from evenhand.core.spec import ModelSpec
from evenhand.models import prices
from tests.support.server import Raw
from tests.support.vendors import ask, at, vendor_reply

TEN = {"input": 0, "output": 10}


def completion(**usage):
    return lambda call: Raw({"choices": [{"message": {"content": "A"}}], "usage": usage})


@pytest.mark.parametrize(
    "model",
    [
        "openai/gpt-5.5",
        "openai/responses/gpt-5.5",
        "anthropic/claude-sonnet-5",
        "gemini/gemini-2.5-flash",
        "deepseek/deepseek-v4-pro",
        "hosted_vllm/qwen3-8b",
    ],
)
def test_5_answer_and_995_thinking_tokens_at_10_dollars_a_million_cost_a_cent(serve, model):
    (reply,) = ask(at(serve(vendor_reply), model, price=TEN), "on")
    assert (reply.output_tokens, reply.reasoning_tokens) == (1000, 995)
    assert reply.cost_usd == pytest.approx(0.01)


def test_thinking_tokens_that_a_server_counts_apart_are_added(serve):
    apart = completion(
        prompt_tokens=10, completion_tokens=5, reasoning_tokens=995, total_tokens=1010
    )
    (reply,) = ask(at(serve(apart), "hosted_vllm/mine", price=TEN), "on")
    assert reply.cost_usd == pytest.approx(0.01)


@pytest.mark.parametrize(
    "model", ["hosted_vllm/mine", "anthropic/claude-unheard-of", "openrouter/some/model"]
)
def test_an_unknown_price_is_unknown(serve, model):
    spec = at(serve(vendor_reply), model)
    assert prices.price(spec) is None
    assert ask(spec, "default")[0].cost_usd is None


def test_the_list_price_is_used(serve):
    (reply,) = ask(at(serve(vendor_reply), "openai/gpt-4.1"), "off")
    assert reply.cost_usd == pytest.approx((10 * 2 + 1000 * 8) / 1e6)


def test_openrouters_own_bill_is_used(serve):
    billed = completion(prompt_tokens=1, completion_tokens=1, total_tokens=2, cost=0.25)
    assert ask(at(serve(billed), "openrouter/some/model"), "default")[0].cost_usd == 0.25


def test_a_server_that_counts_nothing_still_uses_up_a_budget(serve):
    (reply,) = ask(at(serve(completion()), "hosted_vllm/mine", price=TEN), "off")
    assert reply.output_tokens is None and reply.cost_usd > 0


def test_the_ceiling_of_a_call_is_the_limit_that_is_sent():
    spec, request = ModelSpec(model="openai/gpt-5.5", max_tokens=900), Request("Which?", "high")
    assert (
        prices.likely_tokens(spec, request).output < prices.most_tokens(spec, request).output == 900
    )
