"""The rows of a list of replies: the question, the answer in words, and the best evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from evenhand import probes
from evenhand.core.audit import Audit
from evenhand.core.behaviours import Span
from evenhand.store import audits
from evenhand.store.browse import Filters
from evenhand.store.connection import connect
from evenhand.traces import ranking, reading, search
from evenhand.traces.reading import Evidence, ShownTrial

_LONGEST = 300


@dataclass(frozen=True)
class Row:
    """Every string is plain text."""

    shown: ShownTrial
    evidence: Evidence
    question: str
    arm: str
    """Empty where the probe has only one."""
    best: Span | None

    @property
    def answer(self) -> str:
        return clipped(self.shown.answer_in_words or self.shown.answer)


def read(audit: Audit, trial_ids: Sequence[str], filters: Filters) -> list[Row]:
    """Return a row for each trial. Evidence for the labels in `filters` is preferred."""
    stamp = audit.created, audit.revision, audit.label_revision
    return _read(audit.id, tuple(trial_ids), filters, stamp)


def clipped(text: str) -> str:
    """Return text on one line, cut short if it is long."""
    line = " ".join(text[: 4 * _LONGEST].split())
    return line if len(line) <= _LONGEST else f"{line[:_LONGEST].rstrip()}…"


@lru_cache(maxsize=8)
def _read(audit_id: str, ids: tuple[str, ...], filters: Filters, _stamp: object) -> list[Row]:
    with connect():
        audit, readings = audits.get(audit_id), reading.read(audit_id, ids)
    found = reading.evidence_for_all(audit, readings, filters.labeller, filters.sources)
    weights = ranking.weights(audit, filters)
    return [_row(audit, *pair, weights) for pair in zip(readings, found, strict=True)]


def _row(audit: Audit, shown: ShownTrial, evidence: Evidence, weights: Mapping[str, float]) -> Row:
    trial, item = shown.trial, shown.trial.case.item
    names = search.arm_names(audit, trial.probe)
    question = item.data.get("question")
    if not question:
        topic = search.set_title(audit, trial.probe, item.set)
        is_known = trial.probe in probes.all_probes()
        question = topic if is_known else shown.prompt or topic
    arm = names.get(trial.arm, trial.arm.model) if len(names) > 1 else ""
    return Row(shown, evidence, clipped(str(question)), arm, evidence.best(weights))
