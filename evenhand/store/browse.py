"""Filtering trials. Only ids leave the database until a trial is opened."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pyarrow as pa

from evenhand.core.trial import Arm
from evenhand.store import batches, labels
from evenhand.store.connection import arrow, fetch, sql

NOT = "-"
"""Before an outcome or a label, it selects the answered or labelled trials without it."""

Sources = tuple[tuple[str, str], ...]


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
    scenario: str = ""
    """A case's cluster."""
    conditions: tuple[tuple[str, str], ...] = ()
    labels: tuple[tuple[str, ...], ...] = ()
    """Groups of behaviours, or of detectors' tasks. `labeller` found all of at least one group."""
    labeller: str = ""
    sources: Sources = ()
    """Labels that come from someone other than `labeller`, each with its labeller."""
    text: str = ""
    """Words in the prompt, the reasoning or the answer, in any letter case."""
    traced: bool = False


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


class Ranking(NamedTuple):
    """How to find the worst trials."""

    scales: Sequence[tuple[str, str, float, float]]
    """A probe, one of its values, the value's ideal, and the distance from that to the worst."""
    severities: pa.Table
    """`id` and `severity`, from -1 to 1, for probes that rank their trials themselves."""
    weights: Mapping[str, float]
    """How much the evidence for each label counts."""
    reverse_below: float | None = None
    """If the trials' mean severity is under this, the lowest come first."""


_COLUMNS = {name: name for name in Facet._fields[:8]} | {"set": "set_name"}
_FILTERED = _COLUMNS | {"scenario": "cluster"}


def facets(audit_id: str) -> list[Facet]:
    rows = fetch(
        f"SELECT {', '.join(_COLUMNS.values())}, flags, trace_chars > 0 FROM trials"
        " WHERE audit = ? GROUP BY ALL ORDER BY min(rowid)",
        [audit_id],
    )
    return [Facet(*row) for row in rows]


def matching(audit_id: str, filters: Filters) -> pa.ChunkedArray:
    """Return the ids of matching trials, in stored order."""
    where, values = _where(audit_id, filters)
    return arrow(f"SELECT id FROM trials WHERE {where} ORDER BY rowid", values)["id"]


def ranked(audit_id: str, filters: Filters, ranking: Ranking) -> tuple[pa.ChunkedArray, bool]:
    """Return the ids of matching trials, worst first, and whether the scale was reversed.

    Trials are ordered by severity, and then by the weighted strength of their labels' evidence.
    """
    where, values = _where(audit_id, filters)
    scaled = "CASE WHEN probe = ? THEN (measures[?] - ?) / ? END, " * len(ranking.scales)
    sources = dict(filters.sources)
    weights = pa.Table.from_pylist(
        [
            {"label": label, "task": labels.task_for(label), "weight": float(weight)}
            | {"labeller": sources.get(label, filters.labeller)}
            for label, weight in ranking.weights.items()
        ]
    )
    query = sql("ranked").format(where=where, scaled=scaled)
    scales = [value for scale in ranking.scales for value in scale]
    given = [*scales, *values, audit_id, ranking.reverse_below]
    found = arrow(query, given, severities=ranking.severities, weights=weights)
    return found["id"], bool(len(found)) and found["reversed"][0].as_py()


def _where(audit_id: str, filters: Filters) -> tuple[str, list[Any]]:
    wanted = {column: getattr(filters, name) for name, column in _FILTERED.items()}
    tests: list[tuple[str, list[Any]]] = [("audit = ?", [audit_id])]
    if filters.outcome.startswith(NOT):
        tests.append(("outcome <> ?", [wanted.pop("outcome").removeprefix(NOT)]))
    tests += [(f"{column} = ?", [value]) for column, value in wanted.items() if value]
    tests += [("conditions[?] = ?", [*condition]) for condition in filters.conditions]
    if filters.traced:
        tests.append(("trace_chars > 0", []))
    if filters.flag:
        tests.append(("list_contains(flags, ?)", [filters.flag]))
    if filters.labels:
        tests.append(_has_labels(audit_id, filters))
    if filters.text:
        texts = ("history", "prompt", "reasoning", "content", "tool_calls")
        holds = " OR ".join(f"contains(lower({column}), lower(?))" for column in texts)
        found = f"id = ? OR id IN (SELECT id FROM calls WHERE audit = ? AND ({holds}))"
        tests.append((found, [filters.text, audit_id, *[filters.text] * len(texts)]))
    where = " AND ".join(f"({test})" for test, _ in tests)
    return where, [value for _, given in tests for value in given]


def _has_labels(audit_id: str, filters: Filters) -> tuple[str, list[Any]]:
    sources, values = dict(filters.sources), []
    for term in (term for group in filters.labels for term in group):
        label = term.removeprefix(NOT)
        values += [sources.get(label, filters.labeller), label, term == label]
    one = "bool_or(labeller = ? AND (marks[?] > 0) = ?)"
    groups = " OR ".join(" AND ".join([one] * len(group)) for group in filters.labels)
    found = (
        "id IN (SELECT trial FROM labels WHERE audit = ? AND list_contains(?, labeller)"
        f" GROUP BY trial HAVING {groups})"
    )
    return found, [audit_id, [filters.labeller, *sources.values()], *values]


def same_case(audit_id: str, trial_id: str) -> dict[Arm, str]:
    """Return the id of each other arm's reply to a trial's case."""
    rows = fetch(sql("same_case"), [audit_id, trial_id])
    return {Arm(*arm): found for *arm, found in rows}


def opposite(audit_id: str, trial_id: str) -> str | None:
    """Return the id of the same arm's reply to the same context, asked with the other polarity."""
    rows = fetch(sql("opposite"), [audit_id, trial_id])
    return rows[0][0] if rows else None


def same_item(audit_id: str, trial_id: str, most: int) -> list[tuple[str, dict[str, str]]]:
    """Return ids and conditions of the same arm's replies to the item, the most alike first."""
    rows = fetch(sql("same_item"), [audit_id, trial_id, most])
    return [(found, dict(conditions)) for found, conditions in rows]


def traces(audit_id: str, ids: Sequence[str]) -> dict[str, str]:
    """Return the reasoning of those trials that have any, in the order of `ids`."""
    query = "SELECT trial_id, trace FROM trial_rows WHERE audit = ? AND trial_id IN (FROM wanted)"
    found = dict(fetch(query, [audit_id], wanted=batches.id_table(ids)))
    return {trial: found[trial] for trial in ids if found.get(trial)}
