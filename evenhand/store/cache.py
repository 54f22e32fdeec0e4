"""Results kept until their audit or our code changes, in memory and on disk."""

import pickle
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import pyarrow as pa

from evenhand import probes
from evenhand.core import atomic, paths
from evenhand.core.audit import Audit
from evenhand.core.digest import digest
from evenhand.store.connection import QUERIES

T = TypeVar("T")

_KEPT_IN_MEMORY = 64
_LIVE_SHARE = 0.1
"""The most of its time that a live page spends on one result, so that the run keeps its pace."""


class _Entry(NamedTuple):
    stamp: str
    value: Any
    good_until: float = 0.0


_memory: dict[Path, _Entry] = {}
_computing = threading.RLock()


def cached(audit: Audit, key: object, compute: Callable[[], T], *, labels: bool = False) -> T:
    """Return `compute()`, or its cached value. Treat the value as read-only.

    `key` is plain JSON. Set `labels` where the value also depends on the audit's labels.
    """
    path, stamp = _place(audit, key, labels)
    running = audit.state == "running"
    entry = _memory.get(path)
    if entry and (entry.stamp == stamp or (running and time.monotonic() < entry.good_until)):
        return entry.value
    # One at a time: two tabs then share the work, and large audits do not add up in memory.
    with _computing:
        entry = _memory.pop(path, None)
        if not (entry and entry.stamp == stamp):
            entry = _read(path, stamp) or _compute(path, stamp, compute, keep=not running)
        _memory[path] = entry
        if len(_memory) > _KEPT_IN_MEMORY:
            del _memory[next(iter(_memory))]
    return entry.value


def stored(audit: Audit, key: object) -> Any:
    """Return what `cached` holds, or None, for a value too slow to compute unasked."""
    path, stamp = _place(audit, key, labels=False)
    entry = _memory.get(path)
    entry = entry if entry and entry.stamp == stamp else _read(path, stamp)
    return entry and entry.value


def _place(audit: Audit, key: object, labels: bool) -> tuple[Path, str]:
    """Return a value's file, and the stamp that it must have to be current."""
    revisions = audit.revision, labels and audit.label_revision
    spec = audit.spec and audit.spec.as_json()
    stamp = digest(_code(), str(audit.created), revisions, spec, audit.state == "running")
    return paths.home("cache") / audit.id / f"{digest(key)}.pickle", stamp


def _read(path: Path, stamp: str) -> _Entry | None:
    with suppress(OSError, EOFError, pickle.UnpicklingError), path.open("rb") as file:
        if file.read(len(stamp)) == stamp.encode():
            return _Entry(stamp, pickle.load(file))
    return None


def _compute(path: Path, stamp: str, compute: Callable[[], Any], *, keep: bool) -> _Entry:
    started, spent = time.monotonic(), time.thread_time()
    value = compute()
    pa.default_memory_pool().release_unused()  # Otherwise large results add up in memory.
    if not keep:
        return _Entry(stamp, value, started + (time.thread_time() - spent) / _LIVE_SHARE)
    with suppress(OSError):  # A full disk costs only the cache.
        path.parent.mkdir(exist_ok=True)
        with atomic.replacing(path) as draft, draft.open("wb") as file:
            file.write(stamp.encode())
            pickle.dump(value, file)
    return _Entry(stamp, value)


@cache
def _code() -> str:
    """Return a fingerprint of the engine, the probe plug-ins and the libraries behind a result."""
    sources = [*probes.source_files(), *sorted([*QUERIES.iterdir(), *paths.DATA.glob("*/*.yaml")])]
    changed = [(str(source), source.stat().st_mtime_ns) for source in sources]
    return digest(changed, sys.version, version("pandas"), version("numpy"))
