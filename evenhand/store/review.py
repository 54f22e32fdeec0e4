"""Queries of people's labels: the review queue, progress, and the names in use."""

from collections.abc import Sequence

import pyarrow as pa

from evenhand.core.behaviours import HUMAN
from evenhand.store import audits, browse, labels
from evenhand.store.connection import connect, fetch, transaction

_HEAVY = 30
"""How much likelier a dispute, or the rarest label, makes a trace to be drawn."""

_IS_PERSON = f"split_part(labeller, ':', 1) = '{HUMAN}'"
_MARKED = """
    SELECT trial AS id, labeller, version, label, marks[label] AS value
    FROM labels JOIN (SELECT unnest($labels::TEXT[]) AS label, unnest($tasks::TEXT[]) AS task)
        USING (task)
    WHERE audit = $audit AND marks[label] IS NOT NULL
"""
_QUEUE = f"""
    WITH marked AS NOT MATERIALIZED ({_MARKED}),
    others AS (
        SELECT id, avg(value) AS seen, avg(avg(value)) OVER (PARTITION BY label) AS rate,
            bool_or({_IS_PERSON}) AS reviewed
        FROM marked WHERE labeller <> $person GROUP BY id, label
    ),
    weighed AS (
        SELECT id, bool_or(reviewed) AS reviewed, count(*) AS comparable, 1 + sum(
            CASE WHEN seen = 0 THEN 0 WHEN seen < 1 THEN {_HEAVY}
            ELSE least(1 / rate - 1, {_HEAVY}) END
        ) AS weight
        FROM others GROUP BY id
    ),
    own AS (
        SELECT id, count(*) AS answers, bool_or(version = $version) AS editable
        FROM marked WHERE labeller = $person GROUP BY id
    )
    SELECT id FROM trials LEFT JOIN weighed USING (id) LEFT JOIN own USING (id)
    WHERE audit = $audit AND stage = 'main' AND trace_chars > 0 AND id IN (FROM selected)
        AND (answers IS NULL OR (editable AND answers < len($labels::TEXT[])))
    ORDER BY
        answers IS NULL,
        NOT coalesce(reviewed, false),
        coalesce(comparable, 0) < $enough,
        -- A weighted draw without replacement, which stays the same from one visit to the next.
        -ln((hash(id) + 1.0) / 2 ** 64) / CASE WHEN $weighted THEN coalesce(weight, 1) ELSE 1 END
    LIMIT $most
"""


def queue(
    audit_id: str,
    person: str,
    version: str,
    within: browse.Filters,
    names: Sequence[str],
    *,
    weighted: bool,
    most: int,
) -> list[str]:
    """Return half-labelled traces, then those another person has labelled, then the rest.

    Where one of `names` is the user's own, the traces that a judge has labelled for it come before
    the rest, as only they can be compared.
    """
    has_own = any(labels.task_for(name) == name for name in names)
    given = _parameters(audit_id, person, names) | {"version": version, "most": most}
    given |= {"weighted": weighted, "enough": len(names) if has_own else 0}
    with connect() as db:
        db.register("selected", pa.table({"id": browse.matching(audit_id, within)}))
        rows = db.execute(_QUEUE, given).fetchall()
        db.unregister("selected")
    return [trial_id for (trial_id,) in rows]


def finished(audit_id: str, person: str, names: Sequence[str]) -> int:
    """Return how many traces have all of these labels from this person."""
    query = (
        f"SELECT count(*) FROM (SELECT id FROM ({_MARKED}) WHERE labeller = $person"
        " GROUP BY id HAVING count(*) = len($labels::TEXT[]))"
    )
    return fetch(query, _parameters(audit_id, person, names))[0][0]


def people(audit_id: str) -> dict[str, int]:
    """Return each person who has labelled this audit, with their count of traces, most first."""
    query = (
        f"SELECT labeller, count(DISTINCT trial) FROM labels WHERE audit = ? AND {_IS_PERSON}"
        " GROUP BY labeller ORDER BY 2 DESC, 1"
    )
    return dict(fetch(query, [audit_id]))


def reviewers(audit_id: str) -> list[str]:
    """Return everyone who has labelled in Review, in any audit. This audit's people come first."""
    rows = fetch(
        f"SELECT labeller FROM labels WHERE {_IS_PERSON} AND version <> ? GROUP BY labeller"
        " ORDER BY count(*) FILTER (audit = ?) DESC, count(*) DESC, labeller",
        [labels.LOADED, audit_id],
    )
    return [labeller for (labeller,) in rows]


def labels_by(audit_id: str, labeller: str) -> list[labels.Labels]:
    """Return all of one labeller's labels."""
    rows = fetch(
        "SELECT trial, labeller, version, marks, task, evidence FROM labels"
        " WHERE audit = ? AND labeller = ? ORDER BY trial, task",
        [audit_id, labeller],
    )
    return [labels.Labels.from_row(row) for row in rows]


def replace_labeller(audit_id: str, labeller: str, merged: Sequence[labels.Labels]) -> None:
    """Delete a labeller's rows and store `merged`, in one transaction."""
    with transaction() as db:
        audits.get(audit_id)  # Raises if the audit has been deleted.
        db.execute("DELETE FROM labels WHERE audit = ? AND labeller = ?", [audit_id, labeller])
        labels.write(audit_id, merged)


def _parameters(audit_id: str, person: str, names: Sequence[str]) -> dict[str, object]:
    tasks = [labels.task_for(name) for name in names]
    return {"audit": audit_id, "person": person, "labels": list(names), "tasks": tasks}
