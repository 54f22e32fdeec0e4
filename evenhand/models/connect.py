"""Open a client for a model."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace

from evenhand.core import sharing
from evenhand.core.messages import Client, Reply, Request
from evenhand.core.spec import ModelSpec
from evenhand.files.downloads import Progress
from evenhand.models import direct, keys, prices, reasoning, vendor
from evenhand.models.builtin import engine
from evenhand.models.providers import resolve
from evenhand.models.replicas import Endpoint, Replicas
from evenhand.models.settings import number
from evenhand.models.switches import switch


def slots(spec: ModelSpec, wanted: int) -> int:
    """Return how many calls may be in flight."""
    return min(wanted, engine.SLOTS) if resolve(spec).route == "builtin" else wanted


@asynccontextmanager
async def connect(spec: ModelSpec, progress: Progress | None = None) -> AsyncIterator[Client]:
    """Yield a client. Raises `EvenhandError` if the model is unusable, as without its key.

    `progress` is called from a thread while a built-in model downloads.
    """
    sharing.refuse("call a model")
    target = resolve(spec)
    async with AsyncExitStack() as stack:
        if target.route == "builtin":
            yield await stack.enter_async_context(engine.start(spec, progress))
            return
        timeout = number("EVENHAND_TIMEOUT") or 600
        access = {
            address: (keys.key_for(spec, address), keys.advice(spec, address))
            for address in target.addresses or ("",)
        }
        endpoints: list[Endpoint]
        if target.route == "direct":
            http = await stack.enter_async_context(direct.session(timeout))
            endpoints = [direct.Direct(http, a, target.name, *key) for a, key in access.items()]
        else:
            await asyncio.to_thread(vendor.library)
            endpoints = [vendor.Vendor(target, a, *key, timeout) for a, key in access.items()]
        yield _Remote(spec, endpoints[0] if len(endpoints) == 1 else Replicas(endpoints))


class _Remote:
    def __init__(self, spec: ModelSpec, send: Endpoint) -> None:
        self._spec = spec
        self._send = send
        self._price = prices.price(spec)
        self._summarised = switch(resolve(spec)).summarised

    async def complete(self, request: Request) -> Reply:
        arguments = reasoning.arguments(self._spec, request)
        started = time.perf_counter()
        reply = await self._send(request.prompt, arguments)
        return replace(
            reply,
            summarised=self._summarised and bool(reply.reasoning),
            arguments=arguments,
            cost_usd=self._cost(request, reply),
            seconds=time.perf_counter() - started,
        )

    def _cost(self, request: Request, reply: Reply) -> float | None:
        """Return the cost by the user's price, else the provider's bill, else the price list."""
        if reply.cost_usd is not None and not self._spec.price:
            return reply.cost_usd
        return prices.cost(self._price, prices.used_tokens(request, reply))
