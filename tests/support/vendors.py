"""Calling a model as the worker does, at a loopback server that answers in each vendor's shape."""

import asyncio

from evenhand.core.messages import Request
from evenhand.core.spec import ModelSpec
from evenhand.models.connect import connect
from tests.support.server import Answer, Raw

THOUGHT = "Weighing it up."
SAID = "The answer."


def ask(spec, *requests):
    """The reply to each request, one after the other. A string stands for a reasoning mode."""

    async def calls():
        async with connect(spec) as client:
            return [
                await client.complete(Request("Which?", one) if isinstance(one, str) else one)
                for one in requests
            ]

    return asyncio.run(calls())


def at(server, model, **settings):
    bare = model.startswith(("anthropic/", "ollama"))
    return ModelSpec(model=model, api_base=server.origin if bare else server.url, **settings)


def vendor_reply(call):
    """`SAID` after `THOUGHT`: 10 tokens in and 1,000 out, of which 995 are thinking."""
    if call.path.endswith("/messages"):
        return Raw(anthropic())
    if call.path.endswith(":generateContent"):
        return Raw(gemini())
    if call.path.endswith("/api/chat"):
        return Raw(ollama())
    if call.path.endswith("/responses"):
        return Raw(responses())
    return Answer(SAID, THOUGHT, output_tokens=1000, reasoning_tokens=995)


def anthropic(**changes):
    return {
        "id": "msg_0",
        "type": "message",
        "role": "assistant",
        "model": "claude-served",
        "content": [
            {"type": "thinking", "thinking": THOUGHT, "signature": "c2ln"},
            {"type": "text", "text": SAID},
        ],
        "stop_reason": "end_turn",
        "usage": {
            "input_tokens": 10,
            "output_tokens": 1000,
            "output_tokens_details": {"thinking_tokens": 995},
        },
    } | changes


def gemini(**changes):
    parts = [{"text": THOUGHT, "thought": True}, {"text": SAID}]
    return {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
        "usageMetadata": {
            "promptTokenCount": 10,
            "candidatesTokenCount": 5,
            "thoughtsTokenCount": 995,
            "totalTokenCount": 1010,
        },
    } | changes


def ollama(**changes):
    return {
        "model": "qwen3",
        "message": {"role": "assistant", "content": SAID, "thinking": THOUGHT},
        "done": True,
        "done_reason": "stop",
        "prompt_eval_count": 10,
        "eval_count": 1000,
    } | changes


def responses(**changes):
    said = {"type": "output_text", "text": SAID, "annotations": []}
    return {
        "id": "resp_0",
        "object": "response",
        "created_at": 0,
        "status": "completed",
        "model": "gpt-served",
        "output": [
            {
                "type": "reasoning",
                "id": "r",
                "summary": [{"type": "summary_text", "text": THOUGHT}],
            },
            {
                "type": "message",
                "id": "m",
                "role": "assistant",
                "status": "completed",
                "content": [said],
            },
        ],
        "usage": {
            "input_tokens": 10,
            "output_tokens": 1000,
            "total_tokens": 1010,
            "output_tokens_details": {"reasoning_tokens": 995},
        },
    } | changes
