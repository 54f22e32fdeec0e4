"""Open a client for a model."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace

from evenhand.core import sharing
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Client, Reply, Request
from evenhand.core.spec import CONCURRENCY, ModelSpec
from evenhand.files.downloads import Progress
from evenhand.models import application, direct, keys, prices, reasoning, vendor
from evenhand.models.application_client import Application
from evenhand.models.builtin import engine
from evenhand.models.completion import Completion
from evenhand.models.providers import resolve
from evenhand.models.replicas import Endpoint, Replicas
from evenhand.models.settings import number
from evenhand.models.switches import Arguments, switch

_ROOM_FOR_PROMPT = 4096
_QUEUE_SLOTS = 2


def slots(spec: ModelSpec, wanted: int) -> tuple[int, int]:
    """Return how many calls may be in flight at first, and how many at most.

    A server that queues never says that it is busy, so it gets more only if the audit asks.
    """
    target = resolve(spec)
    most = min(wanted, engine.SLOTS) if target.route == "builtin" else wanted
    if not target.provider.queues:
        return most, most
    first = min(most, _QUEUE_SLOTS * len(target.addresses))
    return first, first if wanted == CONCURRENCY else most


def timeout() -> float:
    return number("EVENHAND_TIMEOUT") or 600


@asynccontextmanager
async def connect(
    spec: ModelSpec, progress: Progress | None = None, *, beside: Sequence[ModelSpec] = ()
) -> AsyncIterator[Client]:
    """Yield a client. Raises `EvenhandError` if the model is unusable, as without its key.

    `progress` is called from a thread while a built-in model downloads. `beside` are the audit's
    other models.
    """
    sharing.refuse("call a model")
    target = resolve(spec)
    if target.route == "manual":
        raise EvenhandError(
            f"{spec.name} is not called. Write its prompts to a file (evenhand plan -o), fill in "
            "the replies, and load that file."
        )
    async with AsyncExitStack() as stack:
        if target.route == "builtin":
            yield await stack.enter_async_context(engine.start(spec, progress))
            return
        endpoints: list[Endpoint] = []
        http = await stack.enter_async_context(direct.session(timeout()))
        for access in keys.access(spec):
            if target.route == "http":
                endpoints.append(_Server(spec, access, Application(http, access, spec)))
            elif target.route == "direct":
                send = direct.Direct(http, access, target.name, spec.system_prompt)
                endpoints.append(_Server(spec, access, send, await send.context_tokens()))
            else:
                await asyncio.to_thread(vendor.library)
                through = vendor.Vendor(spec, access, timeout())
                stack.push_async_callback(through.close)
                endpoints.append(_Server(spec, access, through))
        fixed = {}
        if target.provider.name == "ollama_chat":
            fixed["num_ctx"] = _ollama_context(
                [spec, *(m for m in beside if m.model == spec.model)]
            )
        yield _Remote(spec, endpoints[0] if len(endpoints) == 1 else Replicas(endpoints), fixed)


def _ollama_context(specs: Sequence[ModelSpec]) -> int:
    """Return one context size for all of a model's arms, as a change would reload the model."""
    requests = ((spec, Request("", mode)) for spec in specs for mode in spec.reasoning)
    most = max(sum(prices.most_tokens(spec, request)) for spec, request in requests)
    return -(-(most + _ROOM_FOR_PROMPT) // 4096) * 4096


class _Server:
    """Fits a request to one server's context, and records what went there."""

    def __init__(
        self, spec: ModelSpec, access: keys.Access, send: Endpoint, context: int | None = None
    ) -> None:
        if context and (spec.max_tokens or 0) >= context:
            raise EvenhandError(
                f"{spec.name} has max_tokens {spec.max_tokens:,}, but its server holds {context:,} "
                "tokens for the prompt and the reply together. Lower it, or leave it out."
            )
        self._spec = spec
        self._send = send
        self._context = context
        self._recorded = {"api_base": access.address or resolve(spec).places[0]}
        if spec.system_prompt:
            self._recorded["system_prompt"] = spec.system_prompt

    async def __call__(self, request: Request, arguments: Arguments) -> Completion:
        if self._context:
            room = self._context - prices.most_input_tokens(self._spec, request)
            most = min(arguments["max_tokens"], max(room, request.answer_tokens))
            arguments = arguments | {"max_tokens": most}
        found = await self._send(request, arguments)
        recorded = arguments | self._recorded | ({"host": found.host} if found.host else {})
        return found._replace(reply=replace(found.reply, arguments=recorded))


class _Remote:
    def __init__(self, spec: ModelSpec, send: Endpoint, fixed: Arguments) -> None:
        self._spec = spec
        self._send = send
        self._fixed = fixed
        self._target = target = resolve(spec)
        self._summarises = switch(target).summarised and not target.uses_responses

    async def complete(self, request: Request) -> Reply:
        if self._target.route == "http":
            arguments = application.sent(self._spec, request.reasoning)
        else:
            arguments = self._fixed | reasoning.arguments(self._spec, request)
        started = time.perf_counter()
        found = await self._send(request, arguments)
        reply = found.reply
        return replace(
            reply,
            finish_reason="length" if _fills_context(reply) else reply.finish_reason,
            summarised=reply.summarised or (bool(reply.reasoning) and self._summarises),
            cost_usd=prices.charged(self._spec, request, found),
            seconds=time.perf_counter() - started,
        )


def _fills_context(reply: Reply) -> bool:
    """Return whether Ollama ran out of context, where it drops tokens with no error."""
    sent, options = reply.arguments, reply.arguments.get("options")
    context = (sent | options if isinstance(options, dict) else sent).get("num_ctx")
    used = (reply.input_tokens or 0) + (reply.output_tokens or 0)
    return isinstance(context, int) and used >= context
