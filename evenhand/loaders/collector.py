"""Gathering a load's trials into the store, a batch at a time."""

import hashlib
from collections import defaultdict, deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Self

from evenhand import ingest
from evenhand.core.trial import Item, SetInfo
from evenhand.loaders.base import LoadedTrial
from evenhand.store import items
from evenhand.store.connection import ROW_GROUP, transaction

BATCH_ROWS = ROW_GROUP
BATCH_CHARACTERS = 32 * 1024**2
_WRITERS = 2


class Collector:
    """Keeps each trial once. Another reply to the same case becomes its next sample.

    While one batch is read, other threads label and store those before it, which mostly runs
    outside Python. Leaving the `with` block waits for those threads.
    """

    def __init__(self, audit_id: str) -> None:
        self.audit_id = audit_id
        self.sets: dict[str, dict[str, SetInfo]] = defaultdict(dict)
        self.kept = 0
        self.repeated = 0
        self.waiting = 0
        self._sum = 0
        self._ids: set[int] = set()
        self._contents: set[int] = set()
        self._items: set[int] = set()
        self._next_sample: dict[str, int] = {}
        self._records: list[ingest.Record] = []
        self._new_items: dict[str, list[Item]] = defaultdict(list)
        self._characters = 0
        self._writers = ThreadPoolExecutor(_WRITERS)
        self._writing: deque[Future[None]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        try:
            if error is None:
                self._flush()
                self._writing[-1].result()
        finally:
            self._writers.shutdown()

    @property
    def fingerprint(self) -> str:
        """Return a checksum of the trials that ignores their order and file format."""
        return f"{self._sum % 2**64:016x}"

    def add(self, trial: LoadedTrial) -> None:
        case, reply, item = trial.case, trial.reply, trial.case.item
        unit = "\0".join((trial.probe, item.set, *trial.arm, case.stage, case.unit))
        texts = (trial.prompt, reply.reasoning, reply.content, reply.finish_reason or "")
        content = _hash(unit, str(case.sample), *texts)
        if content in self._contents:
            self.repeated += 1
            return
        self._contents.add(content)
        self._sum += content + (_hash(str(content), repr(trial.labels)) if trial.labels else 0)

        while (key := _hash(unit, str(case.sample))) in self._ids:
            case = replace(case, sample=max(case.sample, self._next_sample.get(unit, 0)) + 1)
            self._next_sample[unit] = case.sample
        self._ids.add(key)
        if (item_key := hash(named := (trial.probe, item.set, item.id))) not in self._items:
            self._items.add(item_key)
            self._new_items[trial.probe].append(item)
            self._sum += _hash(*named, repr(item.data))
            self.sets[trial.probe].setdefault(trial.set.name, trial.set)

        self._records.append(
            ingest.Record(
                f"{key:016x}", trial.probe, trial.arm, case, trial.prompt, reply, None, trial.labels
            )
        )
        self.kept += 1
        self.waiting += not item.data
        self._characters += sum(map(len, texts))
        if len(self._records) >= BATCH_ROWS or self._characters >= BATCH_CHARACTERS:
            self._flush()

    def _flush(self) -> None:
        if len(self._writing) == _WRITERS:
            self._writing.popleft().result()
        work = self._new_items, self._records, list(self._writing)
        self._writing.append(self._writers.submit(self._store, *work))
        self._new_items, self._records, self._characters = defaultdict(list), [], 0

    def _store(
        self,
        new_items: dict[str, list[Item]],
        records: list[ingest.Record],
        earlier: list[Future[None]],
    ) -> None:
        batch = ingest.Batch(records)
        for writing in earlier:  # Trials are stored in the file's order, and none after a failure.
            writing.result()
        with transaction():
            for probe, new in new_items.items():
                items.write(self.audit_id, probe, new, fresh=True)
            batch.store(self.audit_id, fresh=True)


def _hash(*parts: str) -> int:
    return int.from_bytes(hashlib.sha256("\0".join(parts).encode("utf-8", "replace")).digest()[:8])
