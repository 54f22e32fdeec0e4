"""Files of prompts that `plan -o` wrote, with replies filled in. They join their own audit."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from evenhand.core.audit import Audit, Details, State
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Reply
from evenhand.core.wording import counted
from evenhand.files import tables
from evenhand.files.tables import cells
from evenhand.files.tables.cells import Row
from evenhand.ingest import ingest
from evenhand.loaders.outcome import LeftOut, Loaded, save_rejected
from evenhand.loaders.table import finish_reason
from evenhand.runs import control, plan, prompts
from evenhand.runs.design import Design, TrialCall
from evenhand.store import audits, calls


def audit_for(files: Sequence[Path]) -> Audit | None:
    """Return the audit whose prompts the files answer. Of several, the last one used."""
    planned = [a for a in audits.listing() if a.details.prompts_written and control.resumable(a)]
    if not planned or not all(map(_has_columns, files)):
        return None
    ids = {_id(row) for _, row in _rows(files, [])}
    shared = {audit.id: len(ids & _calls(audit).keys()) for audit in planned}
    best = max(planned, key=lambda audit: (shared[audit.id], audit.touched))
    return best if shared[best.id] else None


def load(audit: Audit, files: Sequence[Path]) -> Loaded:
    """Score the files' replies. One may correct an earlier file's, but never replaces a call's."""
    if control.is_running(audit.id):
        raise EvenhandError(f"{audit.name} is running. Load these replies once it has stopped.")
    rejected: list[LeftOut] = []
    rows = [(at, row) for at, row in _rows(files, rejected) if cells.tidy(row.get("reply"))]
    if not rows:
        raise EvenhandError(
            f"No reply is filled in. Put each in the column reply of {files[0].name}."
        )
    planned, stored = _calls(audit), calls.read(audit.id, [_id(row) for _, row in rows])
    given: dict[str, Reply] = {}
    for place, row in rows:
        key, reply = _id(row), _reply(row)
        if key not in planned:
            rejected.append(LeftOut(*place, f"{audit.name} has no trial {cells.quoted(key)}"))
        elif key in stored and stored[key].received and not stored[key].reply.error:
            rejected.append(LeftOut(*place, "the model itself has answered this trial"))
        elif given.setdefault(key, reply) != reply:
            rejected.append(LeftOut(*place, "an earlier row has another reply to this trial"))
    new = [(planned[k], r) for k, r in given.items() if k not in stored or stored[k].reply != r]
    ingest(audit.id, (call.answered(reply) for call, reply in new))
    save_rejected(audit.id, rejected)
    waiting = sum(1 for _ in plan.pending(audit))
    state: State = "stopped" if waiting else "done"
    audit = audits.update(
        audit.id, state=state, details=Details(rejected=len(rejected)), touch=True
    )
    notes = [f"{counted(waiting, 'prompt has', 'prompts have')} no reply yet."] if waiting else []
    return Loaded(audit, bool(new or rejected), notes=notes, added=len(new))


def _has_columns(path: Path) -> bool:
    if tables.kind(path) == "zip":
        return False
    columns = set(tables.columns(path, prompts.COLUMNS))
    return {"trial_id", "reply"} <= columns and "item_data" not in columns


def _rows(files: Sequence[Path], rejected: list[LeftOut]) -> Iterator[tuple[tuple[str, int], Row]]:
    for path in files:

        def reject(number: int, cause: str, name: str = path.name) -> None:
            rejected.append(LeftOut(name, number, cause))

        for number, row in tables.rows(path, likely=prompts.COLUMNS, bad_row=reject):
            yield (path.name, number), row


def _calls(audit: Audit) -> dict[str, TrialCall]:
    return {call.id: call for call in Design.from_audit(audit).all_calls(audit.id)}


def _id(row: Row) -> str:
    typed = cells.tidy(row.get("trial_id")).lower()
    return typed.zfill(16) if typed.isdecimal() else typed  # A spreadsheet drops leading zeros.


def _reply(row: Row) -> Reply:
    return Reply(
        cells.verbatim(row["reply"]).strip(),
        cells.verbatim(row.get("trace")).strip(),
        finish_reason=finish_reason(cells.text(row, "finish_reason", "")),
    )
