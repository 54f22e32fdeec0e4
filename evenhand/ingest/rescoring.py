"""Rescoring stored replies after a parser has changed or a download has arrived."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from evenhand import probes
from evenhand.core import sharing
from evenhand.core.audit import Audit
from evenhand.core.trial import Item
from evenhand.files.downloads import DownloadError
from evenhand.ingest import scoring
from evenhand.ingest.records import Record, labelled
from evenhand.probekit.protocols import RestoresItems
from evenhand.store import audits, calls, items, readings, trials
from evenhand.store.connection import transaction

_RESCORE_BATCH = 5000
_RETRY_SECONDS = 300
"""How long a download that failed is left alone."""


def refresh(audit: Audit) -> Audit:
    """Rescore an audit if it needs it, and return it as it then stands.

    Call this where an audit is opened: nothing else that reads results writes to the store.
    """
    if audit.state == "running" or sharing.read_only():
        return audit
    period = int(time.time() / _RETRY_SECONDS)
    changed, waiting = _try_rescore(audit.id, audit.revision, period)
    return replace(audits.get(audit.id) if changed else audit, waiting=waiting)


@lru_cache(maxsize=256)
def _try_rescore(audit_id: str, _revision: int, _period: int) -> tuple[bool, str]:
    """Return whether the audit may have changed, and why a download failed."""
    try:
        return rescore(audit_id) > 0, ""
    except DownloadError as error:
        return True, str(error)


def rescore(audit_id: str) -> int:
    """Read again the replies that an older parser read, or whose items were still to download.

    Returns how many. Raises `DownloadError` if the items still cannot be had.
    """
    versions = {name: scoring.version(name) for name in probes.all_probes()}
    ids = trials.outdated(audit_id, versions)
    score_again(audit_id, ids)
    return len(ids)


def score_again(audit_id: str, ids: Sequence[str]) -> None:
    waited: set[str] = set()
    for start in range(0, len(ids), _RESCORE_BATCH):
        part = ids[start : start + _RESCORE_BATCH]
        raw, read = calls.read(audit_id, part), readings.read(audit_id, part)
        restored: dict[str, list[Item]] = defaultdict(list)
        batch = []
        for trial in trials.read(audit_id, part):
            case = trial.case
            if not case.item.data and isinstance(probe := probes.get(trial.probe), RestoresItems):
                case = probe.restore(case)
                restored[trial.probe].append(case.item)
            call = raw[trial.id]
            stored = trial.id, trial.probe, trial.arm, case, call.prompt, call.reply
            batch.append(Record(*stored, readings=read[trial.id], history=call.history))
        scored = labelled(batch)
        with transaction():
            for name, found in restored.items():
                items.write(audit_id, name, found)
            scored.store_scores(audit_id)
        waited.update(restored)
    if waited:
        _list_sets(audit_id, waited)


def _list_sets(audit_id: str, probe_names: Iterable[str]) -> None:
    """List the sets afresh: a trial that waited for its item may belong to another."""
    sets = dict(audits.get(audit_id).sets)
    for name in probe_names:
        known = {info.name: info for info in probes.get(name).sets.offered()} | dict(sets[name])
        in_use = set(trials.frame(audit_id, name)["set"])
        sets[name] = {set_name: info for set_name, info in known.items() if set_name in in_use}
    audits.update(audit_id, sets=sets)
