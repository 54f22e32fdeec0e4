"""Audits that are filled in batches, and appear whole or not at all."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

from evenhand.core import paths
from evenhand.core.audit import Origin
from evenhand.core.jobs import Job
from evenhand.store import audits
from evenhand.store.connection import StoreError, connect


@contextmanager
def staged(
    name: str, origin: Origin, *, wanted_id: str | None = None, created: datetime | None = None
) -> Iterator[str]:
    """Yield a new, hidden audit's id. It is removed unless the block changes its state."""
    lock = None
    try:
        with connect():
            sweep()
            taken = {audit.id for audit in audits.listing(loading=True)}
            audit_id = wanted_id if wanted_id and wanted_id not in taken else secrets.token_hex(4)
            lock = Job(paths.home("runs", audit_id)).lock()
            lock.acquire()
            audits.create(name, origin, state="loading", audit_id=audit_id, created=created)
        yield audit_id
    finally:
        if lock:
            lock.release()
            with suppress(StoreError):  # The next sweep then removes it.
                sweep()


def sweep() -> None:
    """Remove what loads left behind when they failed or their process died."""
    with connect():
        for audit in audits.listing(loading=True):
            if audit.state == "loading" and not audits.is_live(audit.id):
                audits.delete(audit.id)
