"""Queries of a judge's progress and cost on an audit."""

from typing import NamedTuple

from evenhand.store.connection import fetch

# A fixed shuffle that keeps the samples of a question together, so that part of a job is a fair
# sample of the audit and can still be voted on.
_CHOSEN = """
    SELECT id, md5_number(probe || set_name || unit) AS place FROM trials
    WHERE audit = $audit AND stage = 'main' AND trace_chars > 0 ORDER BY place, id LIMIT $most
"""
_PENDING = f"""
    WITH wanted AS (SELECT unnest($tasks::TEXT[]) AS task, unnest($versions::TEXT[]) AS version)
    SELECT id, task, version, place, coalesce(attempts, 0) AS attempts
    FROM ({_CHOSEN}) CROSS JOIN wanted
    ANTI JOIN (
        SELECT trial AS id, task, version FROM labels WHERE audit = $audit AND labeller = $judge
    ) USING (id, task, version)
    LEFT JOIN (
        SELECT parent AS id, task, count(*) AS attempts FROM calls JOIN wanted USING (task)
        WHERE audit = $audit AND model = $judge AND starts_with(calls.id, version)
        GROUP BY ALL
    ) USING (id, task)
"""


class Job(NamedTuple):
    audit: str
    judge: str
    tasks: list[str]
    versions: list[str]
    """One for each task."""
    most: int | None
    """The most traces to judge."""


class Pending(NamedTuple):
    """A missing verdict."""

    trial: str
    task: str
    attempts: int


class Tally(NamedTuple):
    traces: int
    pending: int
    tried: int
    """Pending verdicts that have been requested before."""


class Quotes(NamedTuple):
    found: int
    given: int


def pending(job: Job) -> list[Pending]:
    query = f"SELECT id, task, attempts FROM ({_PENDING}) ORDER BY place, id, task"
    return [Pending(*row) for row in fetch(query, job._asdict())]


def tally(job: Job) -> Tally:
    query = (
        f"SELECT (SELECT count(*) FROM ({_CHOSEN})), count(*), count(*) FILTER (attempts > 0)"
        f" FROM ({_PENDING})"
    )
    return Tally(*fetch(query, job._asdict())[0])


def latest_failures(job: Job, count: int) -> list[str]:
    """Return ids of the latest calls that gave no verdict."""
    rows = fetch(
        f"SELECT c.id FROM calls c JOIN ({_PENDING}) o ON c.parent = o.id AND c.task = o.task"
        " WHERE c.audit = $audit AND c.model = $judge AND starts_with(c.id, o.version)"
        " ORDER BY c.rowid DESC LIMIT $count",
        {**job._asdict(), "count": count},
    )
    return [call_id for (call_id,) in rows]


def costs(audit_id: str, judge: str) -> dict[str, float | None]:
    """Return US dollars by task, retries included. None where no price is known."""
    rows = fetch(
        "SELECT task, sum(cost_usd) FROM calls"
        " WHERE audit = ? AND model = ? AND parent IS NOT NULL GROUP BY task",
        [audit_id, judge],
    )
    return dict(rows)


def calls_under(audit_id: str, task: str, definition: str) -> list[str]:
    """Return ids of every judge's calls under one version of a user's definition, oldest first."""
    rows = fetch(
        "SELECT id FROM calls WHERE audit = ? AND task = ? AND contains(id, ?) ORDER BY rowid",
        [audit_id, task, f"-{definition}-"],
    )
    return [call_id for (call_id,) in rows]


def quotes(audit_id: str, judge: str, task: str = "behaviours") -> Quotes:
    """Count a judge's quotes, and those found in their trace."""
    rows = fetch(
        "SELECT count(*) FILTER (places > 0), count(*) FROM ("
        " SELECT unnest(json_array_length(evidence, '$.*.spans')) AS places FROM labels"
        " WHERE audit = ? AND labeller = ? AND task = ? AND evidence IS NOT NULL)",
        [audit_id, judge, task],
    )
    return Quotes(*rows[0])
