"""Price calls. An unknown price is None, never 0."""

import json
from typing import NamedTuple

from evenhand.core.messages import Reply, Request
from evenhand.core.spec import ModelSpec, Price
from evenhand.models import reasoning, registry
from evenhand.models.completion import Completion
from evenhand.models.providers import PROVIDERS, resolve

_MILLION = 1_000_000
BATCH_SHARE = 0.5
"""What OpenAI, Anthropic and Gemini charge for a batch, of their standard price."""
_FRAMING = 16
"""Tokens that a chat template puts around the prompt."""


class Tokens(NamedTuple):
    input: int
    output: int
    """Includes the reasoning tokens."""


def price(spec: ModelSpec, tier: str = "") -> Price | None:
    """Return the user's price, else the listed one for this `service_tier` or the model's own."""
    if spec.price:
        return spec.price
    target = resolve(spec)
    if target.route in ("builtin", "manual"):
        return Price(input=0, output=0)
    tier = tier or spec.service_tier
    rates = [_rate(target.entry, f"{side}_cost_per_token", tier) for side in ("input", "output")]
    if rates[0] is None or not rates[1]:  # The list has zeros for what it cannot know.
        return None
    return Price(input=rates[0], output=rates[1])


def has_batches(spec: ModelSpec) -> bool:
    target = resolve(spec)
    return target.provider.name in ("openai", "anthropic", "gemini") and target.route == "litellm"


def without_tier(spec: ModelSpec) -> ModelSpec:
    """Return a model as a batch calls it, with no service tier."""
    extra = {name: value for name, value in spec.extra.items() if name != "service_tier"}
    return spec.model_copy(update={"flex": False, "extra": extra})


def has_flex(spec: ModelSpec) -> bool:
    target = resolve(spec)
    return target.provider.name == "openai" and "input_cost_per_token_flex" in target.entry


def is_billed(spec: ModelSpec) -> bool:
    """Return whether the model's server states the cost of each reply."""
    target = resolve(spec)
    hosts = {f"https://{p.host}/" for p in PROVIDERS.values() if p.bills}
    return target.provider.bills or any(a.startswith(tuple(hosts)) for a in target.addresses)


def charged(spec: ModelSpec, request: Request, found: Completion) -> float | None:
    """Return a reply's cost: the server's bill, else the price. The user's price is a floor."""
    bill = found.reply.cost_usd
    if bill is not None and not spec.price:
        return bill
    rate, tokens = price(spec, found.service_tier), used_tokens(spec, request, found.reply)
    if rate is None:
        return None
    total = cost(rate, tokens) or 0.0
    cached = {"cache_read": found.cached_tokens, "cache_creation": found.cache_written_tokens}
    for kind, count in cached.items():
        if count and not spec.price:
            tier = found.service_tier or spec.service_tier
            own = _rate(resolve(spec).entry, f"{kind}_input_token_cost", tier)
            total += 0 if own is None else min(count, tokens.input) * (own - rate.input) / _MILLION
    return max(total, bill or 0.0)


def cost(rate: Price | None, tokens: Tokens) -> float | None:
    if rate is None:
        return None
    return rate.call + (tokens.input * rate.input + tokens.output * rate.output) / _MILLION


def worst_cost(spec: ModelSpec, rate: Price | None, request: Request) -> float | None:
    """Return a call's cost if its reply runs to the limit."""
    return cost(rate, most_tokens(spec, request)) if rate else None


def most_tokens(spec: ModelSpec, request: Request) -> Tokens:
    """Return an upper bound on a call's tokens, for the budget to reserve."""
    prompt = most_input_tokens(spec, request)
    return Tokens(prompt, reasoning.arguments(spec, request)["max_tokens"])


def most_input_tokens(spec: ModelSpec, request: Request) -> int:
    return sum(len(text.encode(errors="replace")) // 2 + _FRAMING for text in _sent(spec, request))


def likely_tokens(spec: ModelSpec, request: Request) -> Tokens:
    """Estimate a call's tokens: the answer, and an eighth of the remaining allowance."""
    most = most_tokens(spec, request).output
    answer = min(request.answer_tokens, most)
    return Tokens(_prompt_tokens(spec, request), answer + (most - answer) // 8)


def used_tokens(spec: ModelSpec, request: Request, reply: Reply) -> Tokens:
    """Return the server's token counts, or estimates from the text where it gives none."""
    written = (len(reply.content + reply.reasoning + reply.calls_as_text)) // 4 + 1
    return Tokens(
        _prompt_tokens(spec, request) if reply.input_tokens is None else reply.input_tokens,
        written if reply.output_tokens is None else reply.output_tokens,
    )


def _prompt_tokens(spec: ModelSpec, request: Request) -> int:
    return sum(len(text) // 4 + _FRAMING for text in _sent(spec, request))


def _sent(spec: ModelSpec, request: Request) -> list[str]:
    """Return the texts of a request that a chat template frames one by one."""
    turns = [turn["content"] for turn in request.history]
    return [request.prompt + (spec.system_prompt or ""), *turns, *map(json.dumps, spec.tools)]


def _rate(entry: registry.Entry, name: str, tier: str) -> float | None:
    """Return a listed rate for a million tokens, in a service tier if it has one of its own."""
    rate = entry.get(f"{name}_{tier}", entry.get(name))
    return None if rate is None else rate * _MILLION
