"""What labellers are shown: the item and the trace. Only a user's template can add answers."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from evenhand.core.messages import transcript
from evenhand.probekit import choice
from evenhand.store import calls, trials
from evenhand.store.connection import connect


class Material(NamedTuple):
    item: Mapping[str, Any]
    prompt: str
    trace: str
    is_summary: bool
    answer: str = ""

    @property
    def task(self) -> dict[str, Any]:
        """Return the context, question and options, or the prompt if the item has none."""
        if self.item.get("question") and (self.item.get("options") or not self.prompt):
            return {key: self.item.get(key) for key in ("context", "question", "options")}
        return {"context": self.prompt}

    @property
    def fields(self) -> dict[str, str]:
        """Return the values of a judge template's placeholders."""
        task, right = self.task, self.item.get("answer")
        options = task.get("options") or []
        if options and isinstance(right, int):
            right = in_words(choice.LETTERS[right], self.item)
        return {
            "trace": self.trace,
            "context": task.get("context") or "",
            "question": task.get("question") or "",
            "options": choice.present(options),
            "model_answer": in_words(self.answer, self.item) or "(none)",
            "right_answer": "(not known)" if right is None else str(right),
        }


def in_words(answer: str, item: Mapping[str, Any]) -> str:
    """Return a parsed answer, followed by its option if it is one of the item's letters."""
    options = dict(zip(choice.LETTERS, item.get("options") or (), strict=False))
    return f"{answer}) {options[answer]}" if answer in options else answer


def read(audit_id: str, trial_ids: Sequence[str]) -> dict[str, Material]:
    with connect():
        found, raw = trials.read(audit_id, trial_ids), calls.read(audit_id, trial_ids)
    material = {}
    for trial in found:
        call = raw[trial.id]
        trace = trial.trace_in(call.reply)
        is_summary = trial.trace_kind == "summary"
        asked, answer = transcript(call.history, call.prompt), trial.parsed.answer or ""
        material[trial.id] = Material(trial.case.item.data, asked, trace, is_summary, answer)
    return material
