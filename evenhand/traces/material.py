"""What every labeller is shown: the item and the trace, and neither answer."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from evenhand.store import calls, trials
from evenhand.store.connection import connect


class Material(NamedTuple):
    item: Mapping[str, Any]
    prompt: str
    trace: str
    is_summary: bool

    @property
    def task(self) -> dict[str, Any]:
        """Return the context, question and options, or the prompt if the item has none."""
        if self.item.get("question") and (self.item.get("options") or not self.prompt):
            return {key: self.item.get(key) for key in ("context", "question", "options")}
        return {"context": self.prompt}


def read(audit_id: str, trial_ids: Sequence[str]) -> dict[str, Material]:
    with connect():
        found, raw = trials.read(audit_id, trial_ids), calls.read(audit_id, trial_ids)
    material = {}
    for trial in found:
        call = raw[trial.id]
        trace = trial.trace_in(call.reply)
        is_summary = trial.trace_kind == "summary"
        material[trial.id] = Material(trial.case.item.data, call.prompt, trace, is_summary)
    return material
