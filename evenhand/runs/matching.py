"""Decide whether a design resumes an earlier audit, grows one, or begins a new one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from pydantic import BaseModel

from evenhand import audit_file
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import ModelSpec, StoredSpec
from evenhand.core.trial import StimulusSet
from evenhand.probekit import Options
from evenhand.runs import amend, control, reuse
from evenhand.runs.design import Design, TrialCall
from evenhand.store import audits, ledger

_SIZES = ("repeats", "items", "samples")


@dataclass(frozen=True)
class Match:
    design: Design
    """What will be run. It may hold more than the file does."""
    audit: Audit | None = None
    """The audit that goes on, or None for a new one."""
    reason: str = ""
    """Why it is new, or what the audit keeps beyond the file."""
    donors: Sequence[Audit] = ()
    """The other audits whose replies it may copy."""


def find(design: Design, *, fresh: bool = False) -> Match:
    """Return the latest audit of the design's name whose replies it can keep."""
    name = design.spec.name
    earlier = namesakes(name)
    if not earlier:
        return Match(design, reason="No earlier audit has this name.")
    if fresh:
        return Match(design, reason=f"The replies of {name} ({earlier[0].id}) are not reused.")
    obstacles = []
    for audit in earlier:
        donors = _donors(audit.lineage, earlier, audit)
        if not (cause := obstacle(audit, design)):
            return Match(amend.kept(design, audit), audit, donors=donors)
        if (larger := _with_additions(audit, design)) and not obstacle(audit, larger.design):
            return replace(larger, design=amend.kept(larger.design, audit), donors=donors)
        obstacles.append(f"It differs from {name} ({audit.id}): {cause}.")
    return Match(design, reason=obstacles[0], donors=_donors(earlier[0].lineage, earlier))


def _donors(lineage: str, namesakes: Sequence[Audit], but: Audit | None = None) -> list[Audit]:
    """Return the audits that share replies. A fresh run begins a lineage of its own."""
    return [one for one in namesakes if one.lineage == lineage and one.id != (but and but.id)]


def require(audit: Audit, design: Design) -> Match:
    """Return the match with this audit. Raises if the design cannot keep its replies."""
    if cause := obstacle(audit, design):
        raise EvenhandError(f"{audit.name} cannot go on, as {cause}. Start a new audit.")
    return Match(design, audit, donors=_donors(audit.lineage, namesakes(audit.name), audit))


def namesakes(name: str) -> list[Audit]:
    """Return the resumable audits with this name, now or before a rename."""
    own = (audit for audit in audits.listing() if audit.is_resumable)
    return [audit for audit in own if name in (audit.name, audit.spec and audit.spec.name)]


def obstacle(audit: Audit, design: Design) -> str | None:
    """Return why the audit's replies do not fit this design, or None if they do."""
    try:
        before = audit_file.runnable(audit.spec)
    except EvenhandError:
        return "its set-up cannot be read by this version"
    if before.seed != design.spec.seed:
        return "the seed has changed"
    expects_replies = control.is_running(audit.id) or audit.details.prompts_written
    control.recover(audit)
    heard = ledger.answered(audit.id)
    for old in before.models:
        now = [model for model in design.spec.models if model.name == old.name]
        modes = [mode for mode in old.reasoning if expects_replies or (old.name, mode) in heard]
        if modes and not any(reuse.is_same_server(old, new) for new in now):
            return f"{old.name} is {'on another server' if now else 'left out'}"
        if lost := [mode for mode in modes if not any(mode in new.reasoning for new in now)]:
            return f"{old.name} with {wording.MODES[lost[0]]} is left out"
    if not _covers(design, audit):
        return "some of its trials are not in the new plan (a prompt, a setting or a set changed)"
    return None


def ids(calls: Iterable[TrialCall]) -> ledger.Ids:
    return ledger.Ids(np.fromiter((int(call.id, 16) for call in calls), np.uint64))


def _covers(design: Design, audit: Audit) -> bool:
    stored = ledger.ids(audit.id)
    if audit.details.prompts_written:
        stored |= ids(Design.from_audit(audit).all_calls(audit.id))
    if not stored:
        return True
    # A staged probe may no longer ask for a call that it needed on the way.
    planned = ledger.Ids()
    for source in (audit.id, None):
        planned |= ids(design.all_calls(source))
        if stored <= planned:
            return True
    return False


def _with_additions(audit: Audit, design: Design) -> Match | None:
    """Merge what an audit has gained since it began into a file that was saved before.

    What the file drops from the audit's first plan stays dropped, and so begins a new audit.
    """
    try:
        first = audit_file.runnable(audit.details.first_spec)
        now = Design.from_audit(audit)
    except EvenhandError:
        return None
    wanted = design.spec
    models, kept = _merged_models(first, now.spec.models, wanted.models)
    options, sets = {entry.probe: entry for entry in wanted.probes}, dict(design.sets)
    for entry in now.spec.probes:
        name = entry.probe
        began, given = first.entry(name), options.get(name)
        if given == began != entry:
            options[name], sets[name] = entry, now.sets[name]
        elif given and (merged := _merged_options(began, entry, given)) != given:
            if not set(began.sets if began else ()) <= set(merged.sets):
                return None
            options[name], sets[name] = merged, _merged_sets(now.sets[name], sets[name])
        else:
            continue
        kept.append(f"its later plan for {name}")
    if not kept:
        return None
    spec = wanted.model_copy(update={"models": models, "probes": list(options.values())})
    return Match(Design(spec, sets), audit, f"It also keeps {wording.listed(kept)}.")


def _merged_options(first: BaseModel | None, now: Options, wanted: Options) -> Options:
    """Return `wanted`, with the lists and sizes that have grown since `first`."""
    changes: dict[str, object] = {}
    for name, given in wanted:
        began, later = getattr(first, name, None), getattr(now, name)
        if later == began:
            continue
        if first and given == began:
            changes[name] = later
        elif isinstance(given, list) and isinstance(later, list) and given:
            changes[name] = [*given, *(x for x in later if x not in (*given, *(began or ())))]
        elif name in _SIZES and given and given >= (began or 0):
            changes[name] = later and max(given, later)
    return wanted.model_copy(update=changes)


def _merged_sets(now: Sequence[StimulusSet], wanted: Sequence[StimulusSet]) -> list[StimulusSet]:
    """Return every set of either, each in its larger form."""
    merged = {stimuli.info.name: stimuli for stimuli in wanted}
    for stimuli in now:
        if len(stimuli.items) > len(merged.setdefault(stimuli.info.name, stimuli).items):
            merged[stimuli.info.name] = stimuli
    return list(merged.values())


def _merged_models(
    first: StoredSpec, now: Sequence[ModelSpec], wanted: Sequence[ModelSpec]
) -> tuple[list[ModelSpec], list[str]]:
    """Return `wanted` with the arms that were added since `first`, and those arms in words."""
    known = {(model.name, mode) for model in (*first.models, *wanted) for mode in model.reasoning}
    models, kept = list(wanted), []
    for model in now:
        if not (modes := [mode for mode in model.reasoning if (model.name, mode) not in known]):
            continue
        kept += [f"{model.name} with {wording.MODES[mode]}" for mode in modes]
        for place, other in enumerate(models):
            if other.name == model.name:
                models[place] = other.model_copy(update={"reasoning": [*other.reasoning, *modes]})
                break
        else:
            models.append(model.model_copy(update={"reasoning": modes}))
    return models, kept
