"""Classify failed responses: stop the model, skip the call, or retry."""

import json
import math
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

from evenhand.core import data_files
from evenhand.core.messages import CallError
from evenhand.models import keys

_LONGEST_DETAIL = 300
_BLOCKED = (403, 407, 451, 511)
_ECHO = re.compile(r'"(?:input|content|prompt|text)"\s*:\s*"(?:[^"\\]|\\.)*"')
_RETRY_DELAY = re.compile(r"retryDelay\W+(\d+(?:\.\d+)?)s")


def is_refusal(status: int, body: str) -> bool:
    """Return whether a content filter blocked the prompt, which is a result and no error."""
    return status in (400, 403) and _is_json(body) and _says(body, "filtered")


def classify(
    status: int, body: str, headers: Mapping[str, str], *, key_advice: str, is_model: bool = True
) -> CallError:
    """Return the error for a response, by its body too: providers disagree on status codes."""
    said = f"(HTTP {status}: {detail(body)})"
    wait = _retry_after(headers, body)
    if status in _BLOCKED and not _is_json(body) and not _says(body, "bad_key"):
        return blocked(said)
    if status in (400, 422) and not is_model:  # It may quote the case, which can hold any words.
        return CallError(f"The application rejected the request {said}.", kind="rejected")
    if status == 529:
        return CallError(f"The server is overloaded {said}.", kind="throttled", retry_after=wait)
    if status >= 500 or status in (408, 409, 425):
        late = status in (504, 524)  # A gateway gave up on a server that may have carried on.
        cause = f"The server failed {said}."
        return CallError(cause, kind="transient", retry_after=wait, lost=late, timed_out=late)
    # OpenRouter answers 402 with a wait when the calls in flight have reserved all the credit.
    spent = wait is None if status == 402 else _is_spent(body, wait)
    if status in (402, 429) and not spent:
        return CallError(f"Too many requests {said}.", kind="throttled", retry_after=wait)
    if spent:
        advice = f"The account's quota or credit is spent {said}. Top it up, then resume."
        return CallError(advice, kind="fatal")
    return _client_error(status, body, said, key_advice)


def _client_error(status: int, body: str, said: str, key_advice: str) -> CallError:
    if status in (401, 403) or _says(body, "bad_key"):
        advice = f"The server did not accept the key {said}. {key_advice}"
        return CallError(advice, kind="fatal", key_refused=True)
    if status in (404, 405) or _says(body, "no_model"):
        advice = (
            f"The server has no such model or page {said}. Check the model's name, and the "
            "address if you gave one: for a model, most end in /v1."
        )
    elif status < 400:
        advice = f"The server redirects elsewhere {said}. Give its final address in api_base."
    elif status == 413 or _says(body, "too_long"):
        return CallError(
            f"The prompt and the room for its reply do not fit the model {said}. Lower max_tokens.",
            kind="rejected",
        )
    elif _says(body, "bad_setting"):
        advice = f"The model refuses a setting {said}. Change its reasoning mode or that setting."
    else:
        return CallError(f"The server rejected the request {said}.", kind="rejected")
    return CallError(advice, kind="fatal")


def unreachable(address: str, cause: object, *, ever: bool) -> CallError:
    """Return a connection error, which is retried only if the server has `ever` answered."""
    if "certificate" in str(cause).lower():
        return CallError(
            f"The certificate of {address} is not trusted ({detail(str(cause))}). If your network "
            "inspects traffic, add its authority to the system's store or to SSL_CERT_FILE.",
            kind="fatal",
        )
    return CallError(
        f"Could not reach {address} ({detail(str(cause))}). Check the address, and that the "
        "server is running.",
        kind="transient" if ever else "fatal",
    )


def blocked(said: str) -> CallError:
    return CallError(
        f"The network blocked the call before it reached the model {said}. A firewall or a proxy "
        "answered in its place: ask whoever runs the network to allow the address.",
        kind="fatal",
    )


def broken(cause: object) -> CallError:
    return CallError(f"The connection broke ({detail(str(cause))}).", kind="transient", lost=True)


def timed_out() -> CallError:
    advice = "No reply came in time. For a slow model, raise EVENHAND_TIMEOUT."
    return CallError(advice, kind="transient", lost=True, timed_out=True)


def garbled(body: str) -> CallError:
    return CallError(
        f"The response was not a chat reply ({detail(body)}).", kind="transient", lost=True
    )


def detail(body: str) -> str:
    """Return an error body's message, on one line and without keys."""
    try:
        found = json.loads(body)
        found = found[0] if isinstance(found, list) and found else found
        found = found.get("error") or found.get("detail") or found
        body = str(found.get("message", body) if isinstance(found, dict) else found)
    except (ValueError, AttributeError, RecursionError):
        body = re.sub(r"</?[A-Za-z!][^<>]{0,200}>", " ", body)
    # Keys go before the cut, which could leave half of one.
    line = " ".join(keys.redact(body).split()).encode(errors="replace").decode()
    return line[:_LONGEST_DETAIL].rstrip(".") or "empty"


def _says(body: str, kind: str) -> bool:
    """Return whether a body has one of a kind's phrases, outside any input that it quotes."""
    patterns = "|".join(data_files.read("models", "failures")[kind])
    return bool(re.search(patterns, _ECHO.sub("", body), re.IGNORECASE))


def _is_json(body: str) -> bool:
    try:
        return isinstance(json.loads(body), dict | list)
    except (ValueError, RecursionError):
        return False


def _is_spent(body: str, wait: float | None) -> bool:
    """Return whether the quota is used up. Gemini words a rate limit as OpenAI words that."""
    passing = wait is not None or "RESOURCE_EXHAUSTED" in body
    return _says(body, "spent") or ("exceeded your current quota" in body and not passing)


def _retry_after(headers: Mapping[str, str], body: str) -> float | None:
    named = {name.lower(): value for name, value in headers.items()}
    in_body = _RETRY_DELAY.search(body)
    value = named.get("retry-after") or (in_body[1] if in_body else "")
    if re.fullmatch(r"\d{1,12}(\.\d+)?", milliseconds := named.get("retry-after-ms", "")):
        return float(milliseconds) / 1000
    try:
        seconds = float(value)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
        except ValueError:
            return None
    return max(seconds, 0.0) if math.isfinite(seconds) else None
