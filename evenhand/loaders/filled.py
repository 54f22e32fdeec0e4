"""Replies to the prompts or batch files that `plan` wrote. Each joins its own audit."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain
from math import isclose
from pathlib import Path
from typing import NamedTuple

from evenhand.core import wording
from evenhand.core.audit import Audit, Details, State
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Reply
from evenhand.core.wording import counted
from evenhand.files import tables
from evenhand.files.tables import cells
from evenhand.files.tables.cells import Row
from evenhand.ingest import Record, ingest
from evenhand.loaders import batch_lines, records, sheets
from evenhand.loaders.outcome import LeftOut, Loaded, save_rejected
from evenhand.models.completion import finish_reason
from evenhand.runs import batches, control, plan, prompts
from evenhand.runs.design import Design, TrialCall
from evenhand.store import audits, calls
from evenhand.traces.local import job as labelling


class _Line(NamedTuple):
    place: tuple[str, int]
    audit_id: str
    """Empty in a prompts file without the column `audit`."""
    trial_id: str
    row: Row
    is_batch: bool


def audits_for(files: Sequence[Path]) -> list[Audit]:
    """Return the audits that the files may answer."""
    planned, lines = _read(files, [])
    return [planned[key] for key in _by_audit(planned, lines)]


def load(
    files: Sequence[Path], name: str | None, sheet: str | None, reply: str | None
) -> Loaded | None:
    """Score the files' replies, or return None if they answer no audit that was planned here.

    `name` picks the audit for files that name none that is here. `reply` is the replies' column.
    """
    rejected: list[LeftOut] = []
    planned, lines = _read(files, rejected, sheet, tables.header(reply or "reply"))
    if not (groups := _by_audit(planned, lines)):
        return None
    named = {line.audit_id for line in lines} - {""}
    if named.isdisjoint(planned) and (named or len(groups) > 1):
        chosen = {key: own for key, own in groups.items() if name in (key, planned[key].name)}
        if len(chosen) != 1:
            fitting = wording.listed([prompts.reference(planned[key]) for key in groups])
            lack = (
                f"is for the audit {min(named)}, which is not here" if named else "names no audit"
            )
            raise EvenhandError(
                f"{files[0].name} {lack}. Its prompts are those of {fitting}. Give the one that "
                "it answers as the audit's name (--name)."
            )
        groups = chosen
    if running := [planned[key].name for key in groups if control.is_running(key)]:
        raise EvenhandError(f"{running[0]} is running. Load these replies once it has stopped.")
    if not any(line.is_batch or cells.tidy(line.row.get("reply")) for line in lines):
        raise EvenhandError(
            f"No reply is filled in. Put each in the column reply of {files[0].name}."
        )
    taken = {line.place for own in groups.values() for line in own}
    rejected += [LeftOut(*x.place, "its audit is not here") for x in lines if x.place not in taken]
    *others, last = (_add(planned[key], own, [*rejected]) for key, own in groups.items())
    notes = [*last.notes, *(one.summary for one in others)]
    return replace(last, notes=notes, is_new=last.is_new or bool(others))


def _read(
    files: Sequence[Path], rejected: list[LeftOut], sheet: str | None = None, reply: str = "reply"
) -> tuple[dict[str, Audit], list[_Line]]:
    """Return the audits that await replies, and the files' lines if all are of the right kind."""
    planned = {a.id: a for a in audits.listing() if a.details.prompts_written and a.is_resumable}
    with tempfile.TemporaryDirectory(prefix="evenhand-") as folder:
        kinds = _kinds(files, Path(folder), sheet, reply) if planned else {}
        lines = (_lines(path, kind == "batch", reply, rejected) for path, kind in kinds.items())
        return planned, list(chain.from_iterable(lines)) if all(kinds.values()) else []


def _kinds(files: Sequence[Path], folder: Path, sheet: str | None, reply: str) -> dict[Path, str]:
    """Return the kind of each file or sheet. A vendor writes an empty file where nothing failed."""
    with suppress(EvenhandError):  # Another reader will say what is wrong with it.
        parts = sheets.split((path for path in files if path.stat().st_size), folder, sheet)
        return {path: _kind(path, reply) for path in parts}
    return {}


def _kind(path: Path, reply: str) -> str:
    columns = set(tables.columns(path, prompts.COLUMNS))
    if {"trial_id", reply} <= columns and "item_data" not in columns:
        return "prompts"
    ids = map(batch_lines.identity, tables.readable_rows(path))
    is_ours = batch_lines.is_batch(path, columns) and any(batches.parse_id(x)[0] for x in ids)
    return "batch" if is_ours else ""


def _lines(path: Path, is_batch: bool, reply: str, rejected: list[LeftOut]) -> Iterator[_Line]:
    def reject(number: int, cause: str) -> None:
        rejected.append(LeftOut(path.name, number, cause))

    for number, row in tables.rows(path, likely=prompts.COLUMNS, bad_row=reject):
        place = path.name, number
        if not is_batch:
            typed = cells.tidy(row.get("trial_id")).lower()
            audit_id = prompts.audit_id(cells.tidy(row.get("audit")))
            yield _Line(place, audit_id, typed, {**row, "reply": row.get(reply)}, False)
        elif batch_lines.is_result(row):
            yield _Line(place, *batches.parse_id(batch_lines.identity(row)), row, True)


def _by_audit(planned: Mapping[str, Audit], lines: Sequence[_Line]) -> dict[str, list[_Line]]:
    """Return each audit's lines. If none names one that is here, those that fit best get all."""
    groups = defaultdict(list)
    for line in lines:
        if line.audit_id in planned:
            groups[line.audit_id].append(line)
    if groups or not lines:
        return groups
    ids = {line.trial_id for line in lines}
    shared = {key: len(ids & _calls(audit).keys()) for key, audit in planned.items()}
    return {key: [*lines] for key, count in shared.items() if count == max(shared.values()) > 0}


def _add(audit: Audit, lines: Sequence[_Line], rejected: list[LeftOut]) -> Loaded:
    """Store one audit's replies. One may correct an earlier file's, but never a model's own."""
    planned = _calls(audit)
    numeric = {key: call for key, call in planned.items() if _number(key) is not None}
    filled = [x for x in lines if x.is_batch or cells.tidy(x.row.get("reply"))]
    keys = [x.trial_id if x.trial_id in planned else _restored(x, numeric) for x in filled]
    stored = {k: v for k, v in calls.read(audit.id, keys).items() if not v.reply.error}
    given: dict[str, Record] = {}
    for line, key in zip(filled, keys, strict=True):
        if key not in planned:
            cause = f"{audit.name} has no trial {cells.quoted(line.trial_id)}"
        elif error := (record := _record(audit, planned[key], line)).reply.error:
            cause = "" if key in stored else f"its request failed, and stays missing ({error})"
        elif key in stored and stored[key].reply == record.reply:
            cause = ""
        elif key in stored and stored[key].received:
            cause = "the model itself has answered this trial"
        else:
            is_other = given.setdefault(key, record).reply != record.reply
            cause = "an earlier row has another reply to this trial" if is_other else ""
        if cause:
            rejected.append(LeftOut(*line.place, cause))
    ingest(audit.id, given.values())
    save_rejected(audit.id, rejected)
    waiting = sum(1 for _ in plan.pending(audit))
    state: State = "stopped" if waiting else "done"
    came_back = sum(line.is_batch and line.trial_id not in stored for line in lines)
    out = max(0, audit.details.batch_out - came_back)
    details = Details(rejected=len(rejected), batch_out=out)
    audit = audits.update(audit.id, state=state, details=details, touch=True)
    labelling.follow(audit.id)
    notes = [f"{counted(waiting, 'prompt has', 'prompts have')} no reply yet."] if waiting else []
    if replaced := len(given.keys() & stored.keys()):
        notes.append(
            f"{counted(replaced, 'reply', 'replies')} took the place of an earlier file's."
        )
    return Loaded(audit, bool(given or rejected), notes=notes, added=len(given))


def _record(audit: Audit, call: TrialCall, line: _Line) -> Record:
    if not line.is_batch:
        texts = (cells.verbatim(line.row.get(name)).strip() for name in ("reply", "trace"))
        finish = finish_reason(cells.text(line.row, "finish_reason", ""))
        return call.answered(Reply(next(texts), next(texts), finish_reason=finish))
    try:
        reply = batches.priced(audit, call, batch_lines.result(line.row))
    except records.MISSHAPEN:
        reply = Reply(error="the line is not as the vendor writes it")
    return call.answered(reply)._replace(received=datetime.now(UTC).replace(tzinfo=None))


def _restored(line: _Line, numeric: Mapping[str, TrialCall]) -> str:
    """Return the one id that a spreadsheet could have turned into this number, or ""."""
    if (number := _number(line.trial_id.replace(",", "."))) is None:
        return ""
    prompt, model = cells.tidy(line.row.get("prompt")), cells.tidy(line.row.get("model"))
    fitting = {
        key: _number(key) or 0.0
        for key, call in numeric.items()
        if prompt in ("", cells.tidy(call.request.prompt)) and model in ("", call.arm.model)
    }
    for tolerance in (1e-13, 0.01):  # It keeps 15 digits, and may save only the 3 that it shows.
        near = [key for key, own in fitting.items() if isclose(own, number, rel_tol=tolerance)]
        if len(near) == 1:
            return near[0]
    return ""


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def _calls(audit: Audit) -> dict[str, TrialCall]:
    return {call.id: call for call in Design.from_audit(audit).all_calls(audit.id)}
