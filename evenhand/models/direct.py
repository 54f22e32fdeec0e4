"""Call an OpenAI-compatible server directly, without LiteLLM's overhead."""

import codecs
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import aiohttp

from evenhand.core import network
from evenhand.core.messages import CallError, Request
from evenhand.models import completion, failures, streams
from evenhand.models.completion import Completion
from evenhand.models.keys import Access
from evenhand.models.switches import Arguments

_LARGEST_BODY = 64 * 2**20
_END_OF_STREAM = re.compile(rb"\ndata: ?\[DONE][\r\n]")


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    text: str


def session(timeout: float | None) -> aiohttp.ClientSession:
    """Return a session with no connection limit: the caller limits concurrency."""
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0),
        timeout=aiohttp.ClientTimeout(total=timeout, sock_connect=15),
        cookie_jar=aiohttp.DummyCookieJar(),
    )


class Server:
    """Requests to one URL. A redirect is never followed, as it could carry a key elsewhere."""

    def __init__(self, http: aiohttp.ClientSession, address: str) -> None:
        self._http = http
        self._address = address
        # aiohttp's `trust_env` would look the proxy up on every call, and send what is in .netrc.
        self._options: dict[str, Any] = {
            "proxy": network.proxy_for(address),
            "allow_redirects": False,
        }
        if address.startswith("https"):
            self._options["ssl"] = network.tls()
        self._has_answered = False

    async def request(self, method: str, path: str, **options: Any) -> Response:
        """Return the response, whatever its status. Raises `CallError` if none comes."""
        url = self._address + path
        try:
            async with self._http.request(method, url, **self._options, **options) as response:
                self._has_answered = True
                return Response(response.status, response.headers, await _read(response))
        except aiohttp.ClientHttpProxyError as error:
            if error.status < 500:
                raise failures.blocked(f"(the proxy answered HTTP {error.status})") from None
            raise failures.unreachable(
                self._address, error.message, ever=self._has_answered
            ) from None
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            raise failures.unreachable(self._address, error, ever=self._has_answered) from None
        except TimeoutError:
            raise failures.timed_out() from None
        except (aiohttp.ClientError, OSError) as error:
            raise failures.broken(str(error) or type(error).__name__) from None


class Direct:
    """One model at one server."""

    def __init__(
        self, http: aiohttp.ClientSession, access: Access, model: str, system_prompt: str | None
    ) -> None:
        self.server = Server(http, access.address)
        self.headers = {"Authorization": f"Bearer {access.key}"} if access.key else {}
        self._access = access
        self._model = model
        self._system_prompt = system_prompt

    async def __call__(self, request: Request, arguments: Arguments) -> Completion:
        payload = {"model": self._model, "messages": request.messages(self._system_prompt)}
        status, headers, text = await self.server.request(
            "POST", "/chat/completions", json=payload | arguments, headers=self.headers
        )
        body = completion.parsed(text)
        if status == 200 and body is None and (stream := streams.parse(text)).is_stream:
            body = stream.as_chat_completion()
        if status == 200 and isinstance(body, dict) and not body.get("error"):
            return completion.read(body, self._access.key, headers)
        if status == 200:
            status = _status_within(body, text)
        if failures.is_refusal(status, text):
            return completion.filtered(text)
        raise failures.classify(status, text, headers, key_advice=self._access.advice)

    async def context_tokens(self) -> int | None:
        """Return the model's context if the server lists it, as vLLM does."""
        with suppress(CallError, LookupError, TypeError, ValueError):
            timeout = aiohttp.ClientTimeout(total=10)
            listing = await self.server.request(
                "GET", "/models", headers=self.headers, timeout=timeout
            )
            models = {model["id"]: model for model in completion.parsed(listing.text)["data"]}
            return int(models[self._model]["max_model_len"])
        return None


async def _read(response: aiohttp.ClientResponse) -> str:
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > _LARGEST_BODY:
            raise CallError(
                f"The response ran past {_LARGEST_BODY >> 20} MB.", kind="transient", lost=True
            )
        if _END_OF_STREAM.search(body[-len(chunk) - 16 :]):  # The connection may be left open.
            break
    return body.decode(_charset(response), "replace").removeprefix("\ufeff")


def _charset(response: aiohttp.ClientResponse) -> str:
    try:
        return codecs.lookup(response.charset or "utf-8").name
    except LookupError:
        return "utf-8"


def _status_within(body: Any, text: str) -> int:
    """Return the status of an error that a gateway reported inside a 200 response."""
    if not isinstance(body, dict):
        raise failures.garbled(text)
    code = body["error"].get("code") if isinstance(body["error"], dict) else None
    return code if isinstance(code, int) and code >= 400 else 500
