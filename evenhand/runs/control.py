"""Start, watch and stop a run, from any process."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from evenhand.core import paths, sharing
from evenhand.core.audit import Audit, Details
from evenhand.core.errors import EvenhandError
from evenhand.core.jobs import Job
from evenhand.core.spec import Role
from evenhand.models import keys
from evenhand.models.providers import is_manual
from evenhand.runs import journal
from evenhand.runs.backlog import lane_progress
from evenhand.runs.progress import Progress
from evenhand.store import audits, ledger


def start(audit: Audit, only: Role | None = None) -> bool:
    """Launch the audit's worker, for `only` one role's calls if given. Return False if it runs."""
    sharing.refuse("start a run")
    job, work = _job(audit), only or "trials"
    with job.start_lock():
        if is_running(audit.id):
            return False
        if not only:
            _check(audits.get(audit.id))
            audits.update(audit.id, state="running", details=Details(message=""), touch=True)
        try:
            job.launch("evenhand.runs", audit.id, work, environment=keys.environment())
        except OSError as error:
            raise EvenhandError(
                f"Could not start the run in {job.folder}: {error.strerror}."
            ) from error
    return True


def stop(audit: Audit, *, now: bool = False) -> None:
    """Make no new call. Those in flight finish and are kept, unless `now` abandons them."""
    sharing.refuse("stop a run")
    _job(audit).stop(now=now)


def recover(audit: Audit) -> None:
    """Store the replies that a worker left in its journal when it died."""
    with _job(audit).start_lock():
        if not is_running(audit.id):
            journal.store(audit.id, journal.segments(audit.id))


def stop_asked(folder: Path) -> int:
    """Return 0 for no stop, 1 to stop after the calls in flight, and 2 to stop now."""
    return Job(folder).stop_asked()


def check_resumable(audit: Audit) -> None:
    if not audit.is_resumable:
        raise EvenhandError(f"{audit.name} was not run here, so it cannot be resumed.")


def is_running(audit_id: str) -> bool:
    return audits.is_live(audit_id)


def progress(audit: Audit) -> Progress:
    """Return the current or last run's progress, without opening the database."""
    folder = paths.home("runs") / audit.id
    live = is_running(audit.id)  # Checked first: a worker reports, then frees its lock.
    report = Progress.read(folder)
    if not live and report.running:
        report.problem = report.problem or (
            "The run was cut short. Every reply that had arrived is kept: resume to go on."
        )
        for lane in report.lanes:
            lane.in_flight, lane.download, lane.note = 0, None, ""
    report.running = live
    report.stopping = report.stopping or (report.running and bool(stop_asked(folder)))
    return report


def idle_progress(audit: Audit) -> Progress:
    """Return an idle audit's progress from the store, as its last report may be stale."""
    if not sharing.read_only():
        recover(audit)
    last = progress(audit)
    reported = {lane.name: lane for lane in last.lanes if not lane.role}
    return replace(
        last,
        lanes=[
            replace(reported.get(lane.name, lane), done=lane.done, total=lane.total)
            for lane in lane_progress(audit)
        ],
        spent_usd=ledger.spent(audit.id),
        budget_usd=audit.budget_usd,
    )


def awaited_replies(audit: Audit) -> int:
    """Return how many replies the user has still to fill in, for models that are never called."""
    shares = zip(audit.models, lane_progress(audit), strict=True)
    waiting = sum(share.total - share.done for model, share in shares if is_manual(model))
    return 0 if audits.get(audit.id).state == "done" else waiting


def wait(
    audit: Audit, watch: Callable[[Progress], None] | None = None, timeout: float | None = None
) -> Progress:
    """Wait for the run to end, passing its progress to `watch`, and return the last."""
    since = time.monotonic()
    while True:
        report = progress(audit)
        if watch:
            watch(report)
        if not report.running:
            return report
        if timeout is not None and time.monotonic() - since > timeout:
            raise TimeoutError(f"{audit.name} is still running after {timeout:g} s.")
        time.sleep(0.1)


def _job(audit: Audit) -> Job:
    return Job(paths.home("runs", audit.id))


def _check(audit: Audit) -> None:
    """Raise for a missing key before any model is paid for."""
    check_resumable(audit)
    if audit.state == "done":
        return
    for model, share in zip(audit.models, lane_progress(audit), strict=True):
        if share.done < share.total and keys.needed(model):
            keys.access(model)
