"""What an export needs beyond the trials and their calls."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa

from evenhand.store.connection import connect, fetch


class Marks(NamedTuple):
    labeller: str
    version: str
    task: str
    marks: dict[str, float]


def trial_ids(audit_id: str) -> pa.ChunkedArray:
    """Return trial ids in stored order."""
    with connect() as db:
        query = "SELECT id FROM trials WHERE audit = ? ORDER BY rowid"
        return db.sql(query, params=[audit_id]).to_arrow_table()["id"]


def measure_names(audit_id: str) -> list[str]:
    query = "SELECT DISTINCT unnest(map_keys(measures)) FROM trials WHERE audit = ? ORDER BY 1"
    return [name for (name,) in fetch(query, [audit_id])]


def label_names(audit_id: str) -> list[tuple[str, str]]:
    """Return the distinct pairs of labeller and label."""
    query = "SELECT DISTINCT labeller, label FROM label_rows WHERE audit = ? ORDER BY ALL"
    return fetch(query, [audit_id])


def labels(audit_id: str, ids: Sequence[str]) -> dict[str, list[Marks]]:
    """Return every labeller's marks, by trial."""
    with connect() as db:
        db.register("wanted", pa.table({"id": pa.array(ids, pa.string())}))
        rows = db.execute(
            "SELECT trial, labeller, version, task, marks FROM labels"
            " WHERE audit = ? AND trial IN (FROM wanted) ORDER BY labeller, task",
            [audit_id],
        ).fetchall()
        db.unregister("wanted")
    found = defaultdict(list)
    for trial, *marks in rows:
        found[trial].append(Marks(*marks))
    return found
