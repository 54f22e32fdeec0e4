"""The body that a live call would send to a vendor, for its batch files.

LiteLLM builds it, as in a run, and sends it to a loopback port that only records it.
"""

import asyncio
from collections.abc import Sequence
from typing import Any, NamedTuple

from aiohttp import web

from evenhand.core.errors import EvenhandError
from evenhand.core.messages import CallError, Request
from evenhand.core.spec import ModelSpec
from evenhand.models import reasoning, vendor
from evenhand.models.keys import Access


class Sent(NamedTuple):
    path: str
    body: dict[str, Any]


def bodies(spec: ModelSpec, requests: Sequence[Request]) -> list[Sent]:
    """Return what each request would send. This imports LiteLLM."""
    return asyncio.run(_recorded(spec, requests))


async def _recorded(spec: ModelSpec, requests: Sequence[Request]) -> list[Sent]:
    sent: list[Sent] = []

    async def record(request: web.BaseRequest) -> web.Response:
        sent.append(Sent(request.path, await request.json()))
        return web.json_response({"error": {"message": "Recorded."}}, status=400)

    runner = web.ServerRunner(web.Server(record))
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        vendor.library()
        send = vendor.Vendor(
            spec, Access(f"http://127.0.0.1:{runner.addresses[0][1]}", None, ""), 60
        )
        for number, request in enumerate(requests):
            try:
                await send(request, reasoning.arguments(spec, request))
            except CallError as error:
                if len(sent) == number:
                    raise EvenhandError(f"{spec.name}: {error}") from None
        await send.close()
    finally:
        await runner.cleanup()
    return sent
