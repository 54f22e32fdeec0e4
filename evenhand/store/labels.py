"""Labels on traces, side by side for every labeller."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from evenhand.store import audits, batches
from evenhand.store.connection import transaction


@dataclass(frozen=True, slots=True)
class Labels:
    """What one labeller said of one trace. A label that is left out is unknown, not 0."""

    trial: str
    labeller: str
    version: str
    marks: Mapping[str, float]
    task: str = "behaviours"
    evidence: Mapping[str, Any] | None = None


_KEY = ("trial", "labeller", "task")
_SCHEMA = pa.schema(
    [*((name, pa.string()) for name in (*_KEY, "version", "evidence")), ("marks", batches.NUMBERS)]
)


def write(audit_id: str, labels: Sequence[Labels], *, fresh: bool = False) -> None:
    """Keep labels, in place of that labeller's earlier ones. `fresh` promises there are none."""
    rows = [
        (
            x.trial,
            x.labeller,
            x.task,
            x.version,
            x.evidence and json.dumps(x.evidence),
            dict(x.marks),
        )
        for x in labels
    ]
    batch = batches.table(_SCHEMA, rows)
    with transaction():
        batches.write("labels", audit_id, batch, replacing=() if fresh else _KEY)
        audits.labels_changed(audit_id)
