"""Starting, watching and stopping the worker that gives an audit its `local` labels."""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from evenhand.core import paths, processes, sharing
from evenhand.core.behaviours import LOCAL
from evenhand.core.errors import EvenhandError
from evenhand.files import atomic
from evenhand.store import labels
from evenhand.traces.local import VERSION, encoder, is_own_version

_START_SECONDS = 60
"""How long a worker that was launched counts as running before it has reported."""


@dataclass(frozen=True)
class Status:
    """How labelling stands, or how it last ended."""

    done: int = 0
    total: int = 0
    step: str = ""
    """What the worker is doing, if it is not labelling yet."""
    problem: str = ""
    launched: float = 0.0
    """When a worker was launched that has not reported yet."""

    @property
    def sentence(self) -> str:
        return self.step or f"{self.done:,} of {self.total:,} traces"

    def write(self, audit_id: str) -> None:
        with atomic.replacing(_file(audit_id, "json")) as draft:
            draft.write_text(json.dumps(asdict(self)), encoding="utf-8")


def status(audit_id: str) -> Status:
    try:
        return Status(**json.loads(_file(audit_id, "json").read_bytes()))
    except (OSError, ValueError):
        return Status()


def pending(audit_id: str) -> list[str]:
    """Return the ids of the traces that the current weights have not labelled."""
    stored = labels.labellers(audit_id).get(LOCAL)
    if stored and not all(map(is_own_version, stored.versions)):
        return []  # A judge or a file has the name, and its labels stay.
    return labels.unlabelled(audit_id, LOCAL, VERSION)


def follow(audit_id: str) -> None:
    """Start the worker after a run or a load, if it has work. A failure here fails neither."""
    with suppress(OSError, EvenhandError):
        if encoder.is_enabled() and pending(audit_id):
            start(audit_id)


def start(audit_id: str) -> None:
    """Launch the audit's worker, unless it is running, and return at once."""
    sharing.refuse("label traces")
    encoder.check_enabled()
    paths.home("runs", audit_id)
    _file(audit_id, "stop").unlink(missing_ok=True)
    if is_running(audit_id):
        return
    with _file(audit_id, "log").open("ab") as log:
        Status(step="starting", launched=time.time()).write(audit_id)
        process = subprocess.Popen(
            # -P keeps the working folder, which may be someone else's, off the import path.
            [sys.executable, "-P", "-m", "evenhand.traces.local", audit_id],
            env=os.environ | {"EVENHAND_HOME": os.fspath(paths.home()), "OMP_NUM_THREADS": "1"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            **processes.DETACHED,
        )
    threading.Thread(target=process.wait, daemon=True).start()


def finish(audit_id: str, watch: Callable[[Status], None] = lambda _: None) -> int:
    """Label the pending traces and wait. Return how many are left, as after a stop.

    Raises `EncoderError` if the encoder cannot be had.
    """
    if not pending(audit_id):
        return 0
    start(audit_id)
    while is_running(audit_id):
        watch(status(audit_id))
        time.sleep(0.2)
    if problem := status(audit_id).problem:
        raise encoder.EncoderError(problem)
    return len(pending(audit_id))


def stop(audit_id: str) -> None:
    """Ask the worker to stop. The labels that it has given are kept."""
    sharing.refuse("stop labelling")
    _file(audit_id, "stop").touch()


def should_stop(audit_id: str) -> bool:
    """Return whether the worker was asked to stop, or its audit was deleted."""
    return _file(audit_id, "stop").exists() or not _file(audit_id, "log").exists()


def is_running(audit_id: str) -> bool:
    is_starting = time.time() - status(audit_id).launched < _START_SECONDS
    return is_starting or processes.is_held(lock(audit_id))


def lock(audit_id: str) -> Path:
    """Return the path of the lock that the audit's worker holds."""
    return _file(audit_id, "lock")


def _file(audit_id: str, suffix: str) -> Path:
    return paths.home("runs") / audit_id / f"local.{suffix}"
