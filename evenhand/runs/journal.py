"""The write-ahead journal: a line of JSON for each reply, in numbered files.

The worker appends to the last file; the others are moved into the store and deleted. Storing a line
is idempotent, so a crash at any point is safe.
"""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import IO, Any

from evenhand.core import paths
from evenhand.core.messages import Reply, Request
from evenhand.core.spec import Role
from evenhand.core.trial import Arm, Case, Item
from evenhand.follow_ups import FollowUp, FollowUps
from evenhand.ingest import Record, ingest
from evenhand.ingest.reader import Reader
from evenhand.runs.design import TrialCall
from evenhand.traces.judge import Judge

Call = TrialCall | FollowUp
ROLES: dict[Role, type[FollowUps[Any]]] = {"reader": Reader, "judge": Judge}

_BATCH = 2000


class Journal:
    def __init__(self, audit_id: str) -> None:
        self.audit_id = audit_id
        self.unwritten: list[bytes] = []
        """Lines that the disk would not take, held until it does."""
        self._folder = paths.home("runs", audit_id)
        self._number = max((int(path.stem) for path in segments(audit_id)), default=0)
        self._file: IO[bytes] | None = None

    def append(self, call: Call, reply: Reply) -> None:
        """Write a reply so that it survives the process being killed. Raises `OSError`."""
        self.unwritten.append(_line(call, reply))
        self.write()

    def write(self) -> None:
        try:
            while self.unwritten:
                if self._file is None:
                    self._number += 1
                    self._file = (self._folder / f"{self._number:09}.jsonl").open("ab")
                self._file.write(self.unwritten[0])
                self._file.flush()
                del self.unwritten[0]
        except OSError:
            self.close()  # Nothing may follow a torn line.
            raise

    def close(self) -> None:
        """End the current file. The next line begins another."""
        file, self._file = self._file, None
        if file:
            with suppress(OSError):
                file.close()


def segments(audit_id: str) -> list[Path]:
    return sorted(paths.home("runs", audit_id).glob("[0-9]*.jsonl"))


def store(audit_id: str, closed: list[Path]) -> None:
    """Move closed files into the store, oldest first, so that a reply replaces an error."""
    for path in closed:
        with path.open("rb+") as file:
            os.fsync(file.fileno())  # The store may be out of reach for a while.
            entries = _entries(file)
            while batch := list(islice(entries, _BATCH)):
                _store(audit_id, batch)
        path.unlink()


def _store(audit_id: str, entries: list[dict[str, Any]]) -> None:
    ingest(audit_id, [_record(entry) for entry in entries if "case" in entry])
    for role, kind in ROLES.items():
        answered = (
            _follow_up(role, e[role]).answered(Reply(**e["reply"])) for e in entries if role in e
        )
        if latest := {call.id: call for call in answered}:
            kind.record(audit_id, list(latest.values()))


def _line(call: Call, reply: Reply) -> bytes:
    if isinstance(call, TrialCall):
        entry = {
            "id": call.id,
            "probe": call.probe,
            "arm": call.arm,
            "case": call.task.case,
            "prompt": call.request.prompt,
            "history": list(map(dict, call.request.history)),
            "received": datetime.now(UTC).replace(tzinfo=None).isoformat(),
        }
    else:
        entry = {
            call.role: {name: value for name, value in _fields(call).items() if name != "role"}
        }
    return json.dumps({**entry, "reply": reply}, default=_fields).encode() + b"\n"


def _fields(value: Any) -> dict[str, Any]:
    return {name: getattr(value, name) for name in value.__dataclass_fields__}


def _entries(lines: Iterable[bytes]) -> Iterator[dict[str, Any]]:
    """Yield the entries, skipping a line that a crash tore. Its call is made again."""
    for line in lines:
        try:
            entry = json.loads(line)
        except ValueError:
            continue
        if isinstance(entry, dict) and "reply" in entry:
            yield entry


def _record(entry: dict[str, Any]) -> Record:
    case = Case(**{**entry["case"], "item": Item(**entry["case"]["item"])})
    reply, received = Reply(**entry["reply"]), datetime.fromisoformat(entry["received"])
    asked = entry["id"], entry["probe"], Arm(*entry["arm"]), case, entry["prompt"]
    return Record(*asked, reply, received, history=entry.get("history", ()))


def _follow_up(role: Role, fields: dict[str, Any]) -> FollowUp:
    trial_id, model, task, version, attempt, request = fields.values()
    return FollowUp(role, trial_id, model, task, version, attempt, Request(**request))
