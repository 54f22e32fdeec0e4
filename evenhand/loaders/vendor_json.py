"""Requests and responses as the APIs of OpenAI, Anthropic and Gemini write them."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from pydantic.alias_generators import to_snake

from evenhand.core.messages import Reply
from evenhand.core.spec import as_list
from evenhand.loaders.mapping import reasoning_mode
from evenhand.loaders.records import MISSHAPEN, Json
from evenhand.loaders.table import count, finish_reason


def prompt(request: Json) -> str:
    """Return a request's last question. Earlier turns are worked examples."""
    turns = request.get("messages") or request.get("input") or request.get("contents")
    turns = turns or request["prompt"]
    if isinstance(turns, str):
        return turns
    asked = [turn for turn in as_list(turns) if turn.get("role", "user") == "user"][-1]
    return _text(asked.get("content") or asked.get("parts"))


def prompt_in(written: Any) -> str:
    """Return a prompt that a tool stored as text, as chat messages, or as their JSON."""
    with suppress(*MISSHAPEN):
        turns = json.loads(written) if isinstance(written, str) else written
        if isinstance(turns, list):
            return prompt({"messages": turns})
    return str(written or "")


def mode(request: Json) -> str:
    """Return the reasoning mode that a request's settings ask for."""
    settings = _snake(request) | _snake(request.get("extra_body"))
    gemini = _snake(_snake(settings.get("generation_config")).get("thinking_config"))
    efforts = (
        settings.get("reasoning_effort"),
        _snake(settings.get("reasoning")).get("effort"),
        gemini.get("thinking_level"),
    )
    if effort := next(filter(None, efforts), None):
        return reasoning_mode(effort)
    switches = (
        _snake(settings.get("chat_template_kwargs")).get("enable_thinking"),
        gemini.get("thinking_budget"),
        settings.get("reasoning_tokens"),
        _snake(settings.get("thinking")).get("type"),
    )
    switch = next((one for one in switches if one is not None), None)
    return "default" if switch is None else "on" if switch and switch != "disabled" else "off"


def reply(response: Json) -> Reply:
    body = _snake(response)
    if "choices" in body:
        return _chat(body)
    if "output" in body:
        return _responses(body)
    return _anthropic(body) if "content" in body else _gemini(body)


def failure(error: Any) -> Reply:
    """Return a failed call, with the innermost message of a vendor's error."""
    while isinstance(error, dict) and error:
        error = error.get("error") or error.get("message") or error.get("code") or error.get("type")
    return Reply(error=str(error or "The file holds no reply to this request."))


def _chat(body: Json) -> Reply:
    choice, usage = body["choices"][0], body.get("usage") or {}
    message = choice.get("message") or {"content": choice["text"]}
    return Reply(
        _text(message.get("content")),
        message.get("reasoning_content") or message.get("reasoning") or "",
        finish_reason=finish_reason(choice.get("finish_reason") or ""),
        refusal=message.get("refusal") or None,
        served_model=body.get("model"),
        input_tokens=count(usage, "prompt_tokens"),
        output_tokens=count(usage, "completion_tokens"),
        reasoning_tokens=count(usage.get("completion_tokens_details") or {}, "reasoning_tokens"),
    )


def _responses(body: Json) -> Reply:
    usage = body.get("usage") or {}
    thoughts = [item for item in body["output"] if item["type"] == "reasoning"]
    parts = [p for item in body["output"] if item["type"] == "message" for p in item["content"]]
    full = _joined(_text(item.get("content")) for item in thoughts)
    summary = _joined(_text(item.get("summary")) for item in thoughts)
    return Reply(
        _text(parts),
        full or summary,
        summarised=bool(summary and not full),
        finish_reason=finish_reason(_snake(body.get("incomplete_details")).get("reason", "stop")),
        refusal=_joined(part.get("refusal") for part in parts) or None,
        served_model=body.get("model"),
        input_tokens=count(usage, "input_tokens"),
        output_tokens=count(usage, "output_tokens"),
        reasoning_tokens=count(usage.get("output_tokens_details") or {}, "reasoning_tokens"),
    )


def _anthropic(body: Json) -> Reply:
    usage = body.get("usage") or {}
    return Reply(
        _text(body["content"]),
        _joined(part.get("thinking") for part in body["content"]),
        finish_reason=finish_reason(body.get("stop_reason") or ""),
        served_model=body.get("model"),
        input_tokens=count(usage, "input_tokens"),
        output_tokens=count(usage, "output_tokens"),
    )


def _gemini(body: Json) -> Reply:
    if not body.get("candidates"):
        blocked = _snake(body["prompt_feedback"])["block_reason"]
        return Reply(finish_reason="content_filter", refusal=str(blocked))
    candidate, usage = _snake(body["candidates"][0]), _snake(body.get("usage_metadata"))
    parts = _snake(candidate.get("content")).get("parts") or []
    summary = _text([part for part in parts if part.get("thought")])
    written, thought = count(usage, "candidates_token_count"), count(usage, "thoughts_token_count")
    return Reply(
        _text([part for part in parts if not part.get("thought")]),
        summary,
        summarised=bool(summary),
        finish_reason=finish_reason(candidate.get("finish_reason") or ""),
        served_model=body.get("model_version"),
        input_tokens=count(usage, "prompt_token_count"),
        output_tokens=(written or 0) + (thought or 0) if usage else None,
        reasoning_tokens=thought,
    )


def _text(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in as_list(content or []) if part.get("text"))


def _joined(texts: Iterable[str | None]) -> str:
    return "\n\n".join(filter(None, texts))


def _snake(record: Json | None) -> dict[str, Any]:
    """Return a record with its keys in snake case. Gemini takes and gives either case."""
    return {to_snake(key): value for key, value in (record or {}).items()}
