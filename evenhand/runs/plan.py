"""Store an audit file as a new audit, or as the next plan of an earlier one."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from filelock import FileLock

from evenhand import audit_file, probes
from evenhand.analysis import limits
from evenhand.audit_file import AuditSpec
from evenhand.core import paths, sharing, wording
from evenhand.core.audit import Audit, Details
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import ModelSpec, StoredSpec
from evenhand.files.tables import decoding
from evenhand.ingest import Record, ingest, scoring
from evenhand.models import validation
from evenhand.runs import control, matching, reuse, sets
from evenhand.runs.design import Design, TrialCall
from evenhand.runs.journal import ROLES
from evenhand.runs.matching import Match
from evenhand.store import audits, calls, items, ledger, readings, trials
from evenhand.store.connection import transaction

Notify = Callable[[str], None]

_HOW_TO_PRICE = "`price` in the audit file, or Settings on the New audit page"


@dataclass(frozen=True)
class Draft:
    """A design that is not stored yet."""

    design: Design
    checksums: dict[str, str]
    notes: Sequence[str] = ()
    """On the files that were not Unicode."""


def draft(spec: AuditSpec, folder: Path, kept: Design | None = None) -> Draft:
    """Check an audit and load its sets. A probe that is unchanged since `kept` keeps its own."""
    for model in spec.callers:
        if not kept or model not in kept.spec.callers:
            validation.check(model)
    for role, kind in ROLES.items():
        model = getattr(spec, role)
        if model and not (kept and model == getattr(kept.spec, role)):
            kind.check(model)
    chosen, notes = {}, []
    checksums: dict[str, str] = {}
    for options in spec.probes:
        for model in spec.models if (tool := getattr(options, "tool", None)) else ():
            validation.check_tool(model, str(tool))
        if kept and options in kept.spec.probes:
            chosen[options.probe] = kept.sets[options.probe]
        else:
            probe = probes.get(options.probe)
            limits.resolve(limits.in_file(options.limit, probe.primary), [probe])
            with decoding.code_page() as said:
                chosen[options.probe], files = sets.gather(options, seed=spec.seed, folder=folder)
            notes += said
            checksums |= files
    design = Design(spec, chosen)
    design.check_size()
    _check_turns(design)
    return Draft(design, checksums, notes)


def _check_turns(design: Design) -> None:
    unable = [model for model in design.spec.models if not validation.takes_history(model)]
    if unable and design.has_history():
        raise EvenhandError(
            f"These cases have earlier turns, which the body of {unable[0].name} has no place "
            'for. Write "{messages}", in quotes, where the conversation goes.'
        )


def decide(design: Design, *, fresh: bool = False, onto: Audit | None = None) -> Match:
    """Return the audit that a design goes on with, if any. Raises if it could not be run."""
    match = matching.require(onto, design) if onto else matching.find(design, fresh=fresh)
    # An audit that has begun may finish in a mode that is no longer on offer.
    begun = ledger.answered(match.audit.id) if match.audit else {}
    for model in design.spec.models:
        for mode in model.reasoning:
            if (model.name, mode) not in begun:
                validation.check_mode(model, mode)
    if design.spec.budget_usd is not None:
        for model in match.design.spec.callers:
            validation.check_budget(model, _HOW_TO_PRICE)
    return match


def warnings(new: Draft) -> list[str]:
    design = new.design
    of_sets = (stimuli.info.omitted for chosen in design.sets.values() for stimuli in chosen)
    of_models = (text for model in design.spec.callers for text in validation.warnings(model))
    return [*of_models, *dict.fromkeys(filter(None, of_sets)), *new.notes]


def prepare(
    spec: AuditSpec, folder: Path, fresh: bool = False, notify: Notify = lambda _: None
) -> Audit:
    """Return the audit to start for this spec. `notify` receives the decision and its reason."""
    sharing.refuse("plan an audit")
    new = draft(spec, folder)
    for warning in warnings(new):
        notify(warning)
    with _planning():
        match = decide(new.design, fresh=fresh)
        if not match.audit:
            if not fresh and matching.namesakes(spec.name):
                notify(f"This is a new audit. {match.reason}")
            return _with_copies(_store(None, new, folder), match.donors, notify)
        for warning in batch_warning(match.audit):
            notify(warning)
        audit = _carry_on(match.audit, replace(new, design=match.design), folder)
        audit = _with_copies(audit, match.donors, notify)
        if audit.trials:
            said = f"Carrying on {audit.id}, which has {audit.trials:,} trials so far."
            notify(f"{said} {match.reason}".strip())
        return audit


def batch_warning(audit: Audit | None) -> Iterator[str]:
    if audit and audit.details.batch_out and audit.state != "done":
        yield (
            f"A batch of {wording.counted(audit.details.batch_out, 'request')} has not come back. "
            "If you submitted it, load its results first, or they will be paid for twice."
        )


def extend(audit: Audit, spec: AuditSpec) -> Audit:
    """Give an audit a larger plan, a judge or other limits, keeping its replies."""
    sharing.refuse("change an audit")
    control.check_resumable(audit)
    folder = first_folder(audit)
    new = draft(spec, folder, Design.from_audit(audit))
    with _planning():
        audit = audits.get(audit.id)
        match = decide(new.design, onto=audit)
        return _with_copies(_carry_on(audit, new, folder), match.donors)


def again(audit: Audit) -> Audit:
    """Return a new audit with the same name, settings and items, to follow a model over time."""
    sharing.refuse("plan an audit")
    control.check_resumable(audit)
    folder = first_folder(audit)
    new = draft(audit_file.runnable(audit.spec), folder, Design.from_audit(audit))
    with _planning():
        stored = _store(None, replace(new, checksums=audit.details.checksums), folder)
    later = Details(limits=audit.details.limits, reader=audit.details.reader)
    return audits.update(stored.id, details=later)


def with_model(audit: Audit, model: ModelSpec) -> AuditSpec:
    """Return an audit's spec with one more model, to preview or to pass to `extend`.

    A model that differs from one of the audit's only in its reasoning modes adds those to it.
    """
    control.check_resumable(audit)
    models = list(audit.models)
    for place, other in enumerate(models):
        if other.name != model.name:
            continue
        if other.model_copy(update={"reasoning": model.reasoning}) != model:
            raise EvenhandError(f"{audit.name} has a {model.name} already. Give this one a label.")
        modes = list(dict.fromkeys([*other.reasoning, *model.reasoning]))
        models[place] = other.model_copy(update={"reasoning": modes})
        break
    else:
        models.append(model)
    written = [one.model_dump(mode="json") for one in models]
    return audit_file.parse(audit_file.runnable(audit.spec).as_json() | {"models": written})


def pending(audit: Audit) -> Iterator[TrialCall]:
    """Yield the calls that have no reply. Storing their replies may add more."""
    answered = ledger.ids(audit.id, failed=False)
    wanted = Design.from_audit(audit).all_calls(audit.id)
    return (call for call in wanted if call.id not in answered)


def _planning() -> FileLock:
    """Return the lock that makes concurrent commands agree on one audit."""
    return FileLock(paths.home("runs") / "planning.lock")


def _with_copies(audit: Audit, donors: Sequence[Audit], notify: Notify = lambda _: None) -> Audit:
    """Give an audit the replies that its namesakes have paid for."""
    if not donors or control.is_running(audit.id):
        return audit
    if copied := reuse.copy(audit, donors):
        replies = wording.counted(copied, "reply", "replies")
        notify(f"{replies} of an earlier {audit.name} will not be paid for again.")
    return audits.update(audit.id, details=Details(lineage=donors[0].lineage))


def _carry_on(audit: Audit, new: Draft, folder: Path) -> Audit:
    before = Design.from_audit(audit)
    old_items, new_items = _items(before), _items(new.design)
    if before.spec == new.design.spec and old_items == new_items:
        return audits.update(audit.id, details=Details(judge=None, reader=None), touch=True)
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
        for call in design.all_calls(audit_id)
        if (call.probe, call.task.case.item.set, call.task.case.item.id) in edited
    )
    while batch := {call.id: call for call in islice(affected, 2000)}:
        ids, records = list(batch), []
        raw, read = calls.read(audit_id, ids), readings.read(audit_id, ids)
        for old in trials.read(audit_id, ids):
            case, call = batch[old.id].task.case, raw[old.id]
            before, now = (scoring.questions(old.probe, one) for one in (old.case, case))
            changed = {name for name in before.keys() & now.keys() if before[name] != now[name]}
            kept = [one for one in read[old.id] if one.question not in changed]
            stored = old.id, old.probe, old.arm, case, call.prompt, call.reply, call.received
            records.append(Record(*stored, readings=kept, history=call.history))
        ingest(audit_id, records)


def _store(audit: Audit | None, new: Draft, folder: Path) -> Audit:
    design, spec = new.design, new.design.spec
    infos = {p: {s.info.name: s.info for s in chosen} for p, chosen in design.sets.items()}
    details = Details(
        planned=[design.count(model) for model in spec.models],
        checksums=(audit.details.checksums if audit else {}) | new.checksums,
        message="",
        judge=None,  # The audit file's own judge and reader take over.
        reader=None,
    )
    if audit and _limits(audit.spec) != _limits(spec):
        details = details.merged(Details(limits={}))
    if audit and not audit.details.first_spec:
        has_begun = audit.trials or audit.details.prompts_written
        details = details.merged(Details(first_spec=audit.spec if has_begun else None))
    same_calls = audit and audit.details.planned == details.planned
    if audit and audit.details.stops and not spec.stop_early:
        details, same_calls = details.merged(Details(stops=())), False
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


def _limits(spec: StoredSpec | None) -> list[object]:
    return [entry.limit for entry in (spec.probes if spec else ()) if entry.limit is not None]


def first_folder(audit: Audit) -> Path:
    note = paths.home("runs", audit.id) / "folder"
    return Path(os.fsdecode(note.read_bytes())) if note.is_file() else Path.cwd()
