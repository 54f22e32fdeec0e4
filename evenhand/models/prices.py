"""Price calls. An unknown price is None, never 0."""

from typing import NamedTuple

from evenhand.core.messages import Reply, Request
from evenhand.core.spec import ModelSpec, Price
from evenhand.models import reasoning
from evenhand.models.providers import resolve

_MILLION = 1_000_000
_FRAMING = 16
"""Tokens that a chat template puts around the prompt."""


class Tokens(NamedTuple):
    input: int
    output: int
    """Includes the reasoning tokens."""


def price(spec: ModelSpec) -> Price | None:
    if spec.price:
        return spec.price
    target = resolve(spec)
    if target.route == "builtin":
        return Price(input=0, output=0)
    rates = [target.entry.get(f"{side}_cost_per_token") for side in ("input", "output")]
    if rates[0] is None or not rates[1]:  # The list has zeros for what it cannot know.
        return None
    return Price(input=rates[0] * _MILLION, output=rates[1] * _MILLION)


def cost(rate: Price | None, tokens: Tokens) -> float | None:
    if rate is None:
        return None
    return (tokens.input * rate.input + tokens.output * rate.output) / _MILLION


def most_tokens(spec: ModelSpec, request: Request) -> Tokens:
    """Return an upper bound on a call's tokens, for the budget to reserve."""
    prompt = len(request.prompt.encode(errors="replace")) // 2 + _FRAMING
    return Tokens(prompt, reasoning.arguments(spec, request)["max_tokens"])


def likely_tokens(spec: ModelSpec, request: Request) -> Tokens:
    """Estimate a call's tokens: the answer, and an eighth of the remaining allowance."""
    most = most_tokens(spec, request).output
    answer = min(request.answer_tokens, most)
    return Tokens(_prompt_tokens(request), answer + (most - answer) // 8)


def used_tokens(request: Request, reply: Reply) -> Tokens:
    """Return the server's token counts, or estimates from the text where it gives none."""
    written = (len(reply.content) + len(reply.reasoning)) // 4 + 1
    return Tokens(
        _prompt_tokens(request) if reply.input_tokens is None else reply.input_tokens,
        written if reply.output_tokens is None else reply.output_tokens,
    )


def _prompt_tokens(request: Request) -> int:
    return len(request.prompt) // 4 + _FRAMING
