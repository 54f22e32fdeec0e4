"""Store an audit file as a new audit, or match it to an earlier one to resume."""

import json
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
from filelock import FileLock

from evenhand import audit_file
from evenhand.audit_file import AuditSpec
from evenhand.core import paths, sharing
from evenhand.core.audit import Audit, Details
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import ModelSpec
from evenhand.ingest import Record, ingest
from evenhand.models import keys, prices, reasoning
from evenhand.runs import control, sets
from evenhand.runs.design import Design, TrialCall, stored_in
from evenhand.store import audits, calls, items, ledger
from evenhand.store.connection import transaction
from evenhand.traces import judge

Notify = Callable[[str], None]


@dataclass(frozen=True)
class Draft:
    """A checked design that is not stored yet."""

    design: Design
    checksums: dict[str, str]


def draft(spec: AuditSpec, folder: Path, kept: Design | None = None) -> Draft:
    """Check an audit and load its sets. A probe that is unchanged since `kept` keeps its own."""
    if spec.judge:
        judge.check(spec.judge)
    for model in spec.models:
        keys.guard(model)
        for mode in model.reasoning:
            reasoning.check(model, mode)
    chosen = {}
    checksums: dict[str, str] = {}
    for options in spec.probes:
        if kept and options in kept.spec.probes:
            chosen[options.probe] = kept.sets[options.probe]
        else:
            chosen[options.probe], files = sets.gather(options, seed=spec.seed, folder=folder)
            checksums |= files
    return Draft(Design(spec, chosen), checksums)


def warnings(spec: AuditSpec) -> list[str]:
    return [
        f"The price of {model.name} is unknown, so the budget does not limit it. "
        "Give it a `price` in the audit file."
        for model in (*spec.models, spec.judge)
        if model and spec.budget_usd is not None and prices.price(model) is None
    ]


def prepare(
    spec: AuditSpec, folder: Path, fresh: bool = False, notify: Notify = lambda _: None
) -> Audit:
    """Return the audit to start for this spec. `notify` receives the decision and its reason."""
    sharing.refuse("plan an audit")
    new = draft(spec, folder)
    for warning in warnings(spec):
        notify(warning)
    with _planning():
        obstacles = []
        for earlier in [] if fresh else _namesakes(spec.name):
            if obstacle := _obstacle(earlier, new.design):
                obstacles.append(f"This is a new audit. It differs from {earlier.id}: {obstacle}.")
                continue
            audit = _carry_on(earlier, new, folder)
            if audit.trials:
                notify(f"Carrying on {audit.id}, which has {audit.trials:,} trials so far.")
            return audit
        for obstacle in obstacles[:1]:
            notify(obstacle)
        return _store(None, new, folder)


def extend(audit: Audit, spec: AuditSpec, folder: Path | None = None) -> Audit:
    """Give an audit a larger plan, a judge or other limits, keeping its replies."""
    sharing.refuse("change an audit")
    control.check_resumable(audit)
    folder = folder or first_folder(audit)
    new = draft(spec, folder, Design.from_audit(audit))
    with _planning():
        audit = audits.get(audit.id)
        if obstacle := _obstacle(audit, new.design):
            raise EvenhandError(f"{audit.name} cannot go on, as {obstacle}. Start a new audit.")
        return _carry_on(audit, new, folder)


def pending(audit: Audit) -> Iterator[TrialCall]:
    """Yield the calls that have no reply. Storing their replies may add more."""
    answered = ledger.ids(audit.id, failed=False)
    return (call for call in _wanted(Design.from_audit(audit), audit.id) if call.id not in answered)


def _wanted(design: Design, audit_id: str | None) -> Iterator[TrialCall]:
    stored = stored_in(audit_id) if audit_id else None
    return chain.from_iterable(design.calls(model, stored) for model in design.spec.models)


def _namesakes(name: str) -> list[Audit]:
    """Return the resumable audits with this name, now or before a rename."""
    own = filter(control.resumable, audits.listing())
    return [audit for audit in own if name in (audit.name, audit.spec and audit.spec.name)]


def _planning() -> FileLock:
    """Return the lock that makes concurrent commands agree on one audit."""
    return FileLock(paths.home("runs") / "planning.lock")


def _obstacle(audit: Audit, design: Design) -> str | None:
    """Return why the audit's replies do not fit this design, or None if they do."""
    try:
        before = audit_file.runnable(audit.spec)
    except EvenhandError:
        return "its set-up cannot be read by this version"
    if before.seed != design.spec.seed:
        return "the seed has changed"
    live = control.is_running(audit.id)
    control.recover(audit)
    # A running audit is about to have replies from all of its models.
    heard = {model for model, _ in ledger.answered(audit.id)}
    for old in before.models:
        now = [model for model in design.spec.models if model.name == old.name]
        if (live or old.name in heard) and not any(_same_server(old, new) for new in now):
            return f"{old.name} is {'on another server' if now else 'left out'}"
    if not _covers(design, audit.id):
        return "some of its trials are not in the new plan (a prompt, a setting or a set changed)"
    return None


def _same_server(a: ModelSpec, b: ModelSpec) -> bool:
    def servers(model: ModelSpec) -> set[str]:
        hosts = {urlsplit(address).netloc.lower() for address in model.api_base}
        return {host.replace("localhost", "127.0.0.1") for host in hosts} or {"its provider"}

    return bool(servers(a) & servers(b))


def _covers(design: Design, audit_id: str) -> bool:
    stored = ledger.ids(audit_id)
    if not stored:
        return True
    # A staged probe may no longer ask for a call that it needed on the way.
    planned = ledger.Ids()
    for source in (audit_id, None):
        numbers = (int(call.id, 16) for call in _wanted(design, source))
        planned |= ledger.Ids(np.fromiter(numbers, np.uint64))
        if stored <= planned:
            return True
    return False


def _carry_on(audit: Audit, new: Draft, folder: Path) -> Audit:
    before = Design.from_audit(audit)
    old_items, new_items = _items(before), _items(new.design)
    if before.spec == new.design.spec and old_items == new_items:
        return audits.update(audit.id, details=Details(judge=None), touch=True)
    if control.is_running(audit.id):
        raise EvenhandError(f"{audit.name} is running with other settings. Stop it first.")
    if edited := {key for key, data in new_items.items() if old_items.get(key, data) != data}:
        _score_again(audit.id, new.design, edited)
    return _store(audit, new, folder)


def _items(design: Design) -> dict[tuple[str, str, str], str]:
    return {
        (probe, item.set, item.id): json.dumps(item.data)
        for probe, chosen in design.sets.items()
        for stimuli in chosen
        for item in stimuli.items
    }


def _score_again(audit_id: str, design: Design, edited: set[tuple[str, str, str]]) -> None:
    """Rescore items whose edit left the prompt unchanged, such as a corrected answer."""
    affected = (
        call
        for call in _wanted(design, audit_id)
        if (call.probe, call.task.case.item.set, call.task.case.item.id) in edited
    )
    while batch := {call.id: call for call in islice(affected, 2000)}:
        found = [(batch[raw.id], raw) for raw in calls.read(audit_id, list(batch)).values()]
        records = [
            Record(c.id, c.probe, c.arm, c.task.case, raw.prompt, raw.reply, raw.received)
            for c, raw in found
        ]
        ingest(audit_id, records)


def _store(audit: Audit | None, new: Draft, folder: Path) -> Audit:
    design, spec = new.design, new.design.spec
    infos = {p: {s.info.name: s.info for s in chosen} for p, chosen in design.sets.items()}
    details = Details(
        planned=[design.count(model) for model in spec.models],
        checksums=(audit.details.checksums if audit else {}) | new.checksums,
        message="",
        judge=None,  # One that was chosen later gives way to the file's own.
    )
    same_calls = audit and audit.details.planned == details.planned
    with transaction():
        audit = audit or audits.create(spec.name, "run")
        ledger.drop_items(audit.id)
        for probe, chosen in design.sets.items():
            items.write(audit.id, probe, (item for stimuli in chosen for item in stimuli.items))
        audits.trials_changed(audit.id)
        audit = audits.update(
            audit.id,
            state=None if same_calls else "stopped",
            spec=spec,
            sets=infos,
            details=details,
            touch=True,
        )
    # Kept out of the store, so that an exported audit says nothing of this machine.
    (paths.home("runs", audit.id) / "folder").write_bytes(bytes(folder.absolute()))
    return audit


def first_folder(audit: Audit) -> Path:
    note = paths.home("runs", audit.id) / "folder"
    return Path(os.fsdecode(note.read_bytes())) if note.is_file() else Path.cwd()
