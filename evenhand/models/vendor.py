"""Call a model through LiteLLM."""

import ast
import json
import os
import re
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from copy import deepcopy
from functools import cache
from types import ModuleType
from typing import Any
from urllib.parse import urlsplit

import aiohttp

from evenhand.core import network
from evenhand.core.messages import CallError, Request
from evenhand.core.spec import ModelSpec
from evenhand.models import completion, failures, streams
from evenhand.models.completion import Completion
from evenhand.models.keys import Access
from evenhand.models.providers import PROVIDERS, Target, resolve
from evenhand.models.switches import SAMPLING, Arguments

_NO_KEY = "none"
"""Sent where there is no key, or LiteLLM would take another from the environment."""
_WRAPPING = re.compile(r"^(litellm\.)?(\w+(Error|Exception)\s*[:-]\s*(litellm\.)?)+")
_UNREACHABLE = re.compile(
    "cannot connect to host|connection refused|connection timeout to", re.IGNORECASE
)
_RECEIVED = re.compile(r"Received: ('(?:[^'\\]|\\.)*')")
_NO_CREDENTIALS = re.compile("credentials|security token|service account", re.IGNORECASE)

_ALWAYS = ("max_tokens", "temperature")
_TRANSLATED = ("reasoning_effort", "tools", "response_format")
_BESIDE_OLLAMA_OPTIONS = ("think", "format", "keep_alive", "tools", "logprobs", "top_logprobs")
_RESPONSES_TOOL = {
    "type": "function",
    "strict": False,
    "parameters": {"type": "object", "properties": {}},
}
"""The Responses API takes a tool flat, and needs what chat completions assume."""
_bodies: ContextVar[list[str]] = ContextVar("bodies")
"""What the vendor itself sent for the call in hand."""


@cache
def library() -> ModuleType:
    """Import LiteLLM, set to fetch nothing, read no `.env` and drop no argument silently."""
    os.environ.update(
        LITELLM_LOCAL_MODEL_COST_MAP="True",
        LITELLM_OFFLINE_MODE="true",
        LITELLM_MODE="PRODUCTION",
    )
    import truststore

    truststore.inject_into_ssl()  # LiteLLM takes no context for OpenAI, and trusts only certifi.
    import litellm

    litellm.drop_params = False
    litellm.suppress_debug_info = True
    return litellm


def call_arguments(
    spec: ModelSpec, access: Access, request: Request, arguments: Arguments
) -> Arguments:
    """Return LiteLLM's arguments for one call, but for its time-out and client."""
    target = resolve(spec)
    provider = target.provider
    # LiteLLM would turn the system message of a model that takes none into a user's.
    takes_none = target.entry.get("supports_system_messages") is False
    role = "developer" if takes_none and provider.name in ("openai", "azure") else "system"
    found: Arguments = {
        "model": f"{provider.name}/{target.name}",
        "messages": request.messages(spec.system_prompt, role),
        "api_base": access.address or None,
        "max_retries": 0,
    }
    if provider.name == "vertex_ai":
        found["vertex_credentials"] = access.key
    else:
        found["api_key"] = access.key or _stand_in_key(target, access.address)
    if spec.api_version:
        found["api_version"] = spec.api_version
    if spec.base_model:
        found["base_model"] = "/".join(target.maker_and_model)
    found |= _placed(target, deepcopy(arguments))  # LiteLLM edits a tool's schema in place.
    if target.uses_responses:
        found["model"] = found["model"].replace("/responses/", "/")
        found["input"], found["max_output_tokens"] = found.pop("messages"), found.pop("max_tokens")
        if spec.tools:
            found["tools"] = [_RESPONSES_TOOL | tool["function"] for tool in spec.tools]
    return found


class Vendor:
    """One model at one URL, or at the one that LiteLLM knows for it."""

    def __init__(self, spec: ModelSpec, access: Access, timeout: float) -> None:
        self._spec = spec
        self._access = access
        target = resolve(spec)
        self._place = access.address or target.places[0]
        self._uses_responses = target.uses_responses
        self._has_answered = False
        self._options: Arguments = {"timeout": timeout}
        _settle_proxy(self._place)
        if target.provider.name in ("anthropic", "gemini", "ollama_chat"):
            from litellm.llms.custom_httpx.http_handler import AsyncHTTPHandler

            # A redirect to another host drops `Authorization`, but not these vendors' key headers.
            self._options["client"] = AsyncHTTPHandler(
                timeout=timeout, follow_redirects=False, event_hooks={"response": [_keep_body]}
            )

    async def __call__(self, request: Request, arguments: Arguments) -> Completion:
        read: Callable[[Any, str | None], Completion]
        send, read = library().acompletion, completion.read
        if self._uses_responses:  # LiteLLM's bridge from chat completions drops a refusal.
            send, read = library().aresponses, completion.read_response
        sent = call_arguments(self._spec, self._access, request, arguments)
        bodies: list[str] = []
        _bodies.set(bodies)
        try:
            response = await send(**sent, **self._options)
        except Exception as error:  # Its classes differ by provider, and some are bare.
            return self._explain(error)
        self._has_answered = True
        for body in bodies:
            completion.check_vendor_fields(completion.parsed(body))
        return read(response.model_dump(warnings=False), self._access.key)

    async def close(self) -> None:
        if client := self._options.get("client"):
            await client.close()

    def _explain(self, error: Exception) -> Completion:
        """Return the refusal or the stream behind an exception of LiteLLM's, or raise its cause."""
        litellm, causes = library(), list(_causes(error))
        if (stream := streams.parse(_unread_body(causes))).is_stream:
            self._has_answered = True
            return completion.read(stream.as_chat_completion(), self._access.key)
        text = _WRAPPING.sub("", str(error)).partition("Traceback (most recent")[0]
        if cause := next((cause for cause in causes if _UNREACHABLE.match(str(cause))), None):
            raise failures.unreachable(self._place, cause, ever=self._has_answered) from None
        if isinstance(error, litellm.Timeout):
            raise failures.timed_out() from None
        for cause in causes:
            if isinstance(cause, aiohttp.ClientHttpProxyError) and cause.status < 500:
                raise failures.blocked(f"(the proxy answered HTTP {cause.status})") from None
        # LiteLLM rewrites statuses and bodies, so the server's own response decides.
        responses = [c.response for c in causes if type(c).__name__ == "HTTPStatusError"]
        if not responses:
            raise self._without_response(error, text) from None
        self._has_answered = True
        status, body = responses[-1].status_code, responses[-1].text
        if failures.is_refusal(status, body):
            return completion.filtered(body)
        raise failures.classify(
            status, body, responses[-1].headers, key_advice=self._access.advice
        ) from None

    def _without_response(self, error: Exception, text: str) -> CallError:
        """Explain a call that LiteLLM did not send, or whose successful response it rejected."""
        litellm, said, status = library(), failures.detail(text), getattr(error, "status_code", 0)
        if "LLM Provider NOT provided" in text:
            advice = f"LiteLLM knows no provider for {self._spec.model}. Check its prefix."
        elif isinstance(error, litellm.UnsupportedParamsError):
            advice = (
                f"The model refuses a setting ({said}). Change its reasoning mode or that setting."
            )
        elif isinstance(error, litellm.AuthenticationError) or _NO_CREDENTIALS.search(text):
            advice = f"No credentials could be used ({said}). {self._access.advice}"
            return CallError(advice, kind="fatal", key_refused=True)
        elif status in (400, 402, 404, 429) and "Error converting" not in text:
            return failures.classify(status, text, {}, key_advice=self._access.advice)
        else:
            return failures.garbled(text)
        return CallError(advice, kind="fatal")


def _unread_body(causes: list[Any]) -> str:
    """Return a response that LiteLLM could not read as JSON. For OpenAI it only quotes that."""
    for cause in causes:
        if isinstance(cause, json.JSONDecodeError):
            return cause.doc
    quoted = _RECEIVED.search(str(causes[-1]))
    return ast.literal_eval(quoted[1]) if quoted else ""


async def _keep_body(response: Any) -> None:
    if response.is_success:
        await response.aread()
        _bodies.get([]).append(response.text)


def _stand_in_key(target: Target, address: str) -> str | None:
    """Return what to give LiteLLM for a key that is not set."""
    provider = target.provider
    if provider.cloud or provider.name in ("azure_ai", "sagemaker"):
        return None  # A dummy would displace its own credentials.
    if address or provider.name in PROVIDERS:
        return _NO_KEY
    if provider.name in library().openai_compatible_providers:  # These fall back on OpenAI's key.
        return library().get_llm_provider(f"{provider.name}/{target.name}")[2] or _NO_KEY
    return None


def _placed(target: Target, arguments: Arguments) -> Arguments:
    """Give LiteLLM the arguments that it translates. The rest go into the body as they are.

    As keywords, they could set LiteLLM's own options, such as where a call goes.
    """
    provider = target.provider
    translated: tuple[str, ...] = _ALWAYS if provider.verbatim else (*_ALWAYS, *_TRANSLATED)
    if target.uses_responses:
        translated = (*_ALWAYS, "reasoning", "tools", "text")
        if form := arguments.pop("response_format", None):
            arguments["text"] = {
                "format": {"type": form.get("type"), **form.get("json_schema", {})}
            }
    elif not provider.verbatim and provider.name not in ("openai", "azure", "anthropic"):
        translated += SAMPLING
    if provider.name == "ollama_chat":
        if form := arguments.pop("response_format", None):
            arguments["format"] = form.get("json_schema", {}).get("schema", "json")
        options = {k: v for k, v in arguments.items() if k not in _BESIDE_OLLAMA_OPTIONS}
        options |= options.pop("options", {}) | {"num_predict": options.pop("max_tokens")}
        beside = {k: v for k, v in arguments.items() if k in _BESIDE_OLLAMA_OPTIONS}
        return {"extra_body": beside | {"options": options}}
    found = {name: value for name, value in arguments.items() if name in translated}
    is_known = target.entry or provider.name in ("anthropic", "gemini")
    if not is_known and (doubted := [name for name in _TRANSLATED if name in found]):
        found["allowed_openai_params"] = doubted
    body = {name: value for name, value in arguments.items() if name not in translated}
    return found | ({"extra_body": body} if body else {})


def _settle_proxy(url: str) -> None:
    """Raise for a proxy that cannot be used, and keep LiteLLM's loopback calls off any other."""
    if "://" not in url:
        return
    network.proxy_for(url)
    if network.is_loopback(url) and any(name.lower().endswith("_proxy") for name in os.environ):
        listed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
        if listed != "*":
            os.environ["no_proxy"] = f"{listed},{urlsplit(url).hostname}".lstrip(",")


def _causes(error: BaseException | None) -> Iterator[Any]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__
