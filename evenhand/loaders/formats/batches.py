"""The batch files of OpenAI, Anthropic and Gemini. Results are joined to their requests by id."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from evenhand.core.messages import Reply
from evenhand.core.trial import Arm
from evenhand.files import tables
from evenhand.files.tables import CellError, cells
from evenhand.loaders import matching, records, vendor_json
from evenhand.loaders.base import Format, LoadedTrial, Rejected
from evenhand.loaders.records import Json
from evenhand.loaders.table import UNNAMED_MODEL

_REQUESTS = ("body", "params", "request")
_RESULTS = ("response", "result", "error")
_ADVICE = "Load the batch's file of requests together with its results: it holds the prompts."


class _Request(NamedTuple):
    prompt: str = ""
    model: str = ""
    mode: str = "default"


class Batches(Format):
    title = "Batch requests and results"

    def recognises(self, path: Path, columns: frozenset[str]) -> bool:
        if not columns & {"custom_id", "key"} or tables.kind(path) != "json":
            return False
        first = next(tables.readable_rows(path), {})
        return any(isinstance(first.get(name), dict) for name in (*_REQUESTS, *_RESULTS))

    def read(self, path: Path) -> Iterator[LoadedTrial | Rejected]:
        matcher, usual_model = matching.Matcher(), _first_model(path)

        def trials(line: Json) -> Iterator[LoadedTrial]:
            if not _is_result(line):
                if _id(line) not in self._answered:
                    raise CellError(f"no file of results holds the id {cells.quoted(_id(line))}")
                return
            reply = _reply(line)
            request = self._request_for(line, reply)
            arm = Arm(request.model or reply.served_model or usual_model, request.mode)
            asked = matching.Asked(request.prompt.strip(), reply=reply.content)
            asked = asked if request.prompt else asked._replace(item=_id(line))
            trial = matcher.trial(asked, arm, reply, identity=cells.text(line, "id", ""))
            yield trial if request.prompt else trial._replace(advice=_ADVICE)

        return records.each_row(path, trials, "a vendor's batch")

    def _request_for(self, line: Json, reply: Reply) -> _Request:
        found = {_request(line)} if _has_request(line) else self._requests.get(_id(line), set())
        if len(found) > 1:  # Several batches use this id.
            fitting = [r for r in found if (reply.served_model or "").startswith(r.model)]
            longest = max((len(request.model) for request in fitting), default=0)
            found = {request for request in fitting if len(request.model) == longest} or found
        if len(found) > 1:
            named = cells.quoted(_id(line))
            raise CellError(f"several requests have the id {named}; load each batch on its own")
        return next(iter(found), _Request())

    @cached_property
    def _requests(self) -> dict[str, set[_Request]]:
        found = defaultdict(set)
        for line in self._lines():
            with suppress(CellError, *records.MISSHAPEN):
                if not _is_result(line):
                    found[_id(line)].add(_request(line))
        return found

    @cached_property
    def _answered(self) -> set[str]:
        return {_id(line) for line in self._lines() if _is_result(line)}

    def _lines(self) -> Iterator[Json]:
        return (line for path in self.files for line in tables.readable_rows(path))


def _first_model(path: Path) -> str:
    """Return the model of a file's other results, for one that failed and so names none."""
    for line in filter(_is_result, tables.readable_rows(path)):
        with suppress(CellError, *records.MISSHAPEN):
            if served := _reply(line).served_model:
                return served
    return UNNAMED_MODEL


def _id(line: Json) -> str:
    return cells.tidy(line.get("custom_id") or line.get("key"))


def _is_result(line: Json) -> bool:
    return any(line.get(name) for name in _RESULTS) or not _has_request(line)


def _has_request(line: Json) -> bool:
    return any(line.get(name) for name in _REQUESTS)


def _request(line: Json) -> _Request:
    body = next(line[name] for name in _REQUESTS if line.get(name))
    model = cells.text(body, "model", "").removeprefix("models/")
    return _Request(vendor_json.prompt(body), model, vendor_json.mode(body))


def _reply(line: Json) -> Reply:
    if result := line.get("result"):
        if result["type"] == "succeeded":
            return vendor_json.reply(result["message"])
        return vendor_json.failure(result)
    response = line.get("response") or {}
    body = response.get("body", response)
    if line.get("error") or not body or body.get("error"):
        return vendor_json.failure(line.get("error") or body or line.get("status"))
    return vendor_json.reply(body)
