"""Scoring and storing replies, from a run or a file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain

import pyarrow as pa

from evenhand.core.messages import Reply
from evenhand.core.trial import Arm, Case
from evenhand.ingest import scoring
from evenhand.store import audits, calls, labels, trials
from evenhand.store.connection import transaction
from evenhand.traces import rules


@dataclass(frozen=True, slots=True)
class Record:
    """A trial with its reply, not yet read."""

    id: str
    probe: str
    arm: Arm
    case: Case
    prompt: str
    reply: Reply
    received: datetime | None = None
    """In UTC, without a zone."""
    labels: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """A loaded file's own labels, by labeller and then by label."""


class Batch:
    """Records on their way to the store. Only `store` and `store_scores` need its lock.

    They are held as Arrow tables. Kept as objects, a large batch has the garbage collector take
    a third of a load's time.
    """

    def __init__(self) -> None:
        self._calls: list[pa.Table] = []
        self._trials: list[pa.Table] = []
        self._labels: list[labels.Labels] = []
        self._traces: dict[str, str] = {}
        self._items: list[Mapping[str, object]] = []
        self._by_rules: list[dict[str, float]] = []

    def add(self, records: Sequence[Record]) -> None:
        """Score records, whose ids must be new to the batch."""
        read = [scoring.score(r.id, r.probe, r.arm, r.case, r.reply) for r in records]
        raw = [calls.Call(r.id, r.arm.model, r.prompt, r.reply, r.received) for r in records]
        self._calls.append(calls.table(raw))
        self._trials.append(trials.table([trial for trial, _ in read]))
        self._traces |= {trial.id: trace for trial, trace in read if trace}
        self._items += [trial.case.item.data for trial, trace in read if trace]
        self._labels += [
            labels.Labels(record.id, labeller, labels.LOADED, marks, task)
            for record in records
            for labeller, values in record.labels.items()
            for task, marks in labels.by_task(values).items()
        ]

    def label(self) -> None:
        """Apply the rules to the traces, once all records are added."""
        self._by_rules = rules.label_all(list(self._traces.values()), self._items)

    def store(self, audit_id: str, *, fresh: bool = False) -> None:
        """Store all or none. Storing a record again changes nothing.

        The caller stores the items. `fresh` promises that no id is stored yet, which saves a scan.
        """
        if any(self._calls):
            with transaction():
                calls.write(audit_id, _joined(self._calls), fresh=fresh)
                self.store_scores(audit_id, fresh=fresh)

    def store_scores(self, audit_id: str, *, fresh: bool = False) -> None:
        """Store the scores and labels, and leave the replies as they are stored."""
        trials.write(audit_id, _joined(self._trials), fresh=fresh)
        by_rules = (
            labels.Labels(trial_id, "rules", str(rules.VERSION), marks)
            for trial_id, marks in zip(self._traces, self._by_rules, strict=True)
        )
        labels.write(audit_id, chain(by_rules, self._labels), fresh=fresh)
        audits.trials_changed(audit_id)


def labelled(records: Iterable[Record]) -> Batch:
    """Return records as a scored and labelled batch. Of two with one id, the last counts."""
    batch = Batch()
    batch.add(list({record.id: record for record in records}.values()))
    batch.label()
    return batch


def ingest(audit_id: str, records: Iterable[Record]) -> None:
    labelled(records).store(audit_id)


def _joined(tables: Sequence[pa.Table]) -> pa.Table:
    return pa.concat_tables(tables).combine_chunks()
