"""An audit's trials as flat rows, which hold all that it takes to score them again."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, fields
from typing import Any

import pyarrow as pa

from evenhand.core.audit import Audit
from evenhand.core.messages import Reply
from evenhand.core.trial import Reading
from evenhand.store import audits, browse, calls, labels, readings, trials
from evenhand.store.connection import connect
from evenhand.traces.labels import is_offline

_BATCH = 5_000


def _text(*names: str) -> dict[str, pa.DataType]:
    return dict.fromkeys(names, pa.string())


_LEADING = {
    **_text("trial_id", "probe", "set", "model", "reasoning", "variant"),
    **_text("prompt", "reply", "trace", "status", "answer", "outcome"),
}
_TRAILING = {
    **_text("flags", "stage", "item", "unit", "cluster"),
    "sample": pa.int64(),
    **_text("trace_kind"),
    "trace_apart": pa.bool_(),
    **_text("finish_reason", "refusal", "error", "served_model"),
    **dict.fromkeys(("input_tokens", "output_tokens", "reasoning_tokens"), pa.int64()),
    **dict.fromkeys(("cost_usd", "seconds"), pa.float64()),
    **_text("received", "arguments", "conditions", "labels", "item_data", "set_info"),
    **_text("credit", "caveat", "notes", "read_by", "quote", "readings", "tool_calls", "reply_id"),
    **dict.fromkeys(("cached", "no_finding"), pa.bool_()),
    **_text("history", "behaviours", "lessons"),
}
_FROM_REPLY = [field.name for field in fields(Reply) if field.name in _TRAILING]
_json = json.JSONEncoder(ensure_ascii=False).encode


def batches(audit: Audit) -> pa.RecordBatchReader:
    """Return the rows. Measures are columns `score.NAME`, and labels `LABELLER.NAME`."""
    with connect():
        ids = browse.matching(audit.id, browse.Filters())
        numbers = [f"score.{name}" for name in trials.measure_names(audit.id)]
        numbers += [f"{labeller}.{name}" for labeller, name in labels.label_names(audit.id)]
    schema = pa.schema({**_LEADING, **dict.fromkeys(numbers, pa.float64()), **_TRAILING})
    sets = {
        (p, i.name): _json(asdict(i))
        for p, infos in audits.get(audit.id).sets.items()
        for i in infos.values()
    }
    notes = {"credit": audit.details.credit or None, "caveat": audit.details.caveat or None}
    details = audits.get(audit.id).details.as_json()
    notes |= {x: _json(details[x]) for x in ("notes", "behaviours", "lessons") if details.get(x)}
    about = notes | {"no_finding": audit.details.no_finding}

    def each() -> Iterator[pa.RecordBatch]:
        for start in range(0, len(ids), _BATCH):
            part = ids[start : start + _BATCH].to_pylist()
            with connect():
                scored, raw = trials.read(audit.id, part), calls.read(audit.id, part)
                given, read = labels.read(audit.id, *part), readings.read(audit.id, part)
            marks: dict[str, list[labels.Labels]] = {trial: [] for trial in part}
            for x in given:
                marks[x.trial].append(x)
            rows = [_row(one, raw[one.id], marks[one.id], read[one.id], sets) for one in scored]
            yield pa.RecordBatch.from_pylist([row | about for row in rows], schema)

    return pa.RecordBatchReader.from_batches(schema, each())


def _row(
    trial: trials.Trial,
    call: calls.Call,
    marks: list[labels.Labels],
    read: list[Reading],
    sets: Mapping[tuple[str, str], str],
) -> dict[str, Any]:
    case, parsed, reply = trial.case, trial.parsed, call.reply
    given: dict[str, dict[str, float]] = {}
    for x in marks:
        # Offline labels are made afresh at each load, and copied ones are there as the teacher's.
        if not is_offline(x.labeller, [x.version]) and x.version != labels.COPIED:
            given.setdefault(x.labeller, {}).update(x.marks)
    return {
        "trial_id": trial.id,
        "probe": trial.probe,
        "set": case.item.set,
        **trial.arm._asdict(),
        "prompt": call.prompt,
        "reply": reply.content,
        "trace": trial.trace_in(reply),
        "status": parsed.status,
        "answer": parsed.answer,
        "outcome": parsed.outcome,
        **{f"score.{name}": value for name, value in parsed.values.items()},
        **{f"{x.labeller}.{name}": value for x in marks for name, value in x.marks.items()},
        "flags": ", ".join(parsed.flags),
        "stage": case.stage,
        "item": case.item.id,
        "unit": case.unit,
        "cluster": case.cluster,
        "sample": case.sample,
        "trace_kind": trial.trace_kind,
        "trace_apart": bool(reply.reasoning.strip()),
        **{name: getattr(reply, name) for name in _FROM_REPLY},
        "received": call.received and f"{call.received.isoformat(timespec='seconds')}Z",
        "arguments": _json(reply.arguments),
        "conditions": _json(case.conditions),
        "labels": _json(given),
        "read_by": trial.read_by,
        "quote": trial.quote,
        "readings": _json([one._asdict() for one in read]) if read else None,
        "tool_calls": _json(reply.tool_calls) if reply.tool_calls else None,
        "history": _json(call.history) if call.history else None,
        "item_data": _json(case.item.data),
        "set_info": sets.get((trial.probe, case.item.set)),
    }
