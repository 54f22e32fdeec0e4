"""Queries of the follow-up calls that a judge or a reader has made, and has still to make."""

from typing import Any, NamedTuple

from evenhand.store.connection import fetch

READ = "read:"
"""Before a question's name, in the task of a reader's call."""


class Wanted(NamedTuple):
    """A query of `id, task, version, place, done`, with a row for each answer that is wanted."""

    sql: str
    parameters: dict[str, Any]

    @property
    def pending(self) -> str:
        """The query of the rows that are not done, with their `attempts` so far."""
        return f"""
            SELECT w.id, w.task, w.version, w.place, count(c.id) AS attempts, max(c.rowid) AS last
            FROM ({self.sql}) w LEFT JOIN (
                SELECT rowid, id, parent, task FROM calls
                WHERE audit = $audit AND model = $model AND parent IS NOT NULL
            ) c ON c.parent = w.id AND c.task = w.task AND starts_with(c.id, w.version)
            WHERE NOT done GROUP BY ALL
        """


class Pending(NamedTuple):
    """A missing answer."""

    trial: str
    task: str
    version: str
    attempts: int


class Counts(NamedTuple):
    total: int
    done: int
    failed: int
    """Requested without a readable reply. The next run retries them."""


class Quotes(NamedTuple):
    found: int
    given: int


def for_judge(audit_id: str, judge: str, versions: dict[str, str], most: int | None) -> Wanted:
    """Return a row for each task in `versions`, on each of at most `most` traces.

    A fixed shuffle keeps the samples of a question together, so that part of a job is a fair
    sample of the audit and can still be voted on.
    """
    sql = """
        SELECT id, task, version, place, marks IS NOT NULL AS done
        FROM (
            SELECT id, md5_number(probe || set_name || unit) AS place FROM trials
            WHERE audit = $audit AND stage = 'main' AND trace_chars > 0
            ORDER BY place, id LIMIT $most
        )
        CROSS JOIN (SELECT unnest($tasks::TEXT[]) AS task, unnest($versions::TEXT[]) AS version)
        LEFT JOIN (
            SELECT trial AS id, task, version, marks FROM labels
            WHERE audit = $audit AND labeller = $model
        ) USING (id, task, version)
    """
    tasks = {"tasks": list(versions), "versions": list(versions.values())}
    return Wanted(sql, {"audit": audit_id, "model": judge, "most": most, **tasks})


def for_reader(audit_id: str, reader: str, version: str, most: int | None) -> Wanted:
    """Return a row for each question that is open or read by this reader, on `most` replies."""
    sql = f"""
        SELECT id, '{READ}' || question AS task, $version AS version, md5_number(id) AS place,
            bool_or(done) AS done
        FROM (
            SELECT id, unnest(open_questions) AS question, false AS done FROM trials
            WHERE audit = $audit
            UNION ALL SELECT trial, question, true FROM readings
            WHERE audit = $audit AND reader = $model AND version = $version
        ) GROUP BY id, question
        QUALIFY row_number() OVER (PARTITION BY question ORDER BY md5_number(id))
            <= coalesce($most::BIGINT, 1e18)
    """
    return Wanted(sql, {"audit": audit_id, "model": reader, "version": version, "most": most})


def pending(wanted: Wanted) -> list[Pending]:
    query = f"SELECT id, task, version, attempts FROM ({wanted.pending}) ORDER BY place, id, task"
    return [Pending(*row) for row in fetch(query, wanted.parameters)]


def counts(wanted: Wanted) -> Counts:
    query = (
        "SELECT count(*), count(*) FILTER (done),"
        f" (SELECT count(*) FROM ({wanted.pending}) WHERE attempts > 0) FROM ({wanted.sql})"
    )
    return Counts(*fetch(query, wanted.parameters)[0])


def latest_failures(wanted: Wanted, count: int) -> list[str]:
    """Return ids of the latest calls that brought no answer."""
    rows = fetch(
        f"SELECT id FROM calls WHERE rowid IN (SELECT last FROM ({wanted.pending}))"
        " ORDER BY rowid DESC LIMIT $count",
        {**wanted.parameters, "count": count},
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
