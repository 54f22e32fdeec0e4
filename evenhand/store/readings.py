"""What readers, models or people, made of replies."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow as pa

from evenhand.core.trial import ANSWER, Reading
from evenhand.store import batches
from evenhand.store.connection import execute, fetch

_SCHEMA = pa.schema([(name, pa.string()) for name in ("trial", *Reading._fields)])


def write(audit_id: str, readings: Iterable[tuple[str, Reading]]) -> None:
    """Store each trial's reading, in place of that reader's earlier one."""
    rows = {(trial, one.question, one.reader): (trial, *one) for trial, one in readings}
    batch = batches.table(_SCHEMA, rows.values())
    batches.write("readings", audit_id, batch, replacing=_SCHEMA.names[:3])


def remove(audit_id: str, trial_ids: Sequence[str]) -> None:
    query = "DELETE FROM readings WHERE audit = ? AND trial IN (FROM wanted)"
    execute(query, [audit_id], wanted=batches.id_table(trial_ids))


def read(audit_id: str, trial_ids: Sequence[str]) -> dict[str, list[Reading]]:
    """Return each trial's readings, oldest first."""
    rows = fetch(
        f"SELECT {', '.join(_SCHEMA.names)} FROM readings"
        " WHERE audit = ? AND trial IN (SELECT unnest(?::TEXT[])) ORDER BY rowid",
        [audit_id, list(trial_ids)],
    )
    found = defaultdict(list)
    for trial, *cells in rows:
        found[trial].append(Reading(*cells))
    return found


def latest(audit_id: str, reader: str, most: int) -> list[tuple[str, str, str]]:
    """Return the question, answer and quote of a reader's latest readings."""
    return fetch(
        "SELECT question, answer, quote FROM readings WHERE audit = ? AND reader = ?"
        " ORDER BY rowid DESC LIMIT ?",
        [audit_id, reader, most],
    )


def confusion(audit_id: str) -> list[tuple[Any, ...]]:
    """Return each yes-or-no question, model and person, with the counts of their joint answers."""
    return fetch(
        """
        WITH answers AS (
            SELECT trial, question, reader, answer = '1' AS yes,
                split_part(reader, ':', 1) = 'human' AS is_person
            FROM readings WHERE audit = ? AND question <> ? AND answer IN ('0', '1')
        )
        SELECT question, a.reader, b.reader,
            count(*) FILTER (a.yes AND b.yes), count(*) FILTER (a.yes > b.yes),
            count(*) FILTER (a.yes < b.yes), count(*) FILTER (NOT (a.yes OR b.yes))
        FROM answers a JOIN answers b USING (trial, question)
        WHERE b.is_person AND NOT a.is_person GROUP BY ALL ORDER BY ALL
        """,
        [audit_id, ANSWER],
    )


def queue(audit_id: str, person: str, *, read_by_model: bool) -> list[tuple[str, str]]:
    """Return the trials and questions that a person has yet to read, in a fixed random order.

    They are the open ones, or with `read_by_model` those that a model has answered.
    """
    source = "SELECT id AS trial, unnest(open_questions) AS question FROM trials WHERE audit = $1"
    if read_by_model:
        source = (
            "SELECT trial, question FROM readings"
            " WHERE audit = $1 AND status <> 'unparsed' AND split_part(reader, ':', 1) <> 'human'"
        )
    return fetch(
        f"FROM ({source} EXCEPT SELECT trial, question FROM readings"
        " WHERE audit = $1 AND reader = $2) ORDER BY md5(trial), question",
        [audit_id, person],
    )
