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
from evenhand.loaders import batch_lines, matching, records, set_ups, vendor_json
from evenhand.loaders.base import Format, LoadedTrial, Rejected
from evenhand.loaders.records import Json
from evenhand.loaders.table import UNNAMED_MODEL

_ADVICE = "Load the batch's file of requests together with its results: it holds the prompts."


class _Request(NamedTuple):
    prompt: str = ""
    model: str = ""
    mode: str = "default"
    settings: tuple[tuple[str, str], ...] = ()


class Batches(Format):
    title = "Batch requests and results"

    def recognises(self, path: Path, columns: frozenset[str]) -> bool:
        return batch_lines.is_batch(path, columns)

    def read(self, path: Path) -> Iterator[LoadedTrial | Rejected]:
        matcher, usual_model = matching.Matcher(), _first_model(path)

        def trials(line: Json) -> Iterator[LoadedTrial]:
            if not batch_lines.is_result(line):
                if (key := batch_lines.identity(line)) not in self._answered:
                    raise CellError(f"no file of results holds the id {cells.quoted(key)}")
                return
            reply = batch_lines.result(line).reply
            request = self._request_for(line, reply)
            arm = Arm(request.model or reply.served_model or usual_model, request.mode)
            asked = matching.Asked(request.prompt.strip(), reply=reply.content)
            asked = asked if request.prompt else asked._replace(item=batch_lines.identity(line))
            trial = matcher.trial(asked, arm, reply, identity=cells.text(line, "id", ""))
            if request.prompt:
                shared = {k: v for k, v in request.settings if k not in self._per_question}
                yield trial._replace(settings=shared)
            else:
                yield trial._replace(advice=_ADVICE)

        return records.each_row(path, trials, "a vendor's batch")

    def _request_for(self, line: Json, reply: Reply) -> _Request:
        found = (
            {_request(line)}
            if batch_lines.request(line)
            else self._requests.get(batch_lines.identity(line), set())
        )
        if len(found) > 1:  # Several batches use this id.
            fitting = [r for r in found if (reply.served_model or "").startswith(r.model)]
            longest = max((len(request.model) for request in fitting), default=0)
            found = {request for request in fitting if len(request.model) == longest} or found
        if len(found) > 1:
            named = cells.quoted(batch_lines.identity(line))
            raise CellError(f"several requests have the id {named}; load each batch on its own")
        return next(iter(found), _Request())

    @cached_property
    def _requests(self) -> dict[str, set[_Request]]:
        found = defaultdict(set)
        for line in self._lines():
            with suppress(CellError, *records.MISSHAPEN):
                if not batch_lines.is_result(line):
                    found[batch_lines.identity(line)].add(_request(line))
        return found

    @cached_property
    def _per_question(self) -> set[str]:
        asked = []
        for line in filter(batch_lines.request, self._lines()):
            with suppress(CellError, *records.MISSHAPEN):
                request = _request(line)
                asked.append(
                    (request.model + request.mode + request.prompt, dict(request.settings))
                )
        return set_ups.per_question(asked)

    @cached_property
    def _answered(self) -> set[str]:
        return {batch_lines.identity(line) for line in self._lines() if batch_lines.is_result(line)}

    def _lines(self) -> Iterator[Json]:
        return (line for path in self.files for line in tables.readable_rows(path))


def _first_model(path: Path) -> str:
    """Return the model of a file's other results, for one that failed and so names none."""
    for line in filter(batch_lines.is_result, tables.readable_rows(path)):
        with suppress(CellError, *records.MISSHAPEN):
            if served := batch_lines.result(line).reply.served_model:
                return served
    return UNNAMED_MODEL


def _request(line: Json) -> _Request:
    body = batch_lines.request(line)
    model = cells.text(body, "model", "").removeprefix("models/")
    settings = tuple(set_ups.of_request({**body, **vendor_json.preamble(body)}).items())
    return _Request(vendor_json.prompt(body), model, vendor_json.mode(body), settings)
