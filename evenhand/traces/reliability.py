"""A labeller's agreement with people, from the best available source."""

from dataclasses import dataclass

from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.behaviours import BEHAVIOURS, HUMAN, RULES, WEAK_KAPPA, is_person
from evenhand.store import audits, cache, labels
from evenhand.store.connection import connect
from evenhand.traces import agreement, development, rules
from evenhand.traces.agreement import Agreement
from evenhand.traces.labels import title

STUDY = "biastrace-labelled"
"""The catalogue's entry for the traces that BiasTrace's authors labelled."""

MIN_TRACES = 20
"""With fewer traces labelled by people than this, an audit's own kappa says too little."""


@dataclass(frozen=True)
class Reliability:
    labeller: str
    measured: Agreement | None = None
    source: str = ""
    """Completes "measured on ..."."""
    outdated: bool = False
    """Whether the audit's labels come from earlier rules than today's."""

    @property
    def sentence(self) -> str:
        name = title(self.labeller)
        if is_person(self.labeller):
            return "These labels were given by people."
        if self.outdated:
            return "These labels come from an earlier version of the offline rules."
        if self.measured is None or self.measured.mean is None:
            return f"{name}: agreement with people has not been measured."
        mean = wording.number(self.measured.mean)
        return f"{name}: mean agreement with people (kappa) is {mean}, on {self.source}."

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
    with connect():
        versions = labels.labellers(audit.id).get(labeller, labels.Labeller(0, [])).versions
        if labeller == RULES and set(versions) - {rules.VERSION}:
            return Reliability(labeller, outdated=True)
        found = _within(audit, labeller, "this audit's")
        if not found and study:
            there = labels.labellers(study.id).get(labeller)
            if there and there.versions == versions:
                found = _within(study, labeller, "BiasTrace's")
    if not found and labeller == RULES:
        figures = development.figures()
        source = (
            f"the {figures.traces} traces that they were written with: a development-set figure"
        )
        return Reliability(labeller, figures, source)
    return found or Reliability(labeller)


def stored_study() -> Audit | None:
    return next((a for a in audits.listing() if a.details.study == STUDY), None)


def weakness(pair: Agreement) -> str:
    if not pair.weak or pair.traces < MIN_TRACES:
        return ""
    names = wording.listed([BEHAVIOURS[name].title.lower() for name in pair.weak], most=6)
    return f"Kappa is under {WEAK_KAPPA} for {names}. BiasTrace dropped labels as weak as that."


def caveats(audit: Audit, pair: Agreement) -> list[str]:
    """Return the warnings that go with one pair's figures."""
    notes = [weakness(pair)]
    if pair.traces < MIN_TRACES:
        notes.append(f"{wording.counted(pair.traces, 'trace')} can say little: see the intervals.")
    notes += development_notes(audit, pair)
    present = labels.labellers(audit.id)
    if any(is_person(x) and present[x].versions != [labels.LOADED] for x in (pair.a, pair.b)):
        notes.append(
            "The review queue favours rare and disputed cases, and may hold only a selection. "
            "Agreement over all traces may differ, unless they were drawn in random order."
        )
    return list(filter(None, notes))


def development_notes(audit: Audit, pair: Agreement) -> list[str]:
    """Return a warning if a pair's figures include the rules' development set."""
    if {pair.a, pair.b} != {RULES, HUMAN} or not (known := development.among(audit)):
        return []
    which = "these" if len(known) == pair.traces else f"{len(known)} of these"
    notes = [
        f"The rules were written with {which} {pair.traces} traces at hand, so these are "
        "development-set figures."
    ]
    rest = agreement.between(audit, pair.a, pair.b, without=known)
    if rest.mean is not None:
        notes.append(f"On the other {rest.traces} the mean kappa is {wording.number(rest.mean)}.")
    return notes


def _within(audit: Audit, labeller: str, whose: str) -> Reliability | None:
    people = [name for name in labels.labellers(audit.id) if is_person(name)]
    known = development.among(audit) if labeller == RULES else []
    pairs = [agreement.between(audit, labeller, name, without=known) for name in people]
    best = max(pairs, key=lambda pair: pair.traces, default=None)
    if best is None or best.traces < MIN_TRACES or best.mean is None:
        return None
    unseen = " that the rules were not written with" if known else ""
    return Reliability(labeller, best, f"{best.traces} of {whose} human-labelled traces{unseen}")
