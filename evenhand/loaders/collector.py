"""Gathering a load's trials into the store, a batch at a time."""

import hashlib
from collections import Counter, defaultdict, deque
from concurrent.futures import Future, ThreadPoolExecutor
from operator import attrgetter
from typing import Self

from evenhand import ingest
from evenhand.core.helper import Helper
from evenhand.core.trial import Case, Item, SetInfo
from evenhand.loaders import matching
from evenhand.loaders.base import LoadedTrial
from evenhand.store.connection import ROW_GROUP

BATCH_ROWS = ROW_GROUP
BATCH_CHARACTERS = 32 * 1024**2
LARGE_BYTES = 16 * 1024**2
"""From this size of files on, a second process saves more time than it takes to start."""
_QUEUED = 3
_USAGE = attrgetter(
    "summarised", "refusal", "error", "served_model", "arguments",
    "input_tokens", "output_tokens", "reasoning_tokens", "cost_usd", "seconds",
)  # fmt: skip


class Collector:
    """Stores trials. Another reply to the same case becomes its next repeat.

    While one batch is read, another thread or process labels and stores those before it.
    Leaving the `with` block waits for that.
    """

    def __init__(self, audit_id: str, size: int) -> None:
        """`size` is that of the files, in bytes."""
        self.audit_id = audit_id
        self.sets: dict[str, dict[str, SetInfo]] = defaultdict(dict)
        self.kept = 0
        self.advice = Counter[str]()
        self.waiting = 0
        self._sum = 0
        self._usage = 0
        self._ids: set[int] = set()
        self._items: set[int] = set()
        self._next_sample: dict[str, int] = {}
        self._batch = ingest.Batch()
        self._new_items: dict[str, list[Item]] = defaultdict(list)
        self._rows = self._characters = 0
        self._writer = Helper() if size >= LARGE_BYTES else ThreadPoolExecutor(1)
        self._writing: deque[Future[None]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        try:
            if error is None:
                self._flush()
                for writing in self._writing:
                    writing.result()
        finally:
            self._writer.shutdown(cancel_futures=True)

    @property
    def fingerprint(self) -> str:
        """Return a checksum of the trials that ignores their order and file format."""
        return f"{self._sum % 2**64:016x}"

    @property
    def usage_fingerprint(self) -> str:
        """Return the same for the rest of what is stored, such as conditions, tokens and times."""
        return f"{self._usage % 2**64:016x}"

    def add(self, trial: LoadedTrial, content: int) -> None:
        """Store a trial. `content` is its `content_hash`."""
        case, reply, item = trial.case, trial.reply, trial.case.item
        self._sum += content + (_hash(str(content), repr(trial.labels)) if trial.labels else 0)
        if any(rarer := (trial.readings, reply.tool_calls, trial.history)):
            self._sum += _hash(str(content), repr(rarer))
        self._usage += _hash(repr((content, case.cluster, case.conditions, _USAGE(reply))))

        place = unit = _place(trial, case)
        while (key := _hash(place, str(case.sample))) in self._ids:
            self._next_sample[unit] = max(case.sample, self._next_sample.get(unit, 0)) + 1
            case = matching.repeat_of(trial.probe, trial.case, self._next_sample[unit])
            place = _place(trial, case)
        self._ids.add(key)
        if (item_key := hash(named := (trial.probe, item.set, item.id))) not in self._items:
            self._items.add(item_key)
            self._new_items[trial.probe].append(item)
            self._sum += _hash(*named, repr(item.data))
            self.sets[trial.probe].setdefault(trial.set.name, trial.set)

        asked = f"{key:016x}", trial.probe, trial.arm, case, trial.prompt
        self._batch.add(
            ingest.Record(*asked, reply, None, trial.labels, trial.readings, trial.history)
        )
        self.kept += 1
        self._rows += 1
        self.waiting += not item.data
        self._characters += len(trial.prompt) + len(reply.reasoning) + len(reply.content)
        if trial.advice:
            self.advice[trial.advice] += 1
        if self._rows >= BATCH_ROWS or self._characters >= BATCH_CHARACTERS:
            self._flush()

    def _flush(self) -> None:
        if len(self._writing) == _QUEUED:
            self._writing.popleft().result()
        work = self.audit_id, self._new_items, self._batch
        self._writing.append(self._writer.submit(ingest.store_new, *work))
        self._new_items, self._batch = defaultdict(list), ingest.Batch()
        self._rows = self._characters = 0


def content_hash(trial: LoadedTrial) -> int:
    """Return a checksum of who was asked what, and of the reply."""
    reply = trial.reply
    texts = (trial.prompt, reply.reasoning, reply.content, reply.finish_reason or "")
    return _hash(_place(trial, trial.case), str(trial.case.sample), *texts)


def _place(trial: LoadedTrial, case: Case) -> str:
    return "\0".join((trial.probe, case.item.set, *trial.arm, case.stage, case.unit))


def _hash(*parts: str) -> int:
    return int.from_bytes(hashlib.sha256("\0".join(parts).encode("utf-8", "replace")).digest()[:8])
