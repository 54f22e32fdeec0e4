"""The audits table: names, states and specs."""

import json
import secrets
import shutil
from collections.abc import Sequence
from dataclasses import asdict, fields
from datetime import UTC, datetime
from typing import Any

from evenhand.core import paths, sharing
from evenhand.core.audit import Audit, Details, Origin, Sets, State
from evenhand.core.errors import EvenhandError
from evenhand.core.jobs import Job
from evenhand.core.spec import StoredSpec
from evenhand.core.trial import SetInfo
from evenhand.store.connection import connect, execute, fetch, transaction

TABLES = ("items", "calls", "trials", "labels", "readings", "logs")
"""Those that hold an audit's rows."""


def create(
    name: str,
    origin: Origin,
    *,
    state: State = "stopped",
    audit_id: str | None = None,
    created: datetime | None = None,
) -> Audit:
    audit_id = audit_id or secrets.token_hex(4)
    insert = "INSERT INTO audits VALUES (?, ?, ?, ?, ?, ?, 0, 0, 0, NULL, '{}', '{}')"
    with transaction():
        execute(insert, [audit_id, name, origin, state, created or _now(), _now()])
        return get(audit_id)


def update(
    audit_id: str,
    *,
    name: str | None = None,
    state: State | None = None,
    spec: StoredSpec | None = None,
    sets: Sets | None = None,
    details: Details | None = None,
    touch: bool = False,
) -> Audit:
    """Change what is given. `details` is merged in; `touch` makes this the latest audit."""
    with transaction() as db:
        changes = {
            "name": name,
            "state": state,
            "spec": spec and _json(spec),
            "sets": sets and _sets_json(sets),
            "details": details and _json(get(audit_id).details.merged(details)),
            "touched": touch and _now(),
        }
        for column, value in changes.items():
            if value:
                db.execute(f"UPDATE audits SET {column} = ? WHERE id = ?", [value, audit_id])
        return get(audit_id)


def trials_changed(audit_id: str) -> None:
    with transaction() as db:
        get(audit_id)  # Raises if the audit has been deleted.
        db.execute(
            "UPDATE audits SET revision = revision + 1,"
            " trials = (SELECT count(*) FROM trials WHERE audit = $1) WHERE id = $1",
            [audit_id],
        )


def labels_changed(audit_id: str) -> None:
    execute("UPDATE audits SET label_revision = label_revision + 1 WHERE id = ?", [audit_id])


def delete(audit_id: str) -> None:
    """Remove an audit with its trials, labels, journal and cached results."""
    sharing.refuse("delete an audit")
    if is_live(audit_id):
        raise EvenhandError("This audit is running. Stop it before you delete it.")
    with transaction() as db:
        for table in TABLES:
            db.execute(f"DELETE FROM {table} WHERE audit = ?", [audit_id])
        found = db.execute("DELETE FROM audits WHERE id = ? RETURNING id", [audit_id]).fetchall()
    for folder in ("runs", "cache") if found else ():
        shutil.rmtree(paths.home(folder) / audit_id, ignore_errors=True)


def listing(*, loading: bool = False) -> list[Audit]:
    """Return the user's audits, latest first, then examples. `loading` adds unfinished loads."""
    return _select(
        "WHERE ? OR state <> 'loading' ORDER BY origin = 'example', touched DESC", loading
    )


def get(audit_id: str) -> Audit:
    for audit in _select("WHERE id = ?", audit_id):
        return audit
    raise EvenhandError(f"There is no audit {audit_id!r}. It may have been deleted.")


def for_study(name: str) -> Audit | None:
    """Return the latest audit that was loaded from a public study, if there is one."""
    clause = "WHERE (details ->> 'study') = ? AND state <> 'loading' ORDER BY touched DESC"
    return next(iter(_select(clause, name)), None)


def find(reference: str, known: Sequence[Audit] = ()) -> Audit:
    """Find an audit by id, by name (the latest of that name) or as `latest`."""
    known = known or listing()
    matches = [a for a in known if a.id == reference] or [a for a in known if a.name == reference]
    if reference == "latest":
        matches = [a for a in known if a.origin != "example" or a.details.imported]
        if not matches:
            raise EvenhandError("No audit has been run or loaded yet. Try: evenhand run quick")
    if not matches:
        raise EvenhandError(f"There is no audit {reference!r}. `evenhand list` shows them all.")
    return max(matches, key=lambda audit: audit.touched)


def is_live(audit_id: str) -> bool:
    """Return whether a worker holds the audit's lock."""
    return Job(paths.home("runs") / audit_id).is_running()


def _select(clause: str, *parameters: Any) -> list[Audit]:
    names = [field.name for field in fields(Audit) if field.name != "waiting"]
    with connect():  # Held, so that a worker that finishes meanwhile is not reported as stopped.
        rows = fetch(f"SELECT {', '.join(names)} FROM audits {clause}", parameters)
        return [_audit(dict(zip(names, row, strict=True))) for row in rows]


def _audit(row: dict[str, Any]) -> Audit:
    if row["state"] == "running" and not is_live(row["id"]):
        row["state"] = "stopped"
    row["spec"] = row["spec"] and StoredSpec.model_validate_json(row["spec"])
    row["details"] = Details.model_validate_json(row["details"])
    row["sets"] = {
        probe: {info["name"]: SetInfo(**info) for info in infos}
        for probe, infos in json.loads(row["sets"]).items()
    }
    return Audit(**row)


def _json(value: StoredSpec | Details) -> str:
    return json.dumps(value.as_json())


def _sets_json(sets: Sets) -> str:
    return json.dumps({probe: [asdict(i) for i in infos.values()] for probe, infos in sets.items()})


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)
