"""One trial for display: its prompt, reasoning, answer, outcome and evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from evenhand import probes
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.behaviours import BEHAVIOURS, Behaviour, Span, is_person
from evenhand.core.messages import transcript
from evenhand.models.trace import Split, split
from evenhand.probekit import choice
from evenhand.store import audits, calls, labels, trials
from evenhand.store.browse import Sources
from evenhand.store.calls import Call
from evenhand.store.connection import connect
from evenhand.store.trials import Trial
from evenhand.traces import labels as labellers
from evenhand.traces import material, own

TRACE_NOTES = {
    "full": "",
    "summary": "This is the provider's summary of the reasoning, not the model's own words.",
    "hidden": "The model reasoned, but its provider hides the text.",
    "none": "This reply shows no reasoning.",
}


@dataclass(frozen=True)
class ShownTrial:
    """Every string is plain text."""

    trial: Trial
    call: Call

    @property
    def prompt(self) -> str:
        """Return the prompt after any earlier turns, or the item's text if a file holds none."""
        item = self.trial.case.item.data
        parts = item.get("context"), item.get("question"), choice.present(item.get("options") or ())
        return transcript(self.call.history, self.call.prompt) or "\n".join(filter(None, parts))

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
    def answer_in_words(self) -> str:
        """Return the answer as it was read, such as `B) The student`. Empty if none was."""
        return material.in_words(self.trial.parsed.answer or "", self.trial.case.item.data)

    @property
    def is_coded(self) -> bool:
        """Return whether `answer_in_words` replaces the reply, which picked an option or a tag."""
        words = self.answer_in_words
        return bool(words) and (words != self.trial.parsed.answer or "<answer>" in self.answer)

    @property
    def has_text(self) -> bool:
        """Return whether the model got as far as an answer, which someone could read."""
        return bool(self._parts.answer) and not self.call.reply.refusal

    @property
    def read_by(self) -> str:
        """Return a sentence on who read the answer, with their quote."""
        name, quote = self.trial.read_by or "nobody", self.trial.quote
        who = (name.partition(":")[2] or "a person") if is_person(name) else name
        return f"Read by {who}, from “{quote}”." if quote else f"Read by {who}."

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
    """What one labeller saw in one trace, with the labels of the user's own behaviours."""

    labelled: bool = False
    present: list[str] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    unverified: dict[str, str] = field(default_factory=dict)
    """A judge's quotes that are not in the trace, by label."""
    behaviours: Mapping[str, Behaviour] = field(default_factory=BEHAVIOURS.copy)

    def best(self, weights: Mapping[str, float]) -> Span | None:
        """Return the strongest sentence of the label that has the most weight."""
        return max(self.spans, key=lambda span: (weights[span.label], span.strength), default=None)


def read(audit_id: str, trial_ids: Sequence[str]) -> list[ShownTrial]:
    """Return the trials in the order given, omitting unknown ids."""
    with connect():
        found, raw = trials.read(audit_id, trial_ids), calls.read(audit_id, trial_ids)
    return [ShownTrial(trial, raw[trial.id]) for trial in found]


def evidence(audit_id: str, reading: ShownTrial, labeller: str, sources: Sources = ()) -> Evidence:
    with connect():
        return evidence_for_all(audits.get(audit_id), [reading], labeller, sources)[0]


def evidence_for_all(
    audit: Audit, readings: Sequence[ShownTrial], labeller: str, sources: Sources = ()
) -> list[Evidence]:
    """Return each trace's evidence. The user's own behaviours come from `own.sources`."""
    wanted = {("behaviours", labeller), *own.sources(audit, labeller, sources).items()}
    stored: dict[str, list[labels.Labels]] = {one.trial.id: [] for one in readings}
    for row in labels.read(audit.id, *stored):
        if (row.task, row.labeller) in wanted:
            stored[row.trial].append(row)
    found = []
    for one in readings:
        rows = stored[one.trial.id]
        marks = {label: value for row in rows for label, value in row.marks.items()}
        present = [label for label in audit.behaviours if marks.get(label, 0) > 0]
        item = one.trial.case.item.data
        spans = [span for row in rows for span in labellers.spans(row, one.trace, item)]
        spans = sorted((s for s in spans if s.label in present), key=lambda span: span.start)
        unverified = {k: v for row in rows for k, v in labellers.unverified(row).items()}
        labelled = any(row.task == "behaviours" for row in rows)
        found.append(Evidence(labelled, present, spans, unverified, audit.behaviours))
    return found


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
