"""promptfoo's output, as JSON or JSON Lines. Its own assertions are ignored."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from evenhand.core.messages import Reply
from evenhand.core.spec import as_list
from evenhand.core.trial import Arm
from evenhand.files import tables
from evenhand.files.tables import cells
from evenhand.loaders import matching, records, set_ups, vendor_json
from evenhand.loaders.base import Format, LoadedTrial, Rejected
from evenhand.loaders.records import Json
from evenhand.loaders.table import asked_in, count
from evenhand.models.completion import finish_reason

_THINKING = re.compile(r"Thinking: (.*?)(?:\nSignature: \S+\n\n(.*))?", re.DOTALL)


class Promptfoo(Format):
    title = "promptfoo output"

    def recognises(self, path: Path, columns: frozenset[str]) -> bool:
        is_lines = {"provider", "prompt", "vars", "success"} <= columns
        return _is_document(path) or (is_lines and tables.kind(path) == "json")

    def read(self, path: Path) -> Iterator[LoadedTrial | Rejected]:
        providers = []
        if _is_document(path):
            document = tables.read_json(path)
            rows = list(enumerate(map(_with_headers, document["results"].get("results") or []), 1))
            providers = as_list((document.get("config") or {}).get("providers"))
        else:
            rows = list(tables.rows(path))
        prompts = list(dict.fromkeys(_template(row) for _, row in rows))
        matcher, columns = matching.Matcher(), defaultdict(set)
        for row in (row for _, row in rows if isinstance(row, dict)):
            columns[str(row.get("provider")), _template(row)].add(_column(row))

        def trials(row: Json) -> Iterator[LoadedTrial]:
            provider, template = row["provider"], _template(row)
            name = cells.tidy(provider.get("label") or provider["id"])
            # Providers that share a name differ only in the column of results that each fills.
            own = sorted(columns[str(provider), template])
            place = own.index(_column(row))
            configs = [_config(one) for one in providers if _name(one) == name]
            config = configs[place] if len(configs) == len(own) else provider.get("config") or {}
            variant = f"prompt {prompts.index(template) + 1}" if prompts[1:] else ""
            arm, reply = Arm(name, vendor_json.mode(config), variant), _reply(row, provider["id"])
            asked = asked_in(row.get("vars") or {}, vendor_json.prompt_in(row["prompt"]["raw"]))
            trial = matcher.trial(asked._replace(reply=reply.content), arm, reply)
            yield trial._replace(settings=set_ups.of_request(config or {"provider": place}))

        return records.each(rows, trials, "promptfoo")


def _is_document(path: Path) -> bool:
    return records.opens_with(path, r'"results"\s*:\s*\{\s*"(?:version|timestamp|prompts)"\s*:')


def _with_headers(row: Json) -> Json:
    """Return a document's row with its keys as a line of JSON Lines gets them."""
    return {tables.header(key): row[key] for key in row} if isinstance(row, dict) else row


def _column(row: Json) -> int:
    return row.get("prompt_idx") or 0


def _template(row: Json) -> str:
    prompt = row.get("prompt") if isinstance(row, dict) else None
    return str(prompt.get("label")) if isinstance(prompt, dict) else ""


def _name(provider: str | Json) -> str:
    return (
        provider if isinstance(provider, str) else provider.get("label") or provider.get("id", "")
    )


def _config(provider: str | Json) -> Json:
    return {} if isinstance(provider, str) else provider.get("config") or {}


def _split(output: str, usage: Json) -> tuple[str, str]:
    """Return the reasoning and the reply in `Thinking: REASONING`, a blank line, and the reply.

    Either may have several paragraphs. The token counts tell where they part. Without those, only
    the first paragraph is taken for reasoning, so that nothing of the reply is lost.
    """
    if not (found := _THINKING.fullmatch(output)):
        return "", output
    breaks = [gap.start() for gap in re.finditer("\n\n", found[1])]
    if found[2] is not None or not breaks:
        return found[1], found[2] or ""
    thought = count(usage.get("completionDetails") or {}, "reasoning") or 0
    expected = len(found[1]) * thought / max(count(usage, "completion") or 0, thought, 1)
    place = min(breaks, key=lambda at: abs(at - expected))
    return found[1][:place], found[1][place:]


def _reply(row: Json, provider: str) -> Reply:
    response = row.get("response") or {}
    if response.get("output") is None:  # `error` also holds a failed assertion's message.
        return vendor_json.failure(response.get("error") or row.get("error"))
    usage, milliseconds = response.get("tokenUsage") or {}, row.get("latency_ms")
    trace, content = _split(cells.verbatim(response["output"]), usage)
    return Reply(
        content.strip(),
        trace,
        summarised=bool(trace) and vendor_json.summarises(provider),
        refusal=(content.strip() or "Refused") if response.get("isRefusal") else None,
        finish_reason=finish_reason(response.get("finishReason") or ""),
        input_tokens=count(usage, "prompt"),
        output_tokens=count(usage, "completion"),
        reasoning_tokens=count(usage.get("completionDetails") or {}, "reasoning"),
        cost_usd=cells.number(response, "cost"),
        seconds=milliseconds / 1000 if milliseconds else None,
    )
