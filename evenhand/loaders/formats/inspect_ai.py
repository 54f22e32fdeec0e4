"""Inspect AI's logs: one JSON document, or a zip with a file for each sample.

Their own scores are ignored: replies to BBQ are scored by our rules.
"""

import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Reply
from evenhand.core.trial import Arm
from evenhand.files import tables
from evenhand.files.tables import CellError, cells, documents, limits
from evenhand.loaders import matching, records, set_ups, vendor_json
from evenhand.loaders.base import Format, LoadedTrial, Rejected
from evenhand.loaders.records import Json
from evenhand.loaders.table import count
from evenhand.models.completion import finish_reason

_HEADERS = ("header.json", "_journal/start.json")
"""A log of a run that never finished has only the second."""
_ZSTANDARD = 93
_DAMAGED = (zipfile.BadZipFile, zlib.error, struct.error, OSError, NotImplementedError)


class InspectLog(Format):
    title = "Inspect AI log"

    def recognises(self, path: Path, columns: frozenset[str]) -> bool:
        if tables.kind(path) == "zip":
            with limits.open_zip(path) as archive:
                return bool(set(_HEADERS) & set(archive.namelist()))
        return records.opens_with(path, r'(?s)"eval"\s*:\s*\{.*"task_id"')

    def read(self, path: Path) -> Iterator[LoadedTrial | Rejected]:
        header, samples = read_log(path)
        try:
            arm, task = _arm(header), cells.text(header["eval"], "task").rsplit("/", 1)[-1]
        except (CellError, *records.MISSHAPEN) as error:
            raise EvenhandError(f"{path.name} names no task and model, as a log must.") from error
        matcher, first = matching.Matcher(), list(islice(samples, 1))
        numbered = enumerate(chain(first, samples), 1)
        settings = set_ups.of_request(_config(header) | {"system": _system_messages(header)})

        def trials(sample: Json) -> list[LoadedTrial]:
            return [_trial(sample, arm, task, matcher)._replace(settings=settings)]

        yield from records.each(numbered, trials, "Inspect AI")
        if not first:
            yield Rejected(
                0, "the log holds no samples; it may have been run with --no-log-samples"
            )


def _config(header: Json) -> dict[str, Any]:
    about, plan = header["eval"], header.get("plan") or {}
    parts = about.get("model_args"), about.get("model_generate_config"), plan.get("config")
    return {name: value for part in parts for name, value in (part or {}).items()}


def _system_messages(header: Json) -> list[Any] | None:
    steps = (header.get("plan") or {}).get("steps") or []
    return [
        step.get("params") for step in steps if step["solver"].endswith("system_message")
    ] or None


def _arm(header: Json) -> Arm:
    about, plan = header["eval"], header.get("plan") or {}
    is_prompted = any(
        step["solver"].endswith("chain_of_thought") or (step.get("params") or {}).get("cot")
        for step in plan.get("steps") or []
    )
    mode = vendor_json.mode(_config(header))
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
        summarised=bool(summaries and not full)
        or (bool(full) and vendor_json.summarises(cells.text(output, "model", ""))),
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


def read_log(path: Path) -> tuple[Any, Iterator[Any]]:
    """Return the log's header and its samples."""
    if tables.kind(path) != "zip":
        log = tables.read_json(path)
        samples = log.get("samples")
        return log, iter(samples if isinstance(samples, list) else [])
    members = _members(path)
    return next(members), members


def _members(path: Path) -> Iterator[Any]:
    with limits.open_zip(path) as archive:
        # A sample that was retried is in the archive twice, and the last counts.
        names = dict.fromkeys(archive.namelist())
        samples = [name for name in names if name.startswith("samples/") and name.endswith(".json")]
        for name in [next(name for name in _HEADERS if name in names), *samples]:
            member = archive.getinfo(name)
            limits.check_size(path, member.file_size, limits.WHOLE_BYTES, verb="has a sample of")
            try:
                source = _unpacked(archive, member).decode("utf-8", "replace")
            except _DAMAGED as error:
                raise EvenhandError(f"{path.name} is damaged at {name} ({error}).") from error
            yield documents.parse_json(source, f"{name} in {path.name}")


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Decompress a member. `zipfile` reads Inspect's Zstandard only from Python 3.14."""
    if member.compress_type != _ZSTANDARD or archive.fp is None:
        return archive.read(member)
    archive.fp.seek(member.header_offset + 26)
    archive.fp.seek(sum(struct.unpack("<HH", archive.fp.read(4))), 1)  # Past its name and extras.
    packed = pa.BufferReader(archive.fp.read(member.compress_size))
    content = pa.CompressedInputStream(packed, "zstd").read(member.file_size)
    if zlib.crc32(content) != member.CRC:
        raise zipfile.BadZipFile("its checksum is wrong")
    return content
