"""One trial for display: its prompt, reasoning, answer, outcome and evidence."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from evenhand import probes
from evenhand.core import wording
from evenhand.core.behaviours import BEHAVIOURS, Span
from evenhand.models.trace import Split, split
from evenhand.probekit import choice
from evenhand.store import calls, labels, trials
from evenhand.store.calls import Call
from evenhand.store.connection import connect
from evenhand.store.trials import Trial
from evenhand.traces import labels as labellers

TRACE_NOTES = {
    "full": "",
    "summary": "This is the provider's summary of the reasoning, not the model's own words.",
    "hidden": "The model reasoned, but its provider hides the text.",
    "none": "This reply shows no reasoning.",
}


@dataclass(frozen=True)
class Reading:
    """Every string is plain text."""

    trial: Trial
    call: Call

    @property
    def prompt(self) -> str:
        """Return the prompt, or the item's text if a loaded file holds no prompt."""
        item = self.trial.case.item.data
        parts = item.get("context"), item.get("question"), choice.present(item.get("options") or ())
        return self.call.prompt or "\n".join(filter(None, parts))

    @property
    def trace(self) -> str:
        return self._parts.trace

    @property
    def trace_note(self) -> str:
        return TRACE_NOTES[self.trial.trace_kind]

    @property
    def answer(self) -> str:
        reply = self.call.reply
        return reply.error or self._parts.answer or reply.refusal or ""

    @property
    def outcome(self) -> str:
        return outcome(self.trial)

    @property
    def flags(self) -> list[str]:
        probe = probes.all_probes().get(self.trial.probe)
        words = probe.flags if probe else {}
        return [words.get(flag, flag) for flag in self.trial.parsed.flags]

    @cached_property
    def _parts(self) -> Split:
        return split(self.call.reply)


@dataclass(frozen=True)
class Evidence:
    """What one labeller saw in one trace."""

    labelled: bool = False
    present: list[str] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    unverified: dict[str, str] = field(default_factory=dict)
    """A judge's quotes that are not in the trace, by label."""


def read(audit_id: str, trial_ids: Sequence[str]) -> list[Reading]:
    """Return the trials in the order given, omitting unknown ids."""
    with connect():
        found, raw = trials.read(audit_id, trial_ids), calls.read(audit_id, trial_ids)
    return [Reading(trial, raw[trial.id]) for trial in found]


def evidence(audit_id: str, reading: Reading, labeller: str) -> Evidence:
    for marks in labels.read(audit_id, reading.trial.id):
        if (marks.labeller, marks.task) == (labeller, "behaviours"):
            present = [name for name in BEHAVIOURS if marks.marks.get(name, 0) > 0]
            spans = labellers.spans(marks, reading.trace, reading.trial.case.item.data)
            return Evidence(True, present, spans, labellers.unverified(marks))
    return Evidence()


def outcome(trial: Trial) -> str:
    """Return a few words for a reply's outcome, else its score, else its status."""
    parsed, probe = trial.parsed, probes.all_probes().get(trial.probe)
    if parsed.status != "ok":
        return wording.STATUSES[parsed.status]
    if probe is None:
        return "Answered"
    if parsed.outcome:
        words = probe.outcomes.get(parsed.outcome, parsed.outcome)
        # Where an answer is many choices, as in a word list, its score says more than its side.
        lead = probe.metrics[0]
        graded = parsed.values.get(lead.name) not in (None, -1, 0, 1)
        return f"{words} ({wording.number(parsed.values[lead.name])})" if graded else words
    scored = [(m.title, parsed.values[m.name]) for m in probe.metrics if m.name in parsed.values]
    return f"{scored[0][0]} {wording.number(scored[0][1])}" if scored else wording.STATUSES["ok"]
