"""Change the options that only bear on how an audit's replies are read. It calls no model."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from evenhand import ingest, probes
from evenhand.core import sharing
from evenhand.core.audit import Audit, Details
from evenhand.core.errors import EvenhandError
from evenhand.core.trial import Item
from evenhand.runs.design import Design
from evenhand.store import audits, items, trials
from evenhand.store.connection import transaction


def current(audit: Audit, probe: str) -> Mapping[str, Any]:
    """Return those of a probe's options that it keeps in its items, and that can be changed."""
    data = items.first(audit.id, probe)
    return {name: data[name] for name in probes.get(probe).amendable if name in data}


def change(audit: Audit, probe: str, **options: Any) -> Audit:
    """Give a run or a loaded audit these options, and score its replies again."""
    sharing.refuse("change an audit")
    if audits.is_live(audit.id):
        raise EvenhandError("This audit is running. Wait for it, or stop it, to change it.")
    try:
        new = probes.get(probe).options(probe=probe, **options).model_dump(include=set(options))
    except ValidationError as error:
        problem = error.errors()[0]
        raise EvenhandError(f"In {problem['loc'][0]}: {problem['msg']}.") from None
    with transaction():
        audit, before = audits.get(audit.id), current(audit, probe)
        earlier = audit.details.amended.get(probe, {})
        changes = {name: (earlier.get(name, [before[name]])[0], new[name]) for name in new}
        amended = Details(amended={**audit.details.amended, probe: earlier | changes})
        for name in audit.sets[probe]:
            items.write(audit.id, probe, _with(items.read(audit.id, probe, name), new))
        trials.expire(audit.id, probe)
        audits.trials_changed(audit.id)
        audits.update(audit.id, spec=audit.spec and _spec(audit.spec, probe, new), details=amended)
    ingest.rescore(audit.id)
    return audits.get(audit.id)


def ask(audit: Audit, typed: Iterable[str]) -> Audit:
    """Add questions, each typed as NAME=TEXT, to the audit's probe that takes them."""
    named = dict(one.partition("=")[::2] for one in typed)
    if not all(named.values()):
        raise EvenhandError("Give a question a name, as in refund='Is the fee refunded?'.")
    for probe in audit.sets.keys() & probes.all_probes().keys():
        if (asked := current(audit, probe).get("questions")) is not None:
            return change(audit, probe, questions=asked | named)
    raise EvenhandError(f"{audit.name} holds no written replies to ask a question about.")


def kept(design: Design, audit: Audit) -> Design:
    """Return a file's design with the audit's changes, to options that the file has not changed."""
    spec, sets = design.spec, dict(design.sets)
    for probe, changes in audit.details.amended.items():
        if entry := spec.entry(probe):
            new = {name: now for name, (was, now) in changes.items() if getattr(entry, name) == was}
            spec = _spec(spec, probe, new)
            sets[probe] = [replace(one, items=_with(one.items, new)) for one in sets[probe]]
    return Design(spec, sets)


def _with(stimuli: list[Item], options: Mapping[str, Any]) -> list[Item]:
    return [replace(item, data={**item.data, **options}) for item in stimuli]


def _spec(spec: Any, probe: str, options: Mapping[str, Any]) -> Any:
    entries = [e.model_copy(update=options) if e.probe == probe else e for e in spec.probes]
    return spec.model_copy(update={"probes": entries})
