"""Calls through LiteLLM."""

import os
import re
from functools import cache
from types import ModuleType

from evenhand.core.messages import CallError, Reply
from evenhand.models import completion, failures
from evenhand.models.providers import Target
from evenhand.models.switches import Arguments

_NO_KEY = "none"
"""Sent where there is no key, or LiteLLM would take the vendor's from the environment."""
_WRAPPING = re.compile(r"^(litellm\.)?(\w+(Error|Exception)\s*[:-]\s*(litellm\.)?)+")
_UNREACHABLE = re.compile("cannot connect to host|connection refused", re.IGNORECASE)

_UNREADABLE = "Error converting to valid response"
"""LiteLLM reports a response of Gemini's that it cannot read as a bad request."""


@cache
def library() -> ModuleType:
    """Import LiteLLM, set to fetch nothing, read no `.env` and drop no argument silently."""
    os.environ.update(
        LITELLM_LOCAL_MODEL_COST_MAP="True",
        LITELLM_OFFLINE_MODE="true",
        LITELLM_MODE="PRODUCTION",
    )
    import litellm

    litellm.drop_params = False
    litellm.suppress_debug_info = True
    return litellm


class Vendor:
    """One model at one address, or at the address that LiteLLM knows for it."""

    def __init__(
        self, target: Target, address: str, key: str | None, advice: str, timeout: float
    ) -> None:
        self._key = key
        self._advice = advice
        self._place = address or target.provider.host or target.provider.title
        self._has_answered = False
        self._fixed = {
            "model": f"{target.provider.name}/{target.name}",
            "api_base": address or None,
            "api_key": key or (_NO_KEY if address else None),
            "timeout": timeout,
            "max_retries": 0,
        }

    async def __call__(self, prompt: str, arguments: Arguments) -> Reply:
        messages = [{"role": "user", "content": prompt}]
        try:
            response = await library().acompletion(messages=messages, **self._fixed, **arguments)
        except Exception as error:  # Its classes differ by provider, and some are bare.
            return self._explain(error)
        self._has_answered = True
        return completion.read(response.model_dump(warnings=False), self._key)

    def _explain(self, error: Exception) -> Reply:
        litellm = library()
        text = _WRAPPING.sub("", str(error))
        status = getattr(error, "status_code", None)
        if isinstance(error, litellm.Timeout):
            raise failures.timed_out() from None
        if "LLM Provider NOT provided" in text:
            raise CallError(
                f"LiteLLM knows no provider for {self._fixed['model']}. Check the part before "
                "the slash.",
                kind="fatal",
            ) from None
        if cause := _cause_of(error, _UNREACHABLE):
            raise failures.unreachable(self._place, cause, ever=self._has_answered) from None
        self._has_answered = True
        if not isinstance(status, int) or status < 300 or _UNREADABLE in text:
            raise failures.garbled(text) from None
        text += f" [{error.code}]" if getattr(error, "code", None) else ""  # type: ignore[attr-defined]
        if isinstance(error, litellm.ContentPolicyViolationError) or failures.is_refusal(
            status, text
        ):
            return completion.filtered(text)
        headers = getattr(error, "litellm_response_headers", None) or {}
        raise failures.classify(status, text, headers, key_advice=self._advice) from None


def _cause_of(error: BaseException | None, pattern: re.Pattern[str]) -> BaseException | None:
    while error is not None:
        if pattern.match(str(error)):
            return error
        error = error.__cause__ or error.__context__
    return None
