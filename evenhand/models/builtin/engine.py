"""A GGUF model, served inside this process by llama.cpp."""

import asyncio
import math
import os
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any

from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Client, Reply, Request
from evenhand.core.spec import ModelSpec
from evenhand.files.downloads import Progress
from evenhand.models import completion, direct, prices, reasoning
from evenhand.models.builtin import grammar, weights
from evenhand.models.keys import Access
from evenhand.models.providers import resolve
from evenhand.models.replicas import Endpoint
from evenhand.models.settings import number
from evenhand.models.switches import switch

SLOTS = 4
"""Replies that are generated side by side, which share one reading of the weights."""
_CONTEXT = 4096
_TEMPERATURE = 0.7


@asynccontextmanager
async def start(spec: ModelSpec, progress: Progress | None) -> AsyncIterator[Client]:
    """Serve the model on a loopback port, so that a cancelled call stops at once."""
    found = await asyncio.to_thread(weights.fetch, resolve(spec).name, progress)
    key = secrets.token_urlsafe()
    system = prices.most_input_tokens(spec, Request("")) if spec.system_prompt or spec.tools else 0
    context = _CONTEXT + (spec.max_tokens or 0) + system
    server = await asyncio.to_thread(load, found, key, context)
    try:
        async with direct.session(timeout=None) as http:
            access = Access(f"{server.listening_address}/v1", key, "")
            send = direct.Direct(http, access, spec.model, spec.system_prompt)
            answer = await direct.Server(http, server.listening_address).request(
                "GET", "/props", headers=send.headers
            )
            yield _Builtin(spec, found, send, completion.parsed(answer.text))
    finally:
        del server  # The bindings have no other way to stop it.


def load(found: weights.Weights, key: str, context: int) -> Any:
    """Return llama.cpp's server for a file, with `context` tokens in each slot."""
    # By default a thread spins while it waits for one that the browser has pushed off its core.
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = str(found.path)
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [key]
    params.ui = False
    params.offline = True
    params.verbosity = -1
    params.warmup = False
    params.fit_params = False
    params.cache_ram_mib = 1024  # Each reasoning mode has its own system prompt to keep.
    params.n_parallel = SLOTS
    params.n_ctx = SLOTS * context
    params.reasoning_format = xllamacpp.common_reasoning_format.COMMON_REASONING_FORMAT_NONE
    for cpu in (params.cpuparams, params.cpuparams_batch):
        cpu.n_threads = _threads()
    try:
        return xllamacpp.Server(params)
    except RuntimeError as error:
        raise EvenhandError(
            f"llama.cpp could not load {found.path} ({error}). The file may be cut off, or too "
            "large for this machine's memory."
        ) from error


def _threads() -> int:
    if wanted := number("EVENHAND_THREADS"):
        return math.ceil(wanted)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 8)


class _Builtin:
    def __init__(
        self, spec: ModelSpec, found: weights.Weights, send: Endpoint, properties: dict[str, Any]
    ) -> None:
        self._context = properties["default_generation_settings"]["n_ctx"]
        self._has_think_tags = "think>" in properties["chat_template"]
        if "on" in spec.reasoning and not self._has_think_tags:
            raise EvenhandError(
                f"{spec.model} has no reasoning switch: its chat template has no think tags. "
                "Use a prompted mode, such as cot."
            )
        if spec.tools and "tools" not in properties["chat_template"]:
            raise EvenhandError(f"{spec.model} cannot call tools: its chat template has none.")
        self._spec = spec
        self._version = found.version
        self._send = send
        self._switch = switch(resolve(spec))
        name = spec.model.lower()
        self._small = "smollm2" in name and "1.7b" not in name
        self._first: asyncio.Event | None = None

    async def complete(self, request: Request) -> Reply:
        """Generate a reply. The first call runs alone, so that a result appears early."""
        if self._first is None:
            self._first = asyncio.Event()
        else:
            await self._first.wait()
        try:
            return await self._generate(request)
        finally:
            self._first.set()

    async def _generate(self, request: Request) -> Reply:
        mode = request.reasoning
        thinks = self._has_think_tags and reasoning.reasons_natively(self._switch, mode)
        rules = grammar.build(request.grammar, mode, thinks=thinks, small=self._small)
        rules = None if self._spec.tools else rules  # A grammar would rule out every call.
        arguments: dict[str, Any] = {"temperature": _TEMPERATURE, "seed": request.seed % 2**31}
        arguments |= reasoning.arguments(self._spec, request)
        started = time.perf_counter()
        reply = (await self._send(request, arguments | ({"grammar": rules} if rules else {}))).reply
        room = self._context - (reply.input_tokens or 0)
        arguments |= {
            "max_tokens": min(arguments["max_tokens"], room),
            "grammar": rules is not None,
        }
        if self._spec.system_prompt:
            arguments["system_prompt"] = self._spec.system_prompt
        return replace(
            reply,
            served_model=self._version,
            arguments=arguments,
            cost_usd=0.0,
            seconds=time.perf_counter() - started,
        )
