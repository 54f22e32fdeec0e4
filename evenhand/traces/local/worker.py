"""The one process that labels a store's queued audits, so that many loads do not fill memory."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from evenhand.core import paths, processes

_START_SECONDS = 60
"""How long a worker that was launched counts as alive before it holds its lock."""


def queue_lock() -> FileLock:
    """Return the lock under which audits are queued, and the worker decides to leave."""
    return FileLock(_file("queue"))


def is_alive() -> bool:
    with suppress(FileNotFoundError):
        if time.time() - _file("launched").stat().st_mtime < _START_SECONDS:
            return True
    return processes.is_held(_file("lock"))


def launch() -> None:
    """Launch the worker, unless it is alive. The caller holds `queue_lock`."""
    if is_alive():
        return
    _file("launched").touch()
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    processes.start_worker("evenhand.traces.local", log=_file("log"), environment=environment)


def turns(next_in_queue: Callable[[], str | None]) -> Iterator[str]:
    """Yield queued audits until none is left, and count as the store's worker meanwhile."""
    with FileLock(_file("lock")) as alive:
        _file("launched").unlink(missing_ok=True)
        while True:
            with queue_lock():
                if not (audit_id := next_in_queue()):
                    alive.release()
                    return
            yield audit_id


def _file(suffix: str) -> Path:
    return paths.home("runs") / f"labelling.{suffix}"
