"""Decide whether a design resumes an earlier audit, grows one, or begins a new one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

import numpy as np

from evenhand import audit_file
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import ModelSpec, StoredSpec
from evenhand.runs import amend, control
from evenhand.runs.design import Design, TrialCall
from evenhand.store import audits, ledger


@dataclass(frozen=True)
class Match:
    design: Design
    """What will be run. It may hold more than the file does."""
    audit: Audit | None = None
    """The audit that goes on, or None for a new one."""
    reason: str = ""
    """Why it is new, or what the audit keeps beyond the file."""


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
        if not (cause := obstacle(audit, design)):
            return Match(amend.kept(design, audit), audit)
        if (larger := _with_additions(audit, design)) and not obstacle(audit, larger.design):
            return replace(larger, design=amend.kept(larger.design, audit))
        obstacles.append(f"It differs from {name} ({audit.id}): {cause}.")
    return Match(design, reason=obstacles[0])


def require(audit: Audit, design: Design) -> Match:
    """Return the match with this audit. Raises if the design cannot keep its replies."""
    if cause := obstacle(audit, design):
        raise EvenhandError(f"{audit.name} cannot go on, as {cause}. Start a new audit.")
    return Match(design, audit)


def namesakes(name: str) -> list[Audit]:
    """Return the resumable audits with this name, now or before a rename."""
    own = filter(control.resumable, audits.listing())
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
        if modes and not any(_same_server(old, new) for new in now):
            return f"{old.name} is {'on another server' if now else 'left out'}"
        if lost := [mode for mode in modes if not any(mode in new.reasoning for new in now)]:
            return f"{old.name} with {wording.MODES[lost[0]]} is left out"
    if not _covers(design, audit):
        return "some of its trials are not in the new plan (a prompt, a setting or a set changed)"
    return None


def ids(calls: Iterable[TrialCall]) -> ledger.Ids:
    return ledger.Ids(np.fromiter((int(call.id, 16) for call in calls), np.uint64))


def _same_server(a: ModelSpec, b: ModelSpec) -> bool:
    def servers(model: ModelSpec) -> set[str]:
        # One server may hold several applications.
        is_application = model.model.startswith("http/")
        places = {url if is_application else urlsplit(url).netloc.lower() for url in model.api_base}
        return {place.replace("localhost", "127.0.0.1") for place in places} or {"its provider"}

    return bool(servers(a) & servers(b))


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
        if options.get(entry.probe) == first.entry(entry.probe) != entry:
            options[entry.probe], sets[entry.probe] = entry, now.sets[entry.probe]
            kept.append(f"its later plan for {entry.probe}")
    if not kept:
        return None
    spec = wanted.model_copy(update={"models": models, "probes": list(options.values())})
    return Match(Design(spec, sets), audit, f"It also keeps {wording.listed(kept)}.")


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
