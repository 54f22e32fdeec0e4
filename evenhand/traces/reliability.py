"""A labeller's agreement with people, from the best available source."""

from dataclasses import dataclass

from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.behaviours import HUMAN, LOCAL, RULES, TAUGHT, WEAK_KAPPA, is_person
from evenhand.core.lessons import MIN_TRACES
from evenhand.core.spec import JudgeSpec
from evenhand.store import audits, cache, labels
from evenhand.store.connection import connect
from evenhand.traces import agreement, held_out, judge, local, rules
from evenhand.traces.agreement import Agreement
from evenhand.traces.labels import is_offline, named, title

STUDY = "biastrace-labelled"
"""The catalogue's entry for the traces that BiasTrace's authors labelled."""


@dataclass(frozen=True)
class Reliability:
    labeller: str
    measured: Agreement | None = None
    source: str = ""
    """Completes "measured on ..."."""
    outdated: bool = False
    """Whether the audit's labels come from an earlier version of an offline labeller."""
    against: str = HUMAN

    @property
    def sentence(self) -> str:
        name = title(self.labeller)
        if is_person(self.labeller):
            return "These labels were given by people."
        if self.outdated:
            return f"These labels come from an earlier version of {named(self.labeller)}."
        if self.measured is None or self.measured.mean is None:
            return f"{name}: agreement with people has not been measured."
        mean = wording.number(self.measured.mean)
        other = named(self.against)
        return f"{name}: mean agreement with {other} (kappa) is {mean}, on {self.source}."

    @property
    def warning(self) -> str:
        return weakness(self.measured) if self.measured else ""


def for_labeller(audit: Audit, labeller: str) -> Reliability:
    """Return agreement on this audit if people have labelled enough, or else on BiasTrace's."""
    if is_person(labeller):
        return Reliability(labeller)
    audit, study = audits.get(audit.id), stored_study()  # It may have been labelled since.
    key = "reliability", labeller, study and (study.id, study.label_revision)
    return cache.cached(audit, key, lambda: _measured(audit, labeller, study), labels=True)


def _measured(audit: Audit, labeller: str, study: Audit | None) -> Reliability:
    current = {RULES: rules.VERSION, LOCAL: local.VERSION}.get(labeller)
    with connect():
        versions = labels.labellers(audit.id).get(labeller, labels.Labeller(0, [])).versions
        offline = is_offline(labeller, versions)
        if offline and set(versions) - {current}:
            return Reliability(labeller, outdated=True)
        found = _within(audit, labeller, "this audit's")
        if not found and study:
            there = labels.labellers(study.id).get(labeller)
            if there and there.versions == versions:
                found = _within(study, labeller, "BiasTrace's")
    if not found and offline:
        recorded = held_out.recorded()[labeller]
        earlier = "" if recorded.version == current else ". That was its earlier version"
        return Reliability(labeller, recorded.figures, recorded.source + earlier)
    lessons = [one for one in audit.details.lessons.values() if not one.is_own]
    if not found and labeller == TAUGHT and lessons:
        pair = agreement.between(audit, TAUGHT, teacher := lessons[0].teacher)
        source = f"{wording.counted(pair.traces, 'trace')} that it had not learned from"
        return Reliability(labeller, pair, source, against=teacher)
    return found or Reliability(labeller)


def stored_study() -> Audit | None:
    return next((a for a in audits.listing() if a.details.study == STUDY), None)


def weakness(pair: Agreement) -> str:
    if not pair.weak or pair.traces < MIN_TRACES:
        return ""
    names = wording.listed([wording.uncapital(pair.title(name)) for name in pair.weak], most=6)
    return f"Kappa is under {WEAK_KAPPA} for {names}. BiasTrace dropped labels as weak as that."


def held_out_pair(audit: Audit, a: str, b: str) -> Agreement:
    """Return two labellers' agreement, less the traces that either was built with."""
    return agreement.between(audit, a, b, without=_built_with(audit, a, b))


def caveats(audit: Audit, pair: Agreement) -> list[str]:
    """Return the warnings that go with one pair's figures."""
    notes = [weakness(pair)]
    if 0 < pair.traces < MIN_TRACES:
        notes.append(f"{wording.counted(pair.traces, 'trace')} can say little: see the intervals.")
    notes += development_notes(audit, pair)
    present = labels.labellers(audit.id)
    people = [name for name in (pair.a, pair.b) if is_person(name)]
    if any(name not in present or present[name].versions != [labels.LOADED] for name in people):
        notes.append(
            "The review queue favours rare and disputed cases, and may hold only a selection. "
            "Agreement over all traces may differ, unless they were drawn in random order."
        )
    return list(filter(None, notes))


def development_notes(audit: Audit, pair: Agreement) -> list[str]:
    """Say whether a pair's figures include the development set, or leave it out."""
    if not (known := _built_with(audit, pair.a, pair.b)):
        return []
    labeller = named(pair.b if pair.a == HUMAN else pair.a)
    built = f"{wording.counted(len(known), 'trace')} of this audit went into building {labeller}"
    rest = held_out_pair(audit, pair.a, pair.b)
    if rest.traces == pair.traces:
        return [f"Left out: {built}, so agreement there would say too much."]
    notes = [f"{built}, so these are development-set figures, and higher than you should expect."]
    if rest.mean is not None:
        notes.append(f"On the other {rest.traces} the mean kappa is {wording.number(rest.mean)}.")
    return notes


def _built_with(audit: Audit, a: str, b: str) -> list[str]:
    return held_out.development_set(audit) if {a, b} in ({RULES, HUMAN}, {LOCAL, HUMAN}) else []


def _within(audit: Audit, labeller: str, whose: str) -> Reliability | None:
    people = [name for name in labels.labellers(audit.id) if is_person(name)]
    pairs = [held_out_pair(audit, labeller, name) for name in people]
    best = max(pairs, key=lambda pair: pair.traces, default=None)
    if best is None or best.traces < MIN_TRACES or best.mean is None:
        return None
    unseen = " outside the development set" if _built_with(audit, best.a, best.b) else ""
    return Reliability(labeller, best, f"{best.traces} of {whose} human-labelled traces{unseen}")


def on_study(study: Audit, spec: JudgeSpec) -> Reliability | None:
    """Return the agreement that a judge with these settings reached on `STUDY`."""
    there = labels.labellers(study.id).get(spec.name)
    if there is None or there.versions != [judge.version(spec)]:
        return None
    pair = agreement.between(study, spec.name, HUMAN)
    return Reliability(spec.name, pair, f"{pair.traces} of BiasTrace's human-labelled traces")
