"""Queries of people's labels: the review queue, progress, and the names in use."""

from collections.abc import Sequence

import pyarrow as pa

from evenhand.store import browse, labels
from evenhand.store.connection import column, fetch, sql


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
    query = sql("review_queue").format(marked=sql("marked"), is_person=labels.IS_PERSON)
    return column(query, given, selected=pa.table({"id": browse.matching(audit_id, within)}))


def finished(audit_id: str, person: str, names: Sequence[str]) -> int:
    """Return how many traces have all of these labels from this person."""
    query = f"SELECT count(*) FROM ({_finished()})"
    return fetch(query, _parameters(audit_id, person, names))[0][0]


def recent(audit_id: str, person: str, names: Sequence[str], *, most: int) -> list[str]:
    """Return the last traces that have all of these labels from this person, the latest last."""
    query = (
        "SELECT trial FROM labels WHERE audit = $audit AND labeller = $person"
        f" AND trial IN ({_finished()}) GROUP BY trial ORDER BY max(rowid) DESC LIMIT $most"
    )
    return column(query, _parameters(audit_id, person, names) | {"most": most})[::-1]


def _finished() -> str:
    return (
        f"SELECT id FROM ({sql('marked')}) WHERE labeller = $person"
        " GROUP BY id HAVING count(*) = len($labels::TEXT[])"
    )


def people(audit_id: str) -> dict[str, int]:
    """Return each person who has labelled this audit, with their count of traces, most first."""
    query = (
        f"SELECT labeller, count(DISTINCT trial) FROM labels WHERE audit = ? AND {labels.IS_PERSON}"
        " GROUP BY labeller ORDER BY 2 DESC, 1"
    )
    return dict(fetch(query, [audit_id]))


def reviewers(audit_id: str) -> list[str]:
    """Return everyone who has labelled in Review, in any audit. This audit's people come first."""
    return column(
        f"SELECT labeller FROM labels WHERE {labels.IS_PERSON} AND version <> ? GROUP BY labeller"
        " ORDER BY count(*) FILTER (audit = ?) DESC, count(*) DESC, labeller",
        [labels.LOADED, audit_id],
    )


def _parameters(audit_id: str, person: str, names: Sequence[str]) -> dict[str, object]:
    tasks = [labels.task_for(name) for name in names]
    return {"audit": audit_id, "person": person, "labels": list(names), "tasks": tasks}
