"""The user's title, notes and examples for a report, stored and exported with the audit."""

from typing import Any

from evenhand.charts.views import View
from evenhand.core import sharing
from evenhand.core.audit import Audit, Details, ReportChoices
from evenhand.probekit.results import ProbeResults
from evenhand.store import audits
from evenhand.store.connection import transaction


def usual_title(audit: Audit) -> str:
    return f"Bias audit: {audit.name}"


def title(audit: Audit) -> str:
    return audit.details.report.title or usual_title(audit)


def view_name(chapter: str, view: View) -> str:
    """Return a view's name in the list of those that the user can leave out."""
    return f"{chapter}: {view.title}"


def omits(results: ProbeResults, view: View) -> bool:
    return view_name(results.probe.title, view) in results.audit.details.report.omitted


def change(audit_id: str, **changes: Any) -> None:
    """Update only the named fields, so that two browser tabs do not overwrite each other."""
    sharing.refuse("change a report")
    with transaction():
        changed = ReportChoices(**dict(audits.get(audit_id).details.report) | changes)
        audits.update(audit_id, details=Details(report=changed))


def pin(audit_id: str, trial_id: str, *, wanted: bool) -> None:
    """Add a trial to the report's examples, or take it out."""
    with transaction():
        pinned = audits.get(audit_id).details.report.traces
        others = [kept for kept in pinned if kept != trial_id]
        change(audit_id, traces=(*others, trial_id) if wanted else tuple(others))
