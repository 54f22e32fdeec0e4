"""Labels on traces, side by side for every labeller."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import pyarrow as pa

from evenhand.core.behaviours import BEHAVIOURS, HUMAN
from evenhand.store import audits, batches
from evenhand.store.connection import connect, fetch, transaction

if TYPE_CHECKING:
    import pandas as pd

LOADED = "loaded"
"""The version of labels that came with a file."""


def task_for(label: str) -> str:
    """Return the task that holds a label. Only the six behaviours share one."""
    return "behaviours" if label in BEHAVIOURS else label


def by_task(marks: Mapping[str, float]) -> dict[str, dict[str, float]]:
    """Return one labeller's marks, split by the task that holds each."""
    found: dict[str, dict[str, float]] = {}
    for label, value in marks.items():
        found.setdefault(task_for(label), {})[label] = value
    return found


class Labels(NamedTuple):
    """What one labeller said of one trace. A label that is left out is unknown, not 0."""

    trial: str
    labeller: str
    version: str
    marks: Mapping[str, float]
    task: str = "behaviours"
    evidence: Mapping[str, Any] | None = None

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> Labels:
        trial, labeller, version, marks, task, evidence = row
        return cls(trial, labeller, version, marks, task, json.loads(evidence or "null"))


class Labeller(NamedTuple):
    traces: int
    versions: list[str]


_KEY = ("trial", "labeller", "task")
_SCHEMA = pa.schema(
    [*((name, pa.string()) for name in (*_KEY, "version", "evidence")), ("marks", batches.NUMBERS)]
)
_PAIRS = (
    "labels a JOIN labels b USING (audit, trial, task)"
    " WHERE audit = $1 AND a.labeller = $2 AND b.labeller = $3"
)


def write(audit_id: str, labels: Iterable[Labels], *, fresh: bool = False) -> None:
    """Store labels, replacing that labeller's earlier ones. `fresh` skips that check."""
    batch = batches.table(_SCHEMA, map(_row, labels))
    with transaction():
        batches.write("labels", audit_id, batch, replacing=() if fresh else _KEY)
        audits.labels_changed(audit_id)


def _row(labels: Labels) -> tuple[Any, ...]:
    evidence = json.dumps(labels.evidence) if labels.evidence else None
    return labels.trial, labels.labeller, labels.task, labels.version, evidence, labels.marks


def remove(audit_id: str, trial_id: str, labeller: str, task: str = "behaviours") -> None:
    with transaction() as db:
        db.execute(
            "DELETE FROM labels WHERE audit = ? AND trial = ? AND labeller = ? AND task = ?",
            [audit_id, trial_id, labeller, task],
        )
        audits.labels_changed(audit_id)


def remove_task(audit_id: str, task: str, *, keep_people: bool) -> None:
    """Delete every labeller's labels for one task."""
    with transaction() as db:
        db.execute(
            "DELETE FROM labels WHERE audit = ? AND task = ?"
            " AND NOT (? AND split_part(labeller, ':', 1) = ?)",
            [audit_id, task, keep_people, HUMAN],
        )
        audits.labels_changed(audit_id)


def labellers(audit_id: str, task: str = "behaviours") -> dict[str, Labeller]:
    """Return this audit's labellers, by name."""
    rows = fetch(
        "SELECT labeller, count(*), list(DISTINCT version ORDER BY version) FROM labels"
        " WHERE audit = ? AND task = ? GROUP BY labeller ORDER BY labeller",
        [audit_id, task],
    )
    return {name: Labeller(traces, versions) for name, traces, versions in rows}


def read(audit_id: str, *trial_ids: str) -> list[Labels]:
    """Return every labeller's labels for a few traces."""
    rows = fetch(
        "SELECT trial, labeller, version, marks, task, evidence FROM labels"
        " WHERE audit = ? AND list_contains(?::TEXT[], trial) ORDER BY labeller, task",
        [audit_id, list(trial_ids)],
    )
    return [Labels.from_row(row) for row in rows]


def frame(audit_id: str, labeller: str, task: str = "behaviours") -> pd.DataFrame:
    """Return `trial_id` and a column for each label or detector, NaN where it is missing."""
    names = list(BEHAVIOURS) if task == "behaviours" else [task]
    columns = ", ".join(f"marks[?] AS label_{place}" for place in range(len(names)))
    with connect() as db:
        table = db.sql(
            f"SELECT trial, {columns} FROM labels WHERE audit = ? AND labeller = ? AND task = ?",
            params=[*names, audit_id, labeller, task],
        ).to_arrow_table()
    return table.rename_columns(["trial_id", *names]).to_pandas()


def confusion(
    audit_id: str, a: str, b: str, names: Sequence[str], *, without: Sequence[str] = ()
) -> dict[str, tuple[int, int, int, int]]:
    """Count, by label, the traces marked by both, only `a`, only `b`, and neither."""
    cells = ", ".join(
        f"count(*) FILTER ((a.marks[${place}] > 0) = {in_a} AND (b.marks[${place}] > 0) = {in_b})"
        for place in range(5, 5 + len(names))
        for in_a in (True, False)
        for in_b in (True, False)
    )
    query = f"SELECT {cells} FROM {_PAIRS} AND NOT list_contains($4::TEXT[], trial)"
    (counts,) = fetch(query, [audit_id, a, b, list(without), *names])
    return {name: counts[4 * place : 4 * place + 4] for place, name in enumerate(names)}


def shared(audit_id: str, a: str, b: str, *, most: int, only_a: str | None = None) -> list[str]:
    """Return ids of trials that both labelled, or those where only `a` marked `only_a`."""
    rows = fetch(
        f"SELECT trial FROM {_PAIRS} AND task = $6"
        " AND ($4::TEXT IS NULL OR a.marks[$4] > b.marks[$4]) ORDER BY trial LIMIT $5",
        [audit_id, a, b, only_a, most, task_for(only_a) if only_a else "behaviours"],
    )
    return [trial_id for (trial_id,) in rows]


def unlabelled(audit_id: str, labeller: str, version: str) -> list[str]:
    """Return ids of trials with a trace that this version of a labeller has not labelled."""
    rows = fetch(
        "SELECT id FROM trials WHERE audit = $1 AND trace_chars > 0 AND id NOT IN"
        " (SELECT trial FROM labels WHERE audit = $1 AND labeller = $2 AND version = $3)"
        " ORDER BY rowid",
        [audit_id, labeller, version],
    )
    return [trial_id for (trial_id,) in rows]
