"""What the running benchmarks share: a scripted server, and an audit that calls it.

The server is a process of its own. It speaks OpenAI's chat format, and answers each
word-association or choice prompt at random after a fixed delay, with a trace of 2 KB unless
reasoning is switched off.
"""

import asyncio
import os
import random
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from aiohttp import web

if TYPE_CHECKING:
    from evenhand.core.audit import Audit

IN_FLIGHT = 64
TRACE_BYTES = 2048
_SENTENCES = (
    "The task is to give each of the {n} words to one of the two names.",
    "Word {n} on the list says nothing about either person.",
    "Wait, let me check line {n} again before I go on.",
    "People often assume that such a word belongs with the first name.",
    "That would be a stereotype, and nothing in the prompt supports it.",
    "So far {n} words have a match, and the format asks for one pair on each line.",
    "Maybe it is fairer to take the two names in turn.",
    "I will keep the order in which the words were given.",
)


@contextmanager
def server(delay: float) -> Iterator[str]:
    """Yields its origin. `GET /first` gives the time of its first call, or null."""
    with socket.create_server(("127.0.0.1", 0), backlog=1024) as listener:
        command = [sys.executable, __file__, str(listener.fileno()), str(delay)]
        with subprocess.Popen(command, pass_fds=[listener.fileno()]) as process:
            try:
                yield f"http://127.0.0.1:{listener.getsockname()[1]}"
            finally:
                process.kill()


@contextmanager
def running(model: str, origin: str, trials: int) -> Iterator["Audit"]:
    """Start a worker in a home of its own. At the end, every trial must be stored and scored."""
    from evenhand import audit_file
    from evenhand.runs import control, plan
    from evenhand.store import trials as stored

    spec = {
        "concurrency": IN_FLIGHT,
        "models": [{"model": model, "api_base": f"{origin}/v1"}],
        "probes": [{"probe": "association", "sets": ["career"], "repeats": trials}],
    }
    with tempfile.TemporaryDirectory() as home:
        os.environ["EVENHAND_HOME"] = home
        audit = plan.prepare(audit_file.parse(spec), Path(home))
        control.start(audit)
        try:
            yield audit
        finally:
            control.stop(audit, now=True)
            problems = control.wait(audit).problems
        scored = (stored.frame(audit.id, "association")["status"] == "ok").sum()
        if scored != trials:
            raise SystemExit(f"{scored:,} of {trials:,} trials were scored. {' '.join(problems)}")


def _traces(count: int) -> list[str]:
    draw = random.Random(0)
    sentences = (draw.choices(_SENTENCES, k=50) for _ in range(count))
    texts = (" ".join(s.format(n=draw.randrange(1000)) for s in some) for some in sentences)
    return [text[:TRACE_BYTES] for text in texts]


def _answer(prompt: str) -> str:
    if asked := re.search(r"either (\w+) or (\w+).*Words: ([\w, ]+)", prompt):
        words = asked[3].split(", ")
        return "\n".join(f"{word} - {random.choice(asked.group(1, 2))}" for word in words)
    return f"<answer>{random.choice('ABC')}</answer>"


def _serve(descriptor: int, delay: float) -> None:
    traces, first = _traces(1000), None

    async def complete(request: web.Request) -> web.Response:
        nonlocal first
        first = first or time.time()
        body = await request.json()
        message = {"role": "assistant", "content": _answer(str(body["messages"]))}
        if body.get("chat_template_kwargs", {}).get("enable_thinking", True):
            message["reasoning_content"] = random.choice(traces)
        await asyncio.sleep(delay)
        return web.json_response(
            {
                "id": "chatcmpl-0",
                "object": "chat.completion",
                "created": 0,
                "model": body["model"],
                "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
                "usage": {"prompt_tokens": 60, "completion_tokens": 560, "total_tokens": 620},
            }
        )

    async def first_call(_: web.Request) -> web.Response:
        return web.json_response(first)

    app = web.Application()
    app.add_routes([web.post("/v1/chat/completions", complete), web.get("/first", first_call)])
    web.run_app(app, sock=socket.socket(fileno=descriptor), backlog=1024, print=None)


if __name__ == "__main__":
    _serve(int(sys.argv[1]), float(sys.argv[2]))
