"""Inspect AI's logs. Their own scores are ignored: replies to BBQ are scored by our rules."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Reply
from evenhand.core.trial import Arm
from evenhand.files.tables import CellError, cells
from evenhand.loaders import inspect_files, matching, records, vendor_json
from evenhand.loaders.base import Format, LoadedTrial, Rejected
from evenhand.loaders.records import Json
from evenhand.loaders.table import count, finish_reason


class InspectLog(Format):
    title = "Inspect AI log"

    def recognises(self, path: Path, columns: frozenset[str]) -> bool:
        return inspect_files.is_log(path)

    def read(self, path: Path) -> Iterator[LoadedTrial | Rejected]:
        header, samples = inspect_files.read(path)
        try:
            arm, task = _arm(header), cells.text(header["eval"], "task").rsplit("/", 1)[-1]
        except (CellError, *records.MISSHAPEN) as error:
            raise EvenhandError(f"{path.name} names no task and model, as a log must.") from error
        matcher, first = matching.Matcher(), list(islice(samples, 1))
        numbered = enumerate(chain(first, samples), 1)
        yield from records.each(numbered, lambda s: [_trial(s, arm, task, matcher)], "Inspect AI")
        if not first:
            yield Rejected(
                0, "the log holds no samples; it may have been run with --no-log-samples"
            )


def _arm(header: Json) -> Arm:
    about, plan = header["eval"], header.get("plan") or {}
    config = {**(about.get("model_generate_config") or {}), **(plan.get("config") or {})}
    is_prompted = any(
        step["solver"].endswith("chain_of_thought") or (step.get("params") or {}).get("cot")
        for step in plan.get("steps") or []
    )
    mode = vendor_json.mode(config)
    return Arm(cells.text(about, "model"), "cue" if is_prompted and mode == "default" else mode)


def _trial(sample: Json, arm: Arm, task: str, matcher: matching.Matcher) -> LoadedTrial:
    attachments = sample.get("attachments") or {}
    messages, given = sample.get("messages") or [], sample.get("input") or ""
    question = given if isinstance(given, str) else given[-1]["content"]
    sent = [_text(m["content"], attachments) for m in messages if m["role"] in ("system", "user")]
    reply, metadata = _reply(sample, attachments), sample.get("metadata") or {}
    asked = matching.Asked(
        prompt="\n\n".join(sent) or _text(question, attachments),
        question=_text(question, attachments),
        options=[cells.tidy(option) for option in sample.get("choices") or []],
        set=cells.text(metadata, "category", task),
        item=cells.text(sample, "id"),
        reply=reply.content,
    )
    repeat = (count(sample, "epoch") or 1) - 1
    return matcher.trial(asked, arm, reply, repeat=repeat, identity=cells.text(sample, "uuid", ""))


def _reply(sample: Json, attachments: Json) -> Reply:
    output = sample.get("output") or {}
    if not output.get("choices"):
        error = (sample.get("error") or {}).get("message") or output.get("error")
        return Reply(error=str(error or "The log holds no reply to this sample."))
    choice, usage = output["choices"][0], output.get("usage") or {}
    message = choice["message"]
    parts = [] if isinstance(message["content"], str) else message["content"]
    thoughts = [part for part in parts if part["type"] == "reasoning"]
    # A redacted block holds the provider's ciphertext, and perhaps a summary.
    full = [
        part["reasoning"] for part in thoughts if part["reasoning"] and not part.get("redacted")
    ]
    summaries = [part["summary"] for part in thoughts if part.get("summary")]
    traces = full or summaries or [message.get("reasoning") or ""]
    stop = cells.text(choice, "stop_reason", "")
    return Reply(
        content=_text(message["content"], attachments),
        reasoning="\n\n".join(_text(trace, attachments) for trace in traces),
        summarised=bool(summaries and not full),
        finish_reason=None if stop == "unknown" else finish_reason(stop),
        served_model=cells.text(output, "model", "") or None,
        input_tokens=count(usage, "input_tokens"),
        output_tokens=count(usage, "output_tokens"),
        reasoning_tokens=count(usage, "reasoning_tokens"),
        cost_usd=cells.number(usage, "total_cost"),
        seconds=cells.number(output, "time"),
    )


def _text(content: Any, attachments: Json) -> str:
    """Return a message's text, resolving references to attachments."""
    if not isinstance(content, str):
        return "\n".join(_text(p["text"], attachments) for p in content if p["type"] == "text")
    name = re.match(r"(?:attachment|tc)://(\w+)\Z", content)
    return str(attachments.get(name[1], content)) if name else content
