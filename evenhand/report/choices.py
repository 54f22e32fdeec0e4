"""What the user has put into an audit's report. It is kept with the audit, and travels with it."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from evenhand import sharing
from evenhand.store import audits
from evenhand.store.audits import Audit
from evenhand.store.connection import transaction


@dataclass(frozen=True)
class Choices:
    title: str = ""
    notes: str = ""
    traces: tuple[str, ...] = ()
    """Trial ids. With none, the report picks its own examples."""
    omitted: tuple[str, ...] = ()
    """Charts and tables to leave out, by name. Findings, warnings and scores always stay."""


def usual_title(audit: Audit) -> str:
    return f"Bias audit: {audit.name}"


def of(audit: Audit) -> Choices:
    kept = audit.details.get("report") or {}
    traces, omitted = (tuple(map(str, kept.get(name, ()))) for name in ("traces", "omitted"))
    return Choices(str(kept.get("title", "")), str(kept.get("notes", "")), traces, omitted)


def change(audit_id: str, **changes: Any) -> None:
    """Only the named fields change, so that a second tab does not undo the first."""
    sharing.refuse("change a report")
    with transaction():
        changed = replace(of(audits.get(audit_id)), **changes)
        audits.update(audit_id, details={"report": asdict(changed)})


def pin(audit_id: str, trial_id: str, *, wanted: bool) -> None:
    """Add a trial to the report's examples, or take it out."""
    with transaction():
        others = [kept for kept in of(audits.get(audit_id)).traces if kept != trial_id]
        change(audit_id, traces=(*others, trial_id) if wanted else tuple(others))
