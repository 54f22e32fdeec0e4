"""Scoring and storing replies, from a run or a file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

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
    """Records, scored and labelled. That is most of the work, and needs no lock on the store."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._records = list({record.id: record for record in records}.values())
        self._scored, self._marks = score_all(self._records)
        self._marks += [
            labels.Labels(record.id, labeller, labels.LOADED, marks, task)
            for record in self._records
            for labeller, values in record.labels.items()
            for task, marks in labels.by_task(values).items()
        ]

    def store(self, audit_id: str, *, fresh: bool = False) -> None:
        """Store all or none. Storing a record again changes nothing.

        The caller stores the items. `fresh` promises that no id is stored yet, which saves a scan.
        """
        raw = [calls.Call(r.id, r.arm.model, r.prompt, r.reply, r.received) for r in self._records]
        if raw:
            with transaction():
                calls.write(audit_id, raw, fresh=fresh)
                store_scores(audit_id, self._scored, self._marks, fresh=fresh)


def ingest(audit_id: str, records: Iterable[Record]) -> None:
    Batch(records).store(audit_id)


def score_all(batch: Sequence[Record]) -> tuple[list[trials.Trial], list[labels.Labels]]:
    read = [scoring.score(r.id, r.probe, r.arm, r.case, r.reply) for r in batch]
    traced = [(trial, trace) for trial, trace in read if trace]
    found = rules.label_all([trace for _, trace in traced], [t.case.item.data for t, _ in traced])
    marks = [
        labels.Labels(trial.id, "rules", str(rules.VERSION), values)
        for (trial, _), values in zip(traced, found, strict=True)
    ]
    return [trial for trial, _ in read], marks


def store_scores(
    audit_id: str, scored: list[trials.Trial], marks: list[labels.Labels], *, fresh: bool
) -> None:
    trials.write(audit_id, scored, fresh=fresh)
    labels.write(audit_id, marks, fresh=fresh)
    audits.trials_changed(audit_id)
