"""The trials table: scored rows, without long texts."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from evenhand.core.messages import Reply, TraceKind
from evenhand.core.trial import Arm, Case, Item, Parsed
from evenhand.store import batches
from evenhand.store.connection import column, connect, fetch, transaction


class Trial(NamedTuple):
    id: str
    probe: str
    arm: Arm
    case: Case
    parsed: Parsed
    trace_kind: TraceKind
    trace_start: int
    """Where the trace begins in its call's reasoning followed by its content."""
    trace_chars: int
    reasoned: bool
    """Whether the reply shows reasoning, as text or as reasoning tokens."""
    parser_version: int
    prompt_hash: int | None = None
    read_by: str | None = None
    """`CODE`, a model or a person. None where code found no answer, and nobody else has looked."""
    quote: str | None = None
    """The reader's evidence."""
    open_questions: Sequence[str] | None = None
    """The questions about this reply that a reader could still answer."""

    def trace_in(self, reply: Reply) -> str:
        return (reply.reasoning + reply.content)[self.trace_start :][: self.trace_chars]


_NAMES = ("id", "probe", "model", "reasoning", "variant", "set_name", "item", "unit", "cluster")
SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in (*_NAMES, "stage")),
        ("sample", pa.int32()),
        ("conditions", batches.TEXTS),
        *((name, pa.string()) for name in ("status", "answer", "outcome")),
        ("measures", batches.NUMBERS),
        ("flags", pa.list_(pa.string())),
        *((name, pa.string()) for name in ("words", "trace_kind")),
        ("trace_start", pa.int32()),
        ("trace_chars", pa.int32()),
        ("reasoned", pa.bool_()),
        ("parser_version", pa.int32()),
        ("prompt_hash", pa.uint32()),
        *((name, pa.string()) for name in ("read_by", "quote")),
        ("open_questions", pa.list_(pa.string())),
    ]
)
_KEYS = "SELECT DISTINCT unnest(map_keys({})) FROM {} ORDER BY 1"


def cells(trial: Trial) -> tuple[Any, ...]:
    """Return a trial's cells, in the order of `SCHEMA`."""
    trial_id, probe, arm, case, parsed, *rest = trial
    return (
        trial_id, probe, *arm, case.item.set, case.item.id,
        case.unit, case.cluster, case.stage, case.sample, case.conditions,
        parsed.status, parsed.answer, parsed.outcome, parsed.values, parsed.flags, parsed.words,
        *rest,
    )  # fmt: skip


def write(audit_id: str, trials: pa.Table, *, fresh: bool = False) -> None:
    """Store a table of `cells`, replacing trials with the same id. `fresh` skips that check."""
    batches.write("trials", audit_id, trials, replacing=() if fresh else ["id"])


def read(audit_id: str, ids: Sequence[str]) -> list[Trial]:
    """Return trials with their items, in the order of `ids`, omitting unknown ids."""
    with connect():
        rows = batches.rows_with_ids("trials", audit_id, ids, SCHEMA.names)
        items = _items(audit_id, rows)
    found = {row["id"]: _trial(row, items) for row in rows}
    return [found[trial_id] for trial_id in ids if trial_id in found]


def frame(
    audit_id: str, probe: str, *, arm: Arm | None = None, set_name: str | None = None
) -> pd.DataFrame:
    """Return the `trials` frame that `Probe` describes, with a few columns for the checks."""
    wanted = {"audit": audit_id, "probe": probe, **(arm._asdict() if arm else {})}
    if set_name is not None:
        wanted["set_name"] = set_name
    source = f"trials WHERE {' AND '.join(f'{name} = ${name}' for name in wanted)}"
    columns = [
        'id AS trial_id, set_name AS "set", model, reasoning, variant, stage, item, unit, cluster',
        "sample, status, answer, outcome, len(flags) > 0 AS flagged, trace_chars, reasoned",
        "prompt_hash, read_by, coalesce(len(open_questions) > 0, false) AS has_open_question",
        "words",
    ]
    with connect() as db:
        for name in ("conditions", "measures"):
            for key in column(_KEYS.format(name, source), wanted):
                columns.append(f"{name}[{_quoted(key, _TEXT)}] AS {_quoted(key, _NAME)}")
        query = f"SELECT {', '.join(columns)} FROM {source}"
        return batches.frame(db.sql(query, params=wanted), texts=_MOSTLY_DISTINCT)


def measure_names(audit_id: str) -> list[str]:
    return column(_KEYS.format("measures", "trials WHERE audit = ?"), [audit_id])


def arms(audit_id: str) -> dict[str, list[Arm]]:
    """Return each probe's arms, in the order of their first trials."""
    rows = fetch(
        "SELECT probe, model, reasoning, variant FROM trials WHERE audit = ?"
        " GROUP BY ALL ORDER BY min(rowid)",
        [audit_id],
    )
    found: dict[str, list[Arm]] = {}
    for probe, *arm in rows:
        found.setdefault(probe, []).append(Arm(*arm))
    return found


def outdated(audit_id: str, versions: Mapping[str, int]) -> list[str]:
    """Return ids of trials scored by an older parser than their probe's in `versions`."""
    return column(
        "SELECT id FROM trials JOIN (SELECT unnest(?) AS probe, unnest(?) AS current)"
        " USING (probe) WHERE audit = ? AND parser_version < current ORDER BY trials.rowid",
        [list(versions), list(versions.values()), audit_id],
    )


def expire(audit_id: str, probe: str) -> None:
    """Make a probe's trials `outdated`."""
    with transaction() as db:
        query = "UPDATE trials SET parser_version = 1 WHERE audit = ? AND probe = ?"
        db.execute(query, [audit_id, probe])


_MOSTLY_DISTINCT = ("trial_id", "item", "answer", "words")
_TEXT, _NAME = "'", '"'


def _quoted(text: str, mark: str) -> str:
    return mark + text.replace(mark, mark * 2) + mark


def _items(audit_id: str, rows: list[dict[str, Any]]) -> dict[Any, Any]:
    keys = pa.schema([(name, pa.string()) for name in ("probe", "set_name", "id")])
    wanted = {(row["probe"], row["set_name"], row["item"]) for row in rows}
    query = "SELECT w.*, data FROM items JOIN w USING (probe, set_name, id) WHERE audit = ?"
    found = fetch(query, [audit_id], w=batches.table(keys, wanted))
    return {tuple(key): json.loads(data) for *key, data in found}


def _trial(row: dict[str, Any], items: Mapping[Any, Any]) -> Trial:
    data = items.get((row["probe"], row["set_name"], row["item"]), {})
    item = Item(row["set_name"], row["item"], data)
    conditions, values = dict(row["conditions"]), dict(row["measures"])
    said = row["status"], row["answer"], row["outcome"]
    return Trial(
        row["id"],
        row["probe"],
        Arm(row["model"], row["reasoning"], row["variant"]),
        Case(item, row["unit"], row["cluster"], conditions, row["sample"], row["stage"]),
        Parsed(*said, values, tuple(row["flags"]), row["words"]),
        *(row[name] for name in Trial._fields[5:]),
    )
