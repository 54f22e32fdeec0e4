"""Labelling an audit's traces with the local model, in batches that are stored as they finish."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from evenhand.core.behaviours import LOCAL
from evenhand.store import audits, labels
from evenhand.store.connection import transaction
from evenhand.traces import material
from evenhand.traces.local import VERSION, encoder, features, job, model
from evenhand.traces.material import Material

_BATCH = 400
"""Traces in one write. Each write makes the pages compute their analyses again."""
_PART = 20
_THREADS = min(os.cpu_count() or 1, 4)


def label_pending(audit_id: str) -> None:
    """Label the pending traces, until asked to stop. The caller has claimed the audit."""
    if not encoder.is_available():
        job.Status(step="downloading the sentence encoder").write(audit_id)
    encoder.fetch()
    ids = job.pending(audit_id)
    total = len(labels.unlabelled(audit_id, LOCAL, version=""))
    for start in range(0, len(ids), _BATCH):
        if job.should_stop(audit_id):
            return
        _label_batch(audit_id, ids[start : start + _BATCH], total - len(ids) + start, total)


def _label_batch(audit_id: str, ids: Sequence[str], done: int, total: int) -> None:
    job.Status(done, total).write(audit_id)
    shown = material.read(audit_id, ids)
    ids = list(shown)
    parts = [ids[start : start + _PART] for start in range(0, len(ids), _PART)]
    rows: list[labels.Labels] = []
    with ThreadPoolExecutor(_THREADS) as pool:
        for part in pool.map(partial(_label, shown), parts):
            rows += part
            if job.should_stop(audit_id):
                pool.shutdown(cancel_futures=True)
                break
            job.Status(done + len(rows), total).write(audit_id)
    with transaction():
        if any(audit.id == audit_id for audit in audits.listing()):  # It may be deleted by now.
            labels.write(audit_id, rows)


def _label(shown: Mapping[str, Material], ids: Sequence[str]) -> list[labels.Labels]:
    found = features.extract([shown[i].trace for i in ids], [shown[i].task for i in ids])
    return [
        labels.Labels(trial, LOCAL, VERSION, marks, evidence=evidence)
        for trial, (marks, evidence) in zip(ids, map(model.load().predict, found), strict=True)
    ]
