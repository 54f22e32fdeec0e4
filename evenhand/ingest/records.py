"""Scoring and storing replies, from a run or a file."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from itertools import chain
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from evenhand.core.messages import History, Reply, transcript
from evenhand.core.trial import Arm, Case, Item, Reading
from evenhand.ingest import scoring
from evenhand.store import audits, batches, calls, items, labels, readings, trials
from evenhand.store.connection import transaction
from evenhand.traces import rules


class Record(NamedTuple):
    """A trial with its reply, not yet read."""

    id: str
    probe: str
    arm: Arm
    case: Case
    prompt: str
    reply: Reply
    received: datetime | None = None
    """In UTC, without a zone."""
    labels: Mapping[str, Mapping[str, float]] = MappingProxyType({})
    """A loaded file's own labels, by labeller and then by label."""
    readings: Sequence[Reading] = ()
    """Oldest first. Storing a record drops any others: they were of the reply that it replaces."""
    history: History = ()


class Batch:
    """Records on their way to the store. Only `store` and `store_scores` need its lock."""

    def __init__(self) -> None:
        self._calls = batches.Rows(calls.SCHEMA)
        self._trials = batches.Rows(trials.SCHEMA)
        self._labels: list[labels.Labels] = []
        self._readings: list[tuple[str, Reading]] = []
        self._traces: dict[str, str] = {}
        self._items: list[Mapping[str, object]] = []
        self._by_rules: list[Mapping[str, float]] = []

    def add(self, record: Record) -> None:
        """Score a record, whose id must be new to the batch."""
        trial_id, probe, arm, case, prompt, reply, received, given, read, history = record
        asked = transcript(history, prompt) if history else prompt
        trial, trace = scoring.score(trial_id, probe, arm, case, reply, asked, read)
        self._readings += [(trial_id, reading) for reading in read]
        call = calls.Call(trial_id, arm.model, prompt, reply, received, history=history)
        self._calls.append(calls.cells(call))
        self._trials.append(trials.cells(trial))
        if trace:
            self._traces[trial_id] = trace
            self._items.append(case.item.data)
        for labeller, values in given.items():
            for task, marks in labels.by_task(values).items():
                self._labels.append(labels.Labels(trial_id, labeller, labels.LOADED, marks, task))

    def label(self) -> None:
        """Apply the rules to the traces, once all records are added."""
        self._by_rules = rules.label_all(list(self._traces.values()), self._items)

    def store(self, audit_id: str, *, fresh: bool = False) -> None:
        """Store all or none. Storing a record again changes nothing.

        The caller stores the items. `fresh` promises that no id is stored yet, which saves a scan.
        """
        if self._calls:
            with transaction():
                calls.write(audit_id, table := self._calls.table(), fresh=fresh)
                if not fresh:
                    readings.remove(audit_id, table["id"].to_pylist())
                readings.write(audit_id, self._readings)
                self.store_scores(audit_id, fresh=fresh)

    def store_scores(self, audit_id: str, *, fresh: bool = False) -> None:
        """Store the scores and labels, and leave the replies as they are stored."""
        trials.write(audit_id, self._trials.table(), fresh=fresh)
        by_rules = (
            labels.Labels(trial_id, "rules", str(rules.VERSION), marks)
            for trial_id, marks in zip(self._traces, self._by_rules, strict=True)
        )
        labels.write(audit_id, chain(by_rules, self._labels), fresh=fresh)
        audits.trials_changed(audit_id)


def labelled(records: Iterable[Record]) -> Batch:
    """Return records as a scored and labelled batch. Of two with one id, the last counts."""
    batch = Batch()
    for record in {record.id: record for record in records}.values():
        batch.add(record)
    batch.label()
    return batch


def ingest(audit_id: str, records: Iterable[Record]) -> None:
    labelled(records).store(audit_id)


def store_alike(
    audit_id: str, records: Iterable[Record], places: np.ndarray, own: Mapping[str, Sequence[str]]
) -> None:
    """Store many new trials without traces, of which few differ in what a parser sees.

    Each is a copy of the record at its place, with its `own` id, item, unit and cluster.
    """
    batch = Batch()
    for record in records:
        batch.add(record)
    with transaction():
        calls.write(audit_id, batches.repeated(batch._calls.table(), places, own), fresh=True)
        trials.write(audit_id, batches.repeated(batch._trials.table(), places, own), fresh=True)
        audits.trials_changed(audit_id)


def store_new(audit_id: str, new_items: Mapping[str, Iterable[Item]], batch: Batch) -> None:
    """Label and store a batch with its items, by probe. None of them may be stored yet."""
    batch.label()
    with transaction():
        for probe, own in new_items.items():
            items.write(audit_id, probe, own, fresh=True)
        batch.store(audit_id, fresh=True)
