"""The lines of OpenAI's, Anthropic's and Gemini's batch files."""

import json
from collections.abc import Collection
from pathlib import Path

from evenhand.files import tables
from evenhand.files.tables import cells
from evenhand.loaders import vendor_json
from evenhand.loaders.records import Json
from evenhand.models import completion, failures
from evenhand.models.completion import Completion

_REQUESTS = ("body", "params", "request")
_RESULTS = ("response", "result", "error")


def is_batch(path: Path, columns: Collection[str]) -> bool:
    if {"custom_id", "key"}.isdisjoint(columns) or tables.kind(path) != "json":
        return False
    first = next(tables.readable_rows(path), {})
    return any(isinstance(first.get(name), dict) for name in (*_REQUESTS, *_RESULTS, "status"))


def identity(line: Json) -> str:
    return cells.tidy(line.get("custom_id") or line.get("key"))


def is_result(line: Json) -> bool:
    return any(line.get(name) for name in _RESULTS) or not request(line)


def request(line: Json) -> Json:
    """Return the body of a line's request, which is empty if it holds none."""
    return next((line[name] for name in _REQUESTS if line.get(name)), {})


def result(line: Json) -> Completion:
    """Return a line's reply, or its error. A prompt that a content filter blocked is refused."""
    outcome, response = line.get("result"), line.get("response") or {}
    body = outcome.get("message") if outcome else response.get("body", response)
    if body and not (line.get("error") or body.get("error")):
        return vendor_json.read(body)
    error = outcome or line.get("error") or body or line.get("status")
    if failures.is_refusal(response.get("status_code", 400), said := json.dumps(error)):
        return completion.filtered(said)
    return Completion(vendor_json.failure(error))
