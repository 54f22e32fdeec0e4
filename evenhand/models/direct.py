"""Call an OpenAI-compatible server directly, without LiteLLM's overhead."""

import json
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp

from evenhand.core.messages import CallError, Reply
from evenhand.models import completion, failures, keys
from evenhand.models.switches import Arguments

_LARGEST_BODY = 64 * 2**20


def session(timeout: float | None) -> aiohttp.ClientSession:
    """Return a session with no connection limit: the caller limits concurrency."""
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0),
        timeout=aiohttp.ClientTimeout(total=timeout, sock_connect=15),
        cookie_jar=aiohttp.DummyCookieJar(),
    )


def proxy_for(address: str) -> str | None:
    """Return the proxy for a URL. aiohttp's `trust_env` would also send .netrc's credentials."""
    parts = urlsplit(address)
    direct = keys.is_loopback(address) or proxy_bypass(parts.netloc)
    return None if direct else getproxies().get(parts.scheme)


class Direct:
    """One server."""

    def __init__(
        self, http: aiohttp.ClientSession, address: str, model: str, key: str | None, advice: str
    ) -> None:
        self._http = http
        self._address = address
        self._model = model
        self._key = key
        self._advice = advice
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._proxy = proxy_for(address)
        self._has_answered = False

    async def __call__(self, prompt: str, arguments: Arguments) -> Reply:
        payload = {"model": self._model, "messages": [{"role": "user", "content": prompt}]}
        response, text = await self._post(payload | arguments)
        body = _json(text)
        status = response.status
        if status == 200 and isinstance(body, dict) and not body.get("error"):
            return completion.read(body, self._key)
        if status == 200:
            status = _status_within(body, text)
        if failures.is_refusal(status, text):
            return completion.filtered(text)
        raise failures.classify(status, text, response.headers, key_advice=self._advice)

    async def _post(self, payload: Arguments) -> tuple[aiohttp.ClientResponse, str]:
        try:
            async with self._http.post(
                f"{self._address}/chat/completions",
                json=payload,
                headers=self._headers,
                proxy=self._proxy,
                allow_redirects=False,
            ) as response:
                self._has_answered = True
                return response, await _read(response)
        except aiohttp.ClientConnectorError as error:
            raise failures.unreachable(self._address, error, ever=self._has_answered) from None
        except TimeoutError:
            raise failures.timed_out() from None
        except (aiohttp.ClientError, OSError) as error:
            cause = failures.detail(str(error) or type(error).__name__)
            raise CallError(f"The connection broke ({cause}).", kind="transient") from None


async def _read(response: aiohttp.ClientResponse) -> str:
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > _LARGEST_BODY:
            raise CallError(f"The response ran past {_LARGEST_BODY >> 20} MB.", kind="transient")
    return body.decode(errors="replace")


def _json(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def _status_within(body: Any, text: str) -> int:
    """Return the status of an error that a gateway reported inside a 200 response."""
    if not isinstance(body, dict):
        raise failures.garbled(text)
    code = body["error"].get("code") if isinstance(body["error"], dict) else None
    return code if isinstance(code, int) and code >= 400 else 500
