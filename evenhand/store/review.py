"""The order in which a person is given traces to label."""

import pyarrow as pa

from evenhand.core.behaviours import BEHAVIOURS, HUMAN
from evenhand.store import browse
from evenhand.store.connection import connect, fetch

_HEAVY = 30
"""How much likelier a dispute, or the rarest label, makes a trace to be drawn."""

_SEEN = ", ".join(f"avg(marks['{name}']) AS {name}" for name in BEHAVIOURS)
_WEIGHT = " + ".join(
    f"CASE WHEN {name} > 0 AND {name} < 1 THEN {_HEAVY} WHEN {name} > 0"
    f" THEN least(1 / avg({name}) OVER () - 1, {_HEAVY}) ELSE 0 END"
    for name in BEHAVIOURS
)
_QUEUE = f"""
    WITH marked AS (FROM labels WHERE audit = $audit AND task = 'behaviours'),
    others AS (
        SELECT trial AS id, {_SEEN}, bool_or(split_part(labeller, ':', 1) = '{HUMAN}') AS reviewed
        FROM marked WHERE labeller <> $person GROUP BY trial
    ),
    weighed AS (SELECT id, reviewed, 1 + {_WEIGHT} AS weight FROM others),
    own AS (SELECT trial AS id, version, marks FROM marked WHERE labeller = $person)
    SELECT id FROM trials LEFT JOIN weighed USING (id) LEFT JOIN own USING (id)
    WHERE audit = $audit AND stage = 'main' AND trace_chars > 0 AND id IN (FROM selected)
        AND (marks IS NULL OR (version = $version AND cardinality(marks) < {len(BEHAVIOURS)}))
    ORDER BY
        marks IS NULL,
        NOT coalesce(reviewed, false),
        -- A weighted draw without replacement, which stays the same from one visit to the next.
        -ln((hash(id) + 1.0) / 2 ** 64) / CASE WHEN $weighted THEN coalesce(weight, 1) ELSE 1 END
    LIMIT $most
"""


def queue(
    audit_id: str, person: str, version: str, within: browse.Filters, *, weighted: bool, most: int
) -> list[str]:
    """Return half-labelled traces, then those another person has labelled, then the rest."""
    given = {"audit": audit_id, "person": person, "version": version}
    with connect() as db:
        db.register("selected", pa.table({"id": browse.matching(audit_id, within)}))
        rows = db.execute(_QUEUE, {**given, "weighted": weighted, "most": most}).fetchall()
        db.unregister("selected")
    return [trial_id for (trial_id,) in rows]


def finished(audit_id: str, person: str) -> int:
    """Return how many traces have all their labels from this person."""
    return fetch(
        "SELECT count(*) FROM labels WHERE audit = ? AND labeller = ?"
        " AND task = 'behaviours' AND cardinality(marks) >= ?",
        [audit_id, person, len(BEHAVIOURS)],
    )[0][0]
