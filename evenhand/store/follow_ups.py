"""Queries of the follow-up calls that a judge or a reader has made, and has still to make."""

from typing import Any, NamedTuple

from evenhand.store.connection import column, fetch, sql

READ = "read:"
"""Before a question's name, in the task of a reader's call."""


class Wanted(NamedTuple):
    """A query of `id, task, version, place, done`, with a row for each answer that is wanted."""

    query: str
    parameters: dict[str, Any]

    @property
    def pending(self) -> str:
        """The query of the rows that are not done, with their `attempts` so far."""
        return sql("pending_follow_ups").format(wanted=self.query)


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
    given = {"audit": audit_id, "model": judge, "most": most}
    tasks = {"tasks": list(versions), "versions": list(versions.values())}
    return Wanted(sql("wanted_of_judge"), given | tasks)


def for_reader(audit_id: str, reader: str, version: str, most: int | None) -> Wanted:
    """Return a row for each question that is open or read by this reader, on `most` replies."""
    query = sql("wanted_of_reader").format(read=READ)
    return Wanted(query, {"audit": audit_id, "model": reader, "version": version, "most": most})


def pending(wanted: Wanted) -> list[Pending]:
    query = f"SELECT id, task, version, attempts FROM ({wanted.pending}) ORDER BY place, id, task"
    return [Pending(*row) for row in fetch(query, wanted.parameters)]


def counts(wanted: Wanted) -> Counts:
    query = (
        "SELECT count(*), count(*) FILTER (done),"
        f" (SELECT count(*) FROM ({wanted.pending}) WHERE attempts > 0) FROM ({wanted.query})"
    )
    return Counts(*fetch(query, wanted.parameters)[0])


def latest_failures(wanted: Wanted, count: int) -> list[str]:
    """Return ids of the latest calls that brought no answer."""
    return column(
        f"SELECT id FROM calls WHERE rowid IN (SELECT last FROM ({wanted.pending}))"
        " ORDER BY rowid DESC LIMIT $count",
        {**wanted.parameters, "count": count},
    )


def calls_under(audit_id: str, task: str, definition: str) -> list[str]:
    """Return ids of every judge's calls under one version of a user's definition, oldest first."""
    return column(
        "SELECT id FROM calls WHERE audit = ? AND task = ? AND contains(id, ?) ORDER BY rowid",
        [audit_id, task, f"-{definition}-"],
    )


def quotes(audit_id: str, judge: str, task: str = "behaviours") -> Quotes:
    """Count a judge's quotes, and those found in their trace."""
    return Quotes(*fetch(sql("quotes"), [audit_id, judge, task])[0])
