"""Move replies through the journal into the store, retrying while that is unavailable."""

import asyncio
import threading
from collections.abc import Callable
from time import monotonic
from typing import Any, TypeVar

from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Reply
from evenhand.runs import journal
from evenhand.runs.progress import Progress
from evenhand.store.connection import StoreError

T = TypeVar("T")

FLUSH_SECONDS = 1.0
PATIENCE = 120.0
"""How long a step that cannot do without the store, or without disk space, waits for it."""


class Recorder:
    def __init__(self, audit_id: str, progress: Progress, halt: Callable[[str], None]) -> None:
        """Set up a recorder. `halt` is called when replies can no longer be kept."""
        self.impatient = threading.Event()
        self._journal = journal.Journal(audit_id)
        self._progress = progress
        self._halt = halt
        self._flushing = asyncio.Lock()

    def keep(self, call: journal.Call, reply: Reply) -> None:
        self._progress.calls += not reply.error
        try:
            self._journal.append(call, reply)
        except OSError as error:
            self._halt(_cause(error))

    async def keep_flushing(self) -> None:
        """Flush periodically. While the store is busy, the journal grows."""
        while True:
            await asyncio.sleep(FLUSH_SECONDS)
            try:
                await self._flush()
            except (StoreError, OSError) as error:
                self._progress.note = _cause(error)

    async def flush(self) -> None:
        """Return once every reply so far is in the store."""
        since = monotonic()
        while True:
            try:
                return await self._flush()
            except (StoreError, OSError) as error:
                await asyncio.to_thread(self._wait, error, since)

    def with_retries(self, step: Callable[..., T], *arguments: Any, **keywords: Any) -> T:
        """Call a store operation with retries. It blocks, so run it on a thread."""
        since = monotonic()
        while True:
            try:
                result = step(*arguments, **keywords)
            except (StoreError, OSError) as error:
                self._wait(error, since)
            else:
                self._progress.note = ""
                return result

    async def _flush(self) -> None:
        async with self._flushing:
            try:
                self._journal.write()
            finally:
                self._journal.close()
            audit_id = self._journal.audit_id
            await asyncio.to_thread(journal.store, audit_id, journal.segments(audit_id))
            self._progress.note = ""

    def _wait(self, error: Exception, since: float) -> None:
        self._progress.note = _cause(error)
        # Stop ends the wait, unless it would lose replies that are only in memory.
        stopped = self._progress.stopping and not self._journal.unwritten
        if stopped or monotonic() - since > PATIENCE or self.impatient.wait(0.5):
            raise EvenhandError(f"{_cause(error)} Resuming stores what is in the journal.")


def _cause(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"The disk would not take more ({error.strerror}). Free some space, then resume."
    return str(error)
