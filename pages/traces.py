"""Filter, search and read trials, with each label's evidence highlighted."""

import textwrap

import streamlit as st

from components import audit_picker, labellers, report_notes, state, text, trace, trace_filters
from evenhand.store import browse, trials
from evenhand.store.audits import Audit
from evenhand.store.connection import connect
from evenhand.traces import reading, search
from evenhand.traces.reading import Reading
from evenhand.traces.search import Matches

LISTED = 10


def steps(found: Matches, place: int | None) -> None:
    """`place` is None for a trial that the address names and the filters leave out."""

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
    text.plain(where)


def listing(audit: Audit, found: Matches, place: int | None, current: str) -> None:
    start = (place or 0) // LISTED * LISTED
    labels, captions = {}, []
    for trial in trials.read(audit.id, found.part(start, LISTED)):
        item = trial.case.item
        about = item.data.get("question") or search.set_title(audit, trial.probe, item.set)
        number = start + len(labels) + 1
        labels[trial.id] = text.label(f"{number:,}. {textwrap.shorten(about, 60) or about[:60]}")
        arm = search.arm_names(audit, trial.probe).get(trial.arm, "")
        captions.append(text.label(f"{arm} · {reading.outcome(trial)}"))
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


def reader(audit: Audit, shown: Reading, labeller: str) -> None:
    """The trial, and beside it another arm's reply to the same item."""
    names = search.arm_names(audit, shown.trial.probe)
    others = {
        names.get(other.trial.arm, other.trial.arm.model): other
        for other in reading.read(audit.id, browse.siblings(audit.id, shown.trial))
    }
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
            state.link(
                "traces",
                "Open this reply",
                "open_in_new",
                audit=audit.id,
                trial=others[beside].trial.id,
            )
    with st.expander("Details of the call"):
        trace.details(shown)


def browser(audit: Audit, found: Matches, labeller: str) -> None:
    wanted = state.get("trial")
    opened = reading.read(audit.id, [wanted]) if wanted else []
    if wanted and not opened:
        text.notice("The trial that this link names is not in this audit.", "warning")
    if not (opened := opened or reading.read(audit.id, found.part(0))):
        text.notice("No trial matches these filters." if audit.trials else "No replies yet.")
        st.button("Clear the filters", on_click=trace_filters.clear, disabled=not audit.trials)
        return
    trial_id = opened[0].trial.id
    place = found.place(trial_id)
    state.put(trial=trial_id)
    with st.container(horizontal=True, vertical_alignment="center"):
        steps(found, place)
        report_notes.pin(audit, trial_id)
    left, right = st.columns([1, 3])
    with left:
        listing(audit, found, place, trial_id)
    with right:
        reader(audit, opened[0], labeller)


audit = audit_picker.header("Traces", prefer=search.has_traces)
text.stereotype_note()
filters = trace_filters.show(audit)
found = search.matches(audit, filters)
with connect():  # One opening of the database serves all the small reads.
    browser(audit, found, filters.labeller)
if filters.labeller:
    labellers.agreement(audit, filters.labeller)
