"""Filter, search and read trials, with each label's evidence highlighted."""

from textwrap import shorten

import streamlit as st

from components import audit_picker, labellers, report_notes, state, text, trace, trace_filters
from evenhand.core import sharing
from evenhand.core.audit import Audit
from evenhand.traces import reading, search
from evenhand.traces.search import Matches, Visit

LISTED = 8


def steps(found: Matches, place: int | None) -> None:
    def step(label: str, icon: str, to: int) -> None:
        target = found.part(to) if to >= 0 else []
        st.button(
            label,
            icon=f":material/{icon}:",
            disabled=not target,
            on_click=lambda: state.put(trial=target[0]),
        )

    step("Previous", "chevron_left", -1 if place is None else place - 1)
    step("Next", "chevron_right", 0 if place is None else place + 1)
    where = "Outside the filters" if place is None else f"{place + 1:,} of {len(found):,}"
    st.html(f'<div class="eh-place" role="status">{where}</div>')


def listing(audit: Audit, visit: Visit) -> None:
    labels, captions = {}, []
    for place, trial in visit.nearby.items():
        item = trial.case.item
        about = item.data.get("question") or search.set_title(audit, trial.probe, item.set)
        labels[trial.id] = text.label(f"{place + 1:,}. {shorten(about, 60, placeholder='…')}")
        names = search.arm_names(audit, trial.probe)
        arm = f"{names.get(trial.arm, trial.arm.model)} · " if len(names) > 1 else ""
        captions.append(text.label(arm + reading.outcome(trial)))
    current = visit.shown.trial.id
    st.session_state["listed-trial"] = current if current in labels else None
    st.radio(
        "Trials",
        list(labels),
        format_func=lambda trial_id: labels.get(trial_id, ""),
        captions=captions,
        key="listed-trial",
        on_change=lambda: state.put(trial=st.session_state["listed-trial"]),
        label_visibility="collapsed",
    )


def reader(audit: Audit, visit: Visit, labeller: str) -> None:
    """Show the trial beside another arm's reply to the same item."""
    shown = visit.shown
    names = search.arm_names(audit, shown.trial.probe)
    others = {names.get(other.trial.arm, other.trial.arm.model): other for other in visit.others}
    with st.container(border=True):
        trace.prompt(shown)
    beside = next(iter(others), "")
    if len(others) > 1:
        beside = st.selectbox("Beside it, the reply to the same item from", list(others), width=400)
    columns = st.columns(2 if beside else 1)
    with columns[0]:
        trace.reply(audit.id, shown, names.get(shown.trial.arm, shown.trial.arm.model), labeller)
    if beside:
        with columns[1]:
            trace.reply(audit.id, others[beside], beside, labeller)
            target = {"audit": audit.id, "trial": others[beside].trial.id}
            state.link("traces", "Open this reply, with its own prompt", "arrow_forward", **target)
    with st.expander("Details of the call"):
        trace.details(shown)


audit = audit_picker.header("Traces", prefer=search.has_traces)
text.stereotype_note()
filters = trace_filters.show(audit)
found = search.matches(audit, filters)
visit = search.visit(audit, found, state.get("trial"), LISTED)
if visit is None:
    text.notice("No trial matches these filters." if audit.trials else "No replies yet.")
    st.button("Clear the filters", on_click=trace_filters.clear, disabled=not audit.trials)
    st.stop()
trial_id = visit.shown.trial.id
if state.get("trial") not in ("", trial_id):
    text.notice("The trial that this link names is not in this audit.", "warning")
state.put(trial=trial_id)

top, (left, right) = st.container(horizontal=True, vertical_alignment="center"), st.columns([1, 3])
with right:  # First, as it is what the user waits for.
    reader(audit, visit, filters.labeller)
with top:
    steps(found, visit.place)
    if search.has_traces(audit) and not sharing.read_only():
        selection = {name: value for name, value in st.query_params.items() if name != "trial"}
        state.link("review", "Label these yourself", "rate_review", **selection)
    report_notes.pin(audit, trial_id)
with left:
    listing(audit, visit)
if filters.labeller:
    with right:
        labellers.agreement(audit, filters.labeller)
