"""Bringing replies into the store, whether they ran here or came from a file."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from evenhand import probes, scoring
from evenhand.models.messages import Reply
from evenhand.probes.trial import Arm, Case, Item
from evenhand.store import audits, calls, items, labels, trials
from evenhand.store.connection import transaction
from evenhand.traces import rules

_RESCORE_BATCH = 5000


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
        self._scored, self._marks = _read(self._records)
        self._marks += [
            labels.Labels(record.id, labeller, labels.LOADED, values)
            for record in self._records
            for labeller, values in record.labels.items()
        ]

    def store(self, audit_id: str, *, fresh: bool = False) -> None:
        """Store all or none. Storing a record again changes nothing.

        The caller stores the items. `fresh` promises that no id is stored yet, which saves a scan.
        """
        raw = [calls.Call(r.id, r.arm.model, r.prompt, r.reply, r.received) for r in self._records]
        if raw:
            with transaction():
                calls.write(audit_id, raw, fresh=fresh)
                _store(audit_id, self._scored, self._marks, fresh=fresh)


def ingest(audit_id: str, records: Iterable[Record]) -> None:
    Batch(records).store(audit_id)


def rescore(audit_id: str) -> int:
    """Read again the replies that an older parser read, or whose items were still to download.

    Returns how many. Raises `DownloadError` if the items still cannot be had.
    """
    versions = {name: scoring.version(name) for name in probes.all_probes()}
    ids = trials.outdated(audit_id, versions)
    waited: set[str] = set()
    for start in range(0, len(ids), _RESCORE_BATCH):
        part = ids[start : start + _RESCORE_BATCH]
        raw = calls.read(audit_id, part)
        restored: dict[str, list[Item]] = defaultdict(list)
        batch = []
        for trial in trials.read(audit_id, part):
            case = trial.case
            if not case.item.data:
                case = probes.get(trial.probe).restore(case)
                restored[trial.probe].append(case.item)
            batch.append(Record(trial.id, trial.probe, trial.arm, case, "", raw[trial.id].reply))
        scored, marks = _read(batch)
        with transaction():
            for probe, found in restored.items():
                items.write(audit_id, probe, found)
            _store(audit_id, scored, marks, fresh=False)
        waited.update(restored)
    if waited:
        _list_sets(audit_id, waited)
    return len(ids)


def _list_sets(audit_id: str, probe_names: Iterable[str]) -> None:
    """A trial that waited for its item may turn out to belong to another set."""
    sets = dict(audits.get(audit_id).sets)
    for name in probe_names:
        known = {info.name: info for info in probes.get(name).offered()} | dict(sets[name])
        in_use = set(trials.frame(audit_id, name)["set"])
        sets[name] = {set_name: info for set_name, info in known.items() if set_name in in_use}
    audits.update(audit_id, sets=sets)


def _read(batch: Sequence[Record]) -> tuple[list[trials.Trial], list[labels.Labels]]:
    read = [scoring.score(r.id, r.probe, r.arm, r.case, r.reply) for r in batch]
    traced = [(trial, trace) for trial, trace in read if trace]
    found = rules.label_all([trace for _, trace in traced], [t.case.item.data for t, _ in traced])
    marks = [
        labels.Labels(trial.id, "rules", str(rules.VERSION), values)
        for (trial, _), values in zip(traced, found, strict=True)
    ]
    return [trial for trial, _ in read], marks


def _store(
    audit_id: str, scored: list[trials.Trial], marks: list[labels.Labels], *, fresh: bool
) -> None:
    trials.write(audit_id, scored, fresh=fresh)
    labels.write(audit_id, marks, fresh=fresh)
    audits.trials_changed(audit_id)
