"""Queueing, watching and stopping the work of giving an audit its `local` labels."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock

from evenhand.core import paths, processes, sharing
from evenhand.core.behaviours import LOCAL
from evenhand.core.errors import EvenhandError
from evenhand.files import atomic
from evenhand.store import labels
from evenhand.traces.local import VERSION, encoder, is_own_version, worker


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
    """Queue the audit after a run or a load, if it has work. A failure here fails neither."""
    with suppress(OSError, EvenhandError):
        if encoder.is_enabled() and pending(audit_id):
            start(audit_id)


def start(audit_id: str) -> None:
    """Queue the audit, launch the worker unless it is running, and return at once."""
    sharing.refuse("label traces")
    encoder.check_enabled()
    paths.home("runs", audit_id)
    _file(audit_id, "stop").unlink(missing_ok=True)
    with worker.queue_lock():
        if not processes.is_held(_file(audit_id, "lock")):
            step = "waiting for another audit's labels" if worker.is_alive() else "starting"
            Status(step=step).write(audit_id)
        _file(audit_id, "queued").touch()
        worker.launch()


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
    _file(audit_id, "stop").touch()
    _file(audit_id, "queued").unlink(missing_ok=True)


def should_stop(audit_id: str) -> bool:
    """Return whether the audit's labelling was asked to stop, or the audit was deleted."""
    return _file(audit_id, "stop").exists() or not _file(audit_id, "json").exists()


def is_running(audit_id: str) -> bool:
    """Return whether the audit is being labelled, or waits for its turn."""
    is_waiting = _file(audit_id, "queued").exists() and worker.is_alive()
    return is_waiting or processes.is_held(_file(audit_id, "lock"))


def next_in_queue() -> str | None:
    """Return the audit that was queued last, as the one that a user is likeliest to look at."""
    queued = {}
    for marker in paths.home("runs").glob("*/local.queued"):
        with suppress(FileNotFoundError):
            queued[marker.parent.name] = marker.stat().st_mtime
    return max(queued, key=queued.__getitem__, default=None)


@contextmanager
def claimed(audit_id: str) -> Iterator[None]:
    """Take the audit out of the queue, and count it as running inside the block."""
    with FileLock(_file(audit_id, "lock")):
        _file(audit_id, "queued").unlink(missing_ok=True)
        yield


def _file(audit_id: str, suffix: str) -> Path:
    return paths.home("runs") / audit_id / f"local.{suffix}"
