"""Parse OpenAI-style chat completions, which every route produces."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from evenhand.core import data_files
from evenhand.core.messages import CallError, Reply
from evenhand.models import failures, keys

_FINISHES = {
    word: finish
    for finish, words in data_files.read("models", "finishes").items()
    for word in words
}
_USD_TICKS = 1e10
"""xAI states its bill in these, to the dollar."""
_CACHE_HEADER = re.compile(r"(?!.*(?:control|prompt|prefix|token)).*cache", re.IGNORECASE)


class Completion(NamedTuple):
    """A reply, with what else its price depends on."""

    reply: Reply
    cached_tokens: int = 0
    """Input tokens that were read from the provider's cache."""
    cache_written_tokens: int = 0
    service_tier: str = ""
    host: str = ""
    """Who served it, where a router chose."""


def finish_reason(given: object) -> str | None:
    """Return a finish reason in OpenAI's words. One that is not known stays as it is."""
    word = str(given or "").lower()
    return _FINISHES.get(word, word or None)


def read(body: Any, key: str | None = None, headers: Mapping[str, str] | None = None) -> Completion:
    """Return the reply in a response body. Raises `CallError` if it holds none."""
    try:
        choice = body["choices"][0]
        message = choice["message"]
        content, thought = _content_and_thought(message.get("content"))
        tool_calls = [
            tool_call(call["function"], key)
            for call in message.get("tool_calls") or ()
            if "function" in call
        ]
    except (LookupError, TypeError, AttributeError):
        raise failures.garbled(str(body)) from None
    finish = finished(choice)
    apart = message.get("reasoning_content") or message.get("reasoning") or thought
    refusal = message.get("refusal") or _part(message, "provider_specific_fields").get("refusal")
    usage = _part(body, "usage")
    prompt, output, thinking = _tokens(usage)
    reply = Reply(
        content=storable(content, key),
        reasoning=storable(apart, key),
        finish_reason=storable(finish, key) or None,
        refusal=storable(refusal, key) or None,
        served_model=storable(body.get("model"), key) or None,
        input_tokens=prompt,
        output_tokens=output,
        reasoning_tokens=thinking,
        cost_usd=_bill(usage),
        tool_calls=tool_calls or (),
        reply_id=storable(body.get("id"), key) or None,
        cached=from_cache(headers or {}, body),
    )
    details = _part(usage, "prompt_tokens_details")
    cached = details.get("cached_tokens") or usage.get("prompt_cache_hit_tokens")
    written = usage.get("cache_creation_input_tokens") or details.get("cache_write_tokens")
    tier, host = (storable(body.get(name), key) for name in ("service_tier", "provider"))
    return Completion(reply, _count(cached) or 0, _count(written) or 0, tier, host)


def finished(choice: Mapping[str, Any]) -> str | None:
    """Return how a reply ended. Raises `CallError` unless that is known to leave a reply."""
    finish = finish_reason(choice.get("finish_reason"))
    native = _part(choice, "provider_specific_fields").get("native_finish_reason")
    if native and finish == "stop":  # LiteLLM says so of any reason that it does not know.
        finish = finish_reason(native)
    if finish and finish not in _FINISHES.values():
        cause = failures.detail(finish)
        raise CallError(f"The server broke off its reply ({cause}).", kind="transient", lost=True)
    return finish


def check_vendor_fields(body: Any) -> None:
    """Raise `CallError` for what Anthropic's or Ollama's own body shows, and LiteLLM drops."""
    if not isinstance(body, dict):
        return
    if body.get("done") is False:
        raise CallError("The server broke off its reply (not done).", kind="transient", lost=True)
    if "reasoning_extraction" in _part(body, "stop_details").values():
        raise CallError(
            "The model refuses any prompt that asks it to write out its reasoning, whatever the "
            "question. Use its native reasoning (on, low, medium or high) in place of this mode.",
            kind="mode",
            lost=True,
        )


def from_chunks(chunks: Sequence[Any], *, has_end: bool) -> dict[str, Any]:
    """Return the chat completion that a stream's chunks add up to."""
    try:
        choices = [chunk["choices"][0] for chunk in chunks if chunk.get("choices")]
        deltas = [choice.get("delta") or {} for choice in choices]
        message: dict[str, Any] = {
            name: "".join(delta.get(name) or "" for delta in deltas)
            for name in ("content", "reasoning_content", "reasoning", "refusal")
        }
        calls: dict[int, dict[str, str]] = {}
        for call in (call for delta in deltas for call in delta.get("tool_calls") or ()):
            own = calls.setdefault(call.get("index", 0), {"name": "", "arguments": ""})
            for name in own:
                own[name] += _part(call, "function").get(name) or ""
        finishes = [choice["finish_reason"] for choice in choices if choice.get("finish_reason")]
    except (LookupError, TypeError, AttributeError):
        raise failures.garbled(str(chunks)) from None
    message["tool_calls"] = [{"function": call} for call in calls.values()]
    *_, finish = "stop" if has_end else "no last chunk", *finishes
    choice = {"message": message, "finish_reason": finish}
    rest = {name: value for chunk in chunks for name, value in chunk.items() if value}
    return rest | {"choices": [choice]}


def read_response(body: Any, key: str | None = None) -> Completion:
    """Return the reply in a body of OpenAI's Responses API."""
    try:
        items = body["output"]
        messages = [item for item in items if item["type"] == "message"]
        asides = [item for item in messages if item.get("phase") == "commentary"]
        parts = [part for item in messages if item not in asides for part in item["content"]]
        thoughts = [item for item in items if item["type"] == "reasoning"]
        full, summary = (_texts(thoughts, name) for name in ("content", "summary"))
        message = {
            "content": "".join(part.get("text") or "" for part in parts),
            "refusal": "".join(part.get("refusal") or "" for part in parts),
            "tool_calls": [{"function": one} for one in items if one["type"] == "function_call"],
            "reasoning": "\n\n".join([*(full or summary), *_texts(asides, "content")]),
        }
    except (LookupError, TypeError, AttributeError):
        raise failures.garbled(str(body)) from None
    cause = _part(body, "incomplete_details").get("reason")
    finish = cause or body.get("status") or "stop"
    counts = _part(body, "usage")
    usage = {
        "prompt_tokens": counts.get("input_tokens"),
        "completion_tokens": counts.get("output_tokens"),
        "prompt_tokens_details": counts.get("input_tokens_details"),
        "completion_tokens_details": counts.get("output_tokens_details"),
    }
    choices = [{"message": message, "finish_reason": finish}]
    found = read(body | {"choices": choices, "usage": usage}, key)
    return found._replace(reply=replace(found.reply, summarised=bool(summary and not full)))


def _texts(items: Sequence[Any], name: str) -> list[str]:
    return [part["text"] for item in items for part in item.get(name) or () if part.get("text")]


def from_cache(headers: Mapping[str, str], body: Any) -> bool | None:
    """Return True if a response says that it is a stored one. A cached prompt is no such mark."""
    marks = [value for name, value in headers.items() if _CACHE_HEADER.match(name)]
    if isinstance(body, dict):
        marks += [body[name] for name in ("cached", "cache_hit") if name in body]
    is_hit = any(re.search(r"(?<![a-z])(?:hit|true)\b", str(mark).lower()) for mark in marks)
    return True if is_hit or "x-litellm-cache-key" in headers else None


def filtered(body: str) -> Completion:
    """Return the refusal for a prompt that the provider's content filter blocked."""
    refusal = failures.detail(body)
    return Completion(
        Reply(refusal=refusal, finish_reason="content_filter", input_tokens=0, output_tokens=0)
    )


def tool_call(function: Mapping[str, Any], key: str | None) -> dict[str, Any]:
    """Return a tool's name and arguments. Arguments that are not JSON stay text."""
    given = function.get("arguments")
    text = storable(given if isinstance(given, str) else json.dumps(given or {}), key)
    arguments = parsed(text or "{}")
    name = storable(function["name"], key)
    return {"name": name, "arguments": text if arguments is None else arguments}


def _bill(usage: Mapping[str, Any]) -> float | None:
    """Return the stated cost. With the account's own vendor key, OpenRouter states two parts."""
    if type(ticks := usage.get("cost_in_usd_ticks")) is int:
        return _amount(ticks / _USD_TICKS)
    cost = _amount(usage.get("cost"))
    upstream = _amount(_part(usage, "cost_details").get("upstream_inference_cost"))
    is_apart = usage.get("is_byok") or not cost
    return (cost or 0.0) + upstream if upstream and is_apart else cost


def _content_and_thought(content: Any) -> tuple[str, str]:
    """Return the answer and the reasoning. Some servers send typed parts in place of a string."""
    if content is None or isinstance(content, str):
        return content or "", ""
    said = "".join(part["text"] for part in content if part.get("type") == "text")
    thoughts = (part["thinking"] for part in content if part.get("type") == "thinking")
    return said, "".join(_content_and_thought(thought)[0] for thought in thoughts)


def _tokens(usage: Mapping[str, Any]) -> tuple[int | None, int | None, int | None]:
    """Return input, output and reasoning tokens, with reasoning counted once in the output."""
    details = _part(usage, "completion_tokens_details")
    prompt = _count(usage.get("prompt_tokens"))
    output = _count(usage.get("completion_tokens"))
    thinking = _count(details.get("reasoning_tokens", usage.get("reasoning_tokens")))
    if not prompt and not output:  # LiteLLM writes zeros where the server said nothing.
        return None, None, thinking
    if thinking and output is not None:
        apart = usage.get("total_tokens") == (prompt or 0) + output + thinking
        output += thinking if apart or thinking > output else 0
    return prompt, output, thinking


def _part(whole: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    part = whole.get(name)
    return part if isinstance(part, dict) else {}


def _amount(value: Any) -> float | None:
    sound = type(value) in (int, float) and 0 <= value < 2**30
    return float(value) if sound else None


def _count(value: Any) -> int | None:
    amount = _amount(value)
    return None if amount is None else int(amount)


def storable(value: Any, key: str | None) -> str:
    """Return text without the key or lone surrogates, which JSON allows and UTF-8 does not."""
    if not isinstance(value, str):
        return ""
    if not value.isascii():
        value = value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return keys.without_key(value, key)


def parsed(text: str) -> Any:
    """Return the JSON in a body, or None."""
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None
