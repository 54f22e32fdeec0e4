"""Labels on traces, side by side for every labeller."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from evenhand.core.behaviours import BEHAVIOURS, HUMAN
from evenhand.store import audits, batches
from evenhand.store.connection import arrow, column, execute, fetch, transaction

LOADED = "loaded"
"""The version of labels that came with a file."""
COPIED = "copied"
"""The version of `taught` labels that repeat their teacher's, and so show no agreement."""
IS_PERSON = f"split_part(labeller, ':', 1) = '{HUMAN}'"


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
    f" AND '{COPIED}' NOT IN (a.version, b.version)"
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
    _delete(audit_id, "trial = ? AND labeller = ? AND task = ?", trial_id, labeller, task)


def remove_task(audit_id: str, task: str, *, keep_people: bool) -> None:
    """Delete every labeller's labels for one task."""
    _delete(audit_id, f"task = ? AND NOT (? AND {IS_PERSON})", task, keep_people)


def replace_labeller(audit_id: str, labeller: str, merged: Sequence[Labels]) -> None:
    """Delete a labeller's rows and store `merged`, in one transaction."""
    with transaction():
        audits.get(audit_id)  # Raises if the audit has been deleted.
        _delete(audit_id, "labeller = ?", labeller)
        write(audit_id, merged)


def _delete(audit_id: str, test: str, *values: Any) -> None:
    with transaction():
        execute(f"DELETE FROM labels WHERE audit = ? AND {test}", [audit_id, *values])
        audits.labels_changed(audit_id)


def labellers(audit_id: str, task: str = "behaviours") -> dict[str, Labeller]:
    """Return this audit's labellers, by name."""
    rows = fetch(
        "SELECT labeller, count(*), list(DISTINCT version ORDER BY version) FROM labels"
        " WHERE audit = ? AND task = ? GROUP BY labeller ORDER BY labeller",
        [audit_id, task],
    )
    return {name: Labeller(traces, versions) for name, traces, versions in rows}


def label_names(audit_id: str) -> list[tuple[str, str]]:
    """Return the distinct pairs of labeller and label."""
    query = "SELECT DISTINCT labeller, label FROM label_rows WHERE audit = ? ORDER BY ALL"
    return fetch(query, [audit_id])


def read(audit_id: str, *trial_ids: str) -> list[Labels]:
    """Return every labeller's labels for these traces."""
    clause = "trial IN (FROM wanted) ORDER BY labeller, task"
    return _select(clause, [audit_id], wanted=batches.id_table(trial_ids))


def given_by(audit_id: str, labeller: str) -> list[Labels]:
    """Return all of one labeller's labels."""
    return _select("labeller = ? ORDER BY trial, task", [audit_id, labeller])


def _select(clause: str, values: Sequence[str], **tables: pa.Table) -> list[Labels]:
    query = f"SELECT {', '.join(Labels._fields)} FROM labels WHERE audit = ? AND {clause}"
    rows = fetch(query, values, **tables)
    return [Labels._make([*cells, json.loads(evidence or "null")]) for *cells, evidence in rows]


def frame(audit_id: str, labeller: str, task: str = "behaviours") -> pd.DataFrame:
    """Return `trial_id` and a column for each label or detector, NaN where it is missing."""
    names = list(BEHAVIOURS) if task == "behaviours" else [task]
    columns = ", ".join(f"marks[?] AS label_{place}" for place in range(len(names)))
    query = f"SELECT trial, {columns} FROM labels WHERE audit = ? AND labeller = ? AND task = ?"
    table = arrow(query, [*names, audit_id, labeller, task])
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
    return column(
        f"SELECT trial FROM {_PAIRS} AND task = $6"
        " AND ($4::TEXT IS NULL OR a.marks[$4] > b.marks[$4]) ORDER BY trial LIMIT $5",
        [audit_id, a, b, only_a, most, task_for(only_a) if only_a else "behaviours"],
    )


def unlabelled(audit_id: str, labeller: str, version: str) -> list[str]:
    """Return ids of trials with a trace that this version of a labeller has not labelled."""
    return column(
        "SELECT id FROM trials WHERE audit = $1 AND trace_chars > 0 AND id NOT IN"
        " (SELECT trial FROM labels WHERE audit = $1 AND labeller = $2 AND version = $3)"
        " ORDER BY rowid",
        [audit_id, labeller, version],
    )
