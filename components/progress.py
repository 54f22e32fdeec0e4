"""A run's progress, with the buttons that stop and resume it."""

from functools import partial

import streamlit as st

from components import key_field, state, text
from evenhand import audit_file
from evenhand.audit_file import AuditSpec
from evenhand.core import sharing, wording
from evenhand.core.audit import Audit
from evenhand.models import keys
from evenhand.models.providers import resolve
from evenhand.runs import control, plan, prompts
from evenhand.runs.progress import Progress
from evenhand.store import audits


def show(audit: Audit) -> bool:
    """Draw the progress of an unfinished audit. Return whether it is running."""
    progress = control.progress(audit)
    if progress.running:
        with st.container(border=True), text.errors():
            _running(audit, progress)
        return True
    if audit.state == "running":  # It ended this moment.
        audit = audits.get(audit.id)
    if audit.is_resumable and (audit.state != "done" or audit.details.message):
        with st.container(border=True), text.errors():
            _idle(audit)
    return False


def _running(audit: Audit, progress: Progress) -> None:
    status, buttons = st.columns([4, 1], vertical_alignment="center")
    with status:
        _bars("Stopping" if progress.stopping else "Running", progress)
        if progress.stopping and progress.in_flight:
            waiting = wording.counted(progress.in_flight, "call")
            text.caption(f"Waiting for {waiting} in flight, so that nothing paid for is lost.")
    text.notice(progress.note, "warning")
    text.notice(progress.problems, "error")
    if sharing.read_only():
        return
    if progress.stopping:
        words, hint = "Stop now", "Drop the calls in flight. A resume makes them again."
    else:
        words, hint = "Stop", "Make no new call. Every reply is kept, and you can resume."
    # A key for each, so that a double click on Stop cannot drop the calls in flight.
    if buttons.button(words, key=words, icon=":material/stop_circle:", help=hint, width="stretch"):
        control.stop(audit, now=progress.stopping)


def _idle(audit: Audit) -> None:
    progress = control.idle_progress(audit)
    status, buttons = st.columns([4, 1], vertical_alignment="center")
    with status:
        _bars(wording.STATES[audit.state], progress)
        if progress.unbilled_note:
            text.caption(progress.unbilled_note)
    problems = progress.problems or [audit.details.message]
    text.notice(problems, "error" if audit.state == "failed" else "warning")
    if sharing.read_only():
        return
    if waiting := control.awaited_replies(audit):
        _by_file(audit, waiting)
    if audit.details.batch_written:
        text.notice(list(plan.batch_warning(audit)), "warning")
        with st.container(horizontal=True):
            state.link("data", "Load a batch's results", "upload", tab="load")
            state.link("new", "Write a batch of the rest", "download", extend=audit.id)
    spec = audit_file.runnable(audit.spec)
    budget = spec.budget_usd
    with st.container(horizontal=True):
        if budget is not None and progress.out_of_budget:
            budget = st.number_input(
                "New budget, in US dollars",
                min_value=budget,
                value=max(2 * budget, 1.0),
                step=1.0,
                key=f"budget-{audit.id}-{budget}",
                help="For the whole audit, with what is already spent.",
                width=240,
            )
        _key_fields(spec, {lane.name for lane in progress.lanes if lane.key_refused})
    words = "Resume" if budget == spec.budget_usd else "Raise the budget and resume"
    is_next = not audit.details.batch_out
    if buttons.button(
        words, key="resume", type="primary" if is_next else "secondary", width="stretch"
    ):
        if budget != spec.budget_usd:
            audit = plan.extend(audit, spec.model_copy(update={"budget_usd": budget}))
        control.start(audit)
        st.rerun()


def _by_file(audit: Audit, waiting: int) -> None:
    text.plain(
        f"{wording.counted(waiting, 'reply is', 'replies are')} yours to fill in. Download the "
        "prompts, put each answer in the column reply, and load the file, whole or in part."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        for suffix, kind in {".xlsx": "Excel", ".csv": "CSV", ".jsonl": "JSON Lines"}.items():
            st.download_button(
                f"Prompts as {kind}",
                partial(prompts.as_bytes, audit, suffix),
                f"{wording.file_stem(audit.name)}-prompts{suffix}",
                on_click="ignore",
            )
        state.link("data", "Load the replies", "upload", tab="load")


def _key_fields(spec: AuditSpec, refused: set[str]) -> None:
    """Ask for each missing key, and those of the `refused` models, once for each address."""
    wanted = (
        m for m in spec.callers if m.name in refused or (keys.needed(m) and key_field.is_wanted(m))
    )
    asked = {(keys.variable_for(model), resolve(model).places): model for model in wanted}
    for (variable, places), model in asked.items():
        label = text.label(f"API key for {wording.listed(places)}")
        key_field.field(model, f"resume-{variable}", label)


def _bars(state: str, progress: Progress) -> None:
    """Draw the audit's bar, then each model's download or note."""
    if not progress.lanes:
        st.progress(0.0, f"**{state}:** getting ready")
        return
    st.progress(
        _share(progress.done, progress.total), f"**{state}:** {text.label(progress.summary)}"
    )
    names = wording.model_names(lane.title for lane in progress.lanes)
    for lane in progress.lanes:
        words = f"{lane.title if lane.role else names[lane.title]}: {lane.summary}"
        if lane.download:
            st.progress(_share(*lane.download))
            text.caption(words)
        elif lane.note or len(progress.lanes) > 1:
            text.caption(words)


def _share(part: int, whole: int) -> float:
    return min(part / whole, 1.0) if whole else 0.0
