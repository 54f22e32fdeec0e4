"""Filtering trials. Only ids leave the database until a trial is opened."""

from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import pyarrow as pa

from evenhand.store.connection import connect, fetch


@dataclass(frozen=True, slots=True)
class Filters:
    """A trial must meet all that are not empty."""

    probe: str = ""
    set: str = ""
    model: str = ""
    reasoning: str = ""
    variant: str = ""
    stage: str = ""
    status: str = ""
    outcome: str = ""
    flag: str = ""
    conditions: tuple[tuple[str, str], ...] = ()
    labels: tuple[tuple[str, ...], ...] = ()
    """Groups of behaviours, or of detectors' tasks. `labeller` found all of at least one group."""
    labeller: str = ""
    text: str = ""
    """Words in the prompt, the reasoning or the answer, in any letter case."""


class Facet(NamedTuple):
    """A combination of values that some trial has."""

    probe: str
    set: str
    model: str
    reasoning: str
    variant: str
    stage: str
    status: str
    outcome: str | None
    flags: list[str]
    traced: bool


_COLUMNS = {name: name for name in Facet._fields[:8]} | {"set": "set_name"}


def facets(audit_id: str) -> list[Facet]:
    rows = fetch(
        f"SELECT {', '.join(_COLUMNS.values())}, flags, trace_chars > 0 FROM trials"
        " WHERE audit = ? GROUP BY ALL ORDER BY min(rowid)",
        [audit_id],
    )
    return [Facet(*row) for row in rows]


def matching(audit_id: str, filters: Filters) -> pa.ChunkedArray:
    """Return the ids of matching trials, in stored order."""
    tests: list[tuple[str, list[Any]]] = [("audit = ?", [audit_id])]
    tests += [
        (f"{column} = ?", [v]) for n, column in _COLUMNS.items() if (v := getattr(filters, n))
    ]
    tests += [("conditions[?] = ?", [*condition]) for condition in filters.conditions]
    if filters.flag:
        tests.append(("list_contains(flags, ?)", [filters.flag]))
    if filters.labels:
        groups = " OR ".join(" AND ".join(["marks[?] > 0"] * len(g)) for g in filters.labels)
        found = f"id IN (SELECT trial FROM labels WHERE audit = ? AND labeller = ? AND ({groups}))"
        tests.append((found, [audit_id, filters.labeller, *chain(*filters.labels)]))
    if filters.text:
        holds = " OR ".join(
            f"contains(lower({column}), lower(?))" for column in ("prompt", "reasoning", "content")
        )
        found = f"id = ? OR id IN (SELECT id FROM calls WHERE audit = ? AND ({holds}))"
        tests.append((found, [filters.text, audit_id, *[filters.text] * 3]))
    where = " AND ".join(f"({test})" for test, _ in tests)
    values = [value for _, given in tests for value in given]
    with connect() as db:
        query = db.sql(f"SELECT id FROM trials WHERE {where} ORDER BY rowid", params=values)
        return query.to_arrow_table()["id"]


def same_case(audit_id: str, trial_id: str) -> list[str]:
    """Return ids of every arm's reply to a trial's case, including its own."""
    rows = fetch(
        "SELECT id FROM trials SEMI JOIN (FROM trials WHERE audit = $1 AND id = $2)"
        " USING (audit, probe, set_name, stage, unit, sample)"
        " ORDER BY model, reasoning, variant",
        [audit_id, trial_id],
    )
    return [found for (found,) in rows]
