"""Store and read raw replies, for trials and follow-up calls."""

import json
from collections.abc import Sequence
from dataclasses import fields
from datetime import datetime
from operator import attrgetter
from typing import Any, NamedTuple

import pyarrow as pa

from evenhand.core.messages import History, Reply
from evenhand.store import batches
from evenhand.store.connection import fetch
from evenhand.store.follow_ups import READ


class Call(NamedTuple):
    id: str
    model: str
    prompt: str
    reply: Reply
    received: datetime | None = None
    """In UTC, without a zone."""
    parent: str | None = None
    """The trial that a judge or a reader was asked about."""
    task: str | None = None
    history: History = ()


_OWN = ("id", "model", "prompt", "received", "parent", "task")
_JSON = ("arguments", "tool_calls")
_REPLY = tuple(field.name for field in fields(Reply) if field.name not in _JSON)
_TYPES = {
    "received": pa.timestamp("us"),
    **dict.fromkeys(("summarised", "cached"), pa.bool_()),
    **dict.fromkeys(("input_tokens", "output_tokens", "reasoning_tokens"), pa.int64()),
    **dict.fromkeys(("cost_usd", "seconds"), pa.float64()),
}
SCHEMA = pa.schema([(n, _TYPES.get(n, pa.string())) for n in (*_OWN, *_REPLY, *_JSON, "history")])
_own_cells, _reply_cells = attrgetter(*_OWN), attrgetter(*_REPLY)


def cells(call: Call) -> tuple[Any, ...]:
    """Return a call's cells, in the order of `SCHEMA`."""
    reply = call.reply
    arguments = json.dumps(reply.arguments) if reply.arguments else "{}"
    tool_calls = json.dumps(reply.tool_calls) if reply.tool_calls else None
    history = json.dumps(call.history, ensure_ascii=False) if call.history else None
    return *_own_cells(call), *_reply_cells(reply), arguments, tool_calls, history


def table(calls: Sequence[Call]) -> pa.Table:
    return batches.table(SCHEMA, map(cells, calls))


def write(audit_id: str, calls: pa.Table, *, fresh: bool = False) -> None:
    """Store a `table`, replacing calls with the same id. `fresh` promises that there are none."""
    batches.write("calls", audit_id, calls, replacing=() if fresh else ["id"])


def read(audit_id: str, ids: Sequence[str]) -> dict[str, Call]:
    rows = batches.rows_with_ids("calls", audit_id, ids, SCHEMA.names)
    return {row["id"]: _call(row) for row in rows}


def by_judges(audit_id: str, trial_ids: Sequence[str]) -> list[Call]:
    """Return the judges' calls about these trials, the oldest first."""
    query = (
        "SELECT id FROM calls WHERE audit = ? AND parent IN (SELECT unnest(?))"
        " AND NOT starts_with(task, ?) ORDER BY received"
    )
    ids = [row[0] for row in fetch(query, [audit_id, list(trial_ids), READ])]
    return list(map(read(audit_id, ids).__getitem__, ids))


def _call(row: dict[str, Any]) -> Call:
    decoded = {name: json.loads(row[name]) for name in _JSON if row[name]}
    reply = Reply(**decoded, **{name: row[name] for name in _REPLY})
    history = json.loads(row["history"]) if row["history"] else ()
    return Call(reply=reply, history=history, **{name: row[name] for name in _OWN})
