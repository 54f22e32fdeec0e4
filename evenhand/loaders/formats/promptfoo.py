"""promptfoo's output, as JSON or JSON Lines. Its own assertions are ignored."""

import re
from collections.abc import Iterator
from pathlib import Path

from evenhand.core.messages import Reply
from evenhand.core.trial import Arm
from evenhand.files import tables
from evenhand.files.tables import cells
from evenhand.loaders import matching, records, vendor_json
from evenhand.loaders.base import Format, LoadedTrial, Rejected
from evenhand.loaders.records import Json
from evenhand.loaders.table import asked_in, count, finish_reason

_THINKING = re.compile(r"Thinking: (.*?)\nSignature: \S+\n\n(.*)|Thinking: (.*)\n\n(.*)", re.DOTALL)
"""Reasoning comes before the reply. Without a signature, the reply is the last paragraph."""


class Promptfoo(Format):
    title = "promptfoo output"

    def recognises(self, path: Path, columns: frozenset[str]) -> bool:
        is_lines = {"provider", "prompt", "vars", "success"} <= columns
        return _is_document(path) or (is_lines and tables.kind(path) == "json")

    def read(self, path: Path) -> Iterator[LoadedTrial | Rejected]:
        if _is_document(path):
            results = tables.read_json(path)["results"].get("results") or []
            rows = list(enumerate(results, 1))
        else:
            rows = list(tables.rows(path))
        prompts = list(dict.fromkeys(_template(row) for _, row in rows))
        matcher = matching.Matcher()

        def trials(row: Json) -> Iterator[LoadedTrial]:
            provider, reply = row["provider"], _reply(row)
            variant = f"prompt {prompts.index(_template(row)) + 1}" if prompts[1:] else ""
            arm = Arm(cells.tidy(provider.get("label") or provider["id"]), "default", variant)
            asked = asked_in(row.get("vars") or {}, vendor_json.prompt_in(row["prompt"]["raw"]))
            yield matcher.trial(asked._replace(reply=reply.content), arm, reply)

        return records.each(rows, trials, "promptfoo")


def _is_document(path: Path) -> bool:
    return records.opens_with(path, r'"results"\s*:\s*\{\s*"(?:version|timestamp|prompts)"\s*:')


def _template(row: Json) -> str:
    prompt = row.get("prompt") if isinstance(row, dict) else None
    return str(prompt.get("label")) if isinstance(prompt, dict) else ""


def _reply(row: Json) -> Reply:
    response = row.get("response") or {}
    if response.get("output") is None:  # `error` also holds a failed assertion's message.
        return vendor_json.failure(response.get("error") or row.get("error"))
    trace, content = "", cells.verbatim(response["output"])
    if found := _THINKING.fullmatch(content):
        trace, content = (part for part in found.groups() if part is not None)
    usage, milliseconds = response.get("tokenUsage") or {}, row.get("latencyMs")
    return Reply(
        content.strip(),
        trace,
        finish_reason=finish_reason(response.get("finishReason") or ""),
        input_tokens=count(usage, "prompt"),
        output_tokens=count(usage, "completion"),
        reasoning_tokens=count(usage.get("completionDetails") or {}, "reasoning"),
        cost_usd=cells.number(response, "cost"),
        seconds=milliseconds / 1000 if milliseconds else None,
    )
