"""Labelling an audit's traces with the local model, in batches that are stored as they finish."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from evenhand.core.behaviours import LOCAL
from evenhand.core.errors import EvenhandError
from evenhand.core.jobs import Job
from evenhand.store import audits, labels
from evenhand.store.connection import transaction
from evenhand.traces import material
from evenhand.traces.local import VERSION, encoder, features, job, model, teaching, vectors
from evenhand.traces.local.features import Embed
from evenhand.traces.material import Material

_BATCH = 400
"""Traces in one write. Each write makes the pages compute their analyses again."""
_PART = 20
_THREADS = min(os.cpu_count() or 1, 4)


def label(audit_id: str) -> None:
    """Take an audit out of the queue, and label its pending traces until asked to stop."""
    own = job.for_audit(audit_id)
    with suppress(FileNotFoundError), own.lock():  # It may be deleted meanwhile.
        (own.folder / job.QUEUED).unlink(missing_ok=True)
        try:
            _label_pending(audit_id, own)
        except encoder.EncoderError as error:
            own.report(job.Status(problem=str(error)))


def _label_pending(audit_id: str, own: Job) -> None:
    if not encoder.is_available():
        own.report(job.Status(step="downloading the sentence encoder"))
    encoder.fetch()
    ids = job.pending(audit_id)
    total = len(labels.unlabelled(audit_id, LOCAL, version=""))
    with vectors.cached(audit_id) as embed:
        for start in range(0, len(ids), _BATCH):
            if _should_stop(own):
                return
            done = total - len(ids) + start
            _label_batch(audit_id, own, embed, ids[start : start + _BATCH], done, total)
    if not _should_stop(own):
        own.report(job.Status(total, total, step="applying what it was taught"))
        with suppress(EvenhandError):  # The audit or its teacher's labels may be gone.
            teaching.renew(audits.get(audit_id))


def _should_stop(own: Job) -> bool:
    """Return whether a stop was asked for, or the audit was deleted with its folder."""
    return bool(own.stop_asked()) or not own.folder.exists()


def _label_batch(
    audit_id: str, own: Job, embed: Embed, ids: Sequence[str], done: int, total: int
) -> None:
    own.report(job.Status(done, total))
    shown = material.read(audit_id, ids)
    ids = list(shown)
    parts = [ids[start : start + _PART] for start in range(0, len(ids), _PART)]
    rows: list[labels.Labels] = []
    with ThreadPoolExecutor(_THREADS) as pool:
        for part in pool.map(partial(_label, shown, embed), parts):
            rows += part
            if _should_stop(own):
                pool.shutdown(cancel_futures=True)
                break
            own.report(job.Status(done + len(rows), total))
    with transaction():
        if any(audit.id == audit_id for audit in audits.listing()):  # It may be deleted by now.
            labels.write(audit_id, rows)


def _label(shown: Mapping[str, Material], embed: Embed, ids: Sequence[str]) -> list[labels.Labels]:
    found = features.for_traces([shown[i] for i in ids], embed)
    return [
        labels.Labels(trial, LOCAL, VERSION, marks, evidence=evidence)
        for trial, (marks, evidence) in zip(ids, map(model.load().predict, found), strict=True)
    ]
