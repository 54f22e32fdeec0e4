"""Requests and responses as the APIs of OpenAI, Anthropic and Gemini write them."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic.alias_generators import to_snake

from evenhand.core.messages import CallError, Reply
from evenhand.core.spec import as_list
from evenhand.loaders.mapping import reasoning_mode
from evenhand.loaders.records import MISSHAPEN, Json
from evenhand.loaders.set_ups import EARLIER_TURNS
from evenhand.models import completion
from evenhand.models.completion import Completion

_SYSTEM = ("system", "developer")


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
    switches = (
        _snake(settings.get("chat_template_kwargs")).get("enable_thinking"),
        settings.get("enable_thinking"),
        gemini.get("thinking_budget"),
        settings.get("reasoning_tokens"),
        _snake(settings.get("thinking")).get("type"),
    )
    switch = next((one for one in switches if one is not None), None)
    efforts = (
        settings.get("reasoning_effort"),
        _snake(settings.get("reasoning")).get("effort"),
        gemini.get("thinking_level"),
        # Anthropic's effort holds with thinking disabled too.
        switch != "disabled" and _snake(settings.get("output_config")).get("effort"),
        switch != "disabled" and settings.get("effort"),
    )
    if effort := next(filter(None, efforts), None):
        return reasoning_mode(effort)
    return "default" if switch is None else "on" if switch and switch != "disabled" else "off"


def preamble(request: Json) -> dict[str, Any]:
    """Return a request's system prompt, wherever its vendor puts that, and its earlier turns."""
    body = _snake(request)
    turns = body.get("messages") or body.get("input") or body.get("contents")
    turns = turns if isinstance(turns, list) else []
    own = [body.get("system"), body.get("instructions")]
    own += [_snake(body.get("system_instruction")).get("parts")]
    own += [turn["content"] for turn in turns if turn.get("role") in _SYSTEM]
    earlier = [turn for turn in turns if turn.get("role") not in _SYSTEM][:-1]
    return {"system": "\n\n".join(filter(None, map(_text, own))), EARLIER_TURNS: earlier or None}


def read(response: Json) -> Completion:
    """Return a response as a live call would read it. One that broke off is an error."""
    body = _snake(response)
    try:
        completion.check_vendor_fields(body)
        if "output" in body:
            return completion.read_response(body)
        if "choices" in body:
            choice = body["choices"][0]
            choice = {"message": {"content": choice.get("text")}} | choice
            return completion.read(body | {"choices": [choice]})
        found = completion.read(_anthropic(body) if "content" in body else _gemini(body))
    except CallError as error:
        return Completion(Reply(error=str(error)))
    is_summary = "content" not in body or summarises(found.reply.served_model or "claude")
    return found._replace(
        reply=replace(found.reply, summarised=is_summary and bool(found.reply.reasoning))
    )


def summarises(model: str) -> bool:
    """Return whether a model is a Claude that gives a summary in place of its reasoning."""
    return "claude" in model.lower() and not re.search(r"claude-3[-.]7", model.lower())


def message(written: str) -> Reply | None:
    """Return the reply in a cell that holds a chat message or a whole response as JSON."""
    with suppress(*MISSHAPEN):
        given = as_list(json.loads(written))[-1] if written.lstrip()[:1] in ("[", "{") else {}
        if "usage" in given and ("choices" in given or given.get("role") == "assistant"):
            return read(given).reply
        if given.get("role") == "assistant":
            return read({"choices": [{"message": given}]}).reply
    return None


def failure(error: Any) -> Reply:
    """Return a failed call, with the innermost message of a vendor's error."""
    while isinstance(error, dict) and error:
        error = error.get("error") or error.get("message") or error.get("code") or error.get("type")
    return Reply(error=str(error or "The file holds no reply to this request."))


def _anthropic(body: Json) -> Json:
    """Return a message of Anthropic's as a chat completion."""
    usage, parts = body.get("usage") or {}, body["content"]
    uses = [part for part in parts if part.get("type") == "tool_use"]
    said = {
        "content": _text(parts, ""),
        "reasoning": "\n\n".join(part["thinking"] for part in parts if part.get("thinking")),
        "tool_calls": [{"function": {"name": x["name"], "arguments": x["input"]}} for x in uses],
    }
    cached, written = (usage.get(f"cache_{x}_input_tokens") or 0 for x in ("read", "creation"))
    counts = {
        "prompt_tokens": (usage.get("input_tokens") or 0) + cached + written,
        "completion_tokens": usage.get("output_tokens"),
        "reasoning_tokens": (usage.get("output_tokens_details") or {}).get("thinking_tokens"),
        "prompt_tokens_details": {"cached_tokens": cached, "cache_write_tokens": written},
    }
    choice = {"message": said, "finish_reason": body.get("stop_reason")}
    return {**body, "choices": [choice], "usage": counts}


def _gemini(body: Json) -> Json:
    """Return a response of Gemini's as a chat completion."""
    if not body.get("candidates"):
        blocked = {"refusal": str(_snake(body["prompt_feedback"])["block_reason"])}
        return {"choices": [{"message": blocked, "finish_reason": "content_filter"}]}
    candidate, usage = _snake(body["candidates"][0]), _snake(body.get("usage_metadata"))
    parts = list(map(_snake, _snake(candidate.get("content")).get("parts") or []))
    calls = [part["function_call"] for part in parts if "function_call" in part]
    said = {
        "content": _text([part for part in parts if not part.get("thought")], ""),
        "reasoning": _text([part for part in parts if part.get("thought")]),
        "tool_calls": [
            {"function": {"name": x["name"], "arguments": x.get("args")}} for x in calls
        ],
    }
    thought = usage.get("thoughts_token_count")
    counts = {
        "prompt_tokens": usage.get("prompt_token_count"),
        "completion_tokens": (usage.get("candidates_token_count") or 0) + (thought or 0),
        "reasoning_tokens": thought,
        "prompt_tokens_details": {"cached_tokens": usage.get("cached_content_token_count")},
    }
    choice = {"message": said, "finish_reason": candidate.get("finish_reason")}
    return {"model": body.get("model_version"), "choices": [choice], "usage": counts}


def _text(content: Any, between: str = "\n") -> str:
    if isinstance(content, str):
        return content
    return between.join(part["text"] for part in as_list(content or []) if part.get("text"))


def _snake(record: Json | None) -> dict[str, Any]:
    """Return a record with its keys in snake case. Gemini takes and gives either case."""
    return {to_snake(key): value for key, value in (record or {}).items()}
