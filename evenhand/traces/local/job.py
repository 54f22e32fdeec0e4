"""Queueing, watching and stopping the work of giving an audit its `local` labels."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from evenhand.core import paths, sharing
from evenhand.core.behaviours import LOCAL
from evenhand.core.errors import EvenhandError
from evenhand.core.jobs import Job
from evenhand.store import labels
from evenhand.traces.local import VERSION, encoder, is_own_version

_FOLDER, QUEUED = "labelling", "queued"


@dataclass(frozen=True)
class Status:
    """How labelling stands, or how it last ended."""

    done: int = 0
    total: int = 0
    step: str = ""
    """What the worker is doing, if it is not labelling yet."""
    problem: str = ""

    @property
    def sentence(self) -> str:
        return self.step or f"{self.done:,} of {self.total:,} traces"


def for_audit(audit_id: str) -> Job:
    """Return an audit's labelling, which has a lock, a stop flag and progress of its own."""
    return Job(paths.home("runs") / audit_id / _FOLDER)


def status(audit_id: str) -> Status:
    return Status(**for_audit(audit_id).progress())


def pending(audit_id: str) -> list[str]:
    """Return the ids of the traces that the current weights have not labelled."""
    stored = labels.labellers(audit_id).get(LOCAL)
    if stored and not all(map(is_own_version, stored.versions)):
        return []  # A judge or a file has the name, and its labels stay.
    return labels.unlabelled(audit_id, LOCAL, VERSION)


def follow(audit_id: str) -> None:
    """Queue the audit after a run or a load, if it has work. A failure here fails neither."""
    with suppress(OSError, EvenhandError):
        if encoder.is_enabled() and pending(audit_id):
            start(audit_id)


def start(audit_id: str) -> None:
    """Queue the audit, and launch the worker unless it is running. Do not wait for the labels."""
    sharing.refuse("label traces")
    encoder.check_enabled()
    worker, own = _worker(), Job(paths.home("runs", audit_id, _FOLDER))
    own.clear_stop()
    with worker.start_lock():
        is_busy = worker.is_running()
        if not own.is_running():
            own.report(Status(step="waiting for another audit's labels" if is_busy else "starting"))
        (own.folder / QUEUED).touch()
        if not is_busy:
            environment = os.environ | {"OMP_NUM_THREADS": "1"}
            worker.launch("evenhand.traces.local", str(worker.folder), environment=environment)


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
    """Take the audit out of the queue, or stop its labelling. Labels already given are kept."""
    sharing.refuse("stop labelling")
    own = for_audit(audit_id)
    own.stop()
    (own.folder / QUEUED).unlink(missing_ok=True)


def is_running(audit_id: str) -> bool:
    """Return whether the audit is being labelled, or waits for its turn."""
    own = for_audit(audit_id)
    return ((own.folder / QUEUED).exists() and _worker().is_running()) or own.is_running()


def next_in_queue() -> str | None:
    """Return the audit that was queued last, as the one that a user is likeliest to look at."""
    queued = {}
    for marker in paths.home("runs").glob(f"*/{_FOLDER}/{QUEUED}"):
        with suppress(FileNotFoundError):
            queued[marker.parents[1].name] = marker.stat().st_mtime
    return max(queued, key=queued.__getitem__, default=None)


def _worker() -> Job:
    return Job(paths.home(_FOLDER))
