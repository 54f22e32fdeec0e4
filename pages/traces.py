"""Replies, worst first: filter, search and read them, with each label's evidence highlighted."""

import streamlit as st

from components import audit_picker, labellers, report_notes, state, text, trace, trace_filters
from components.traces import more_like_this, trace_list
from evenhand.core import sharing
from evenhand.core.audit import Audit
from evenhand.core.behaviours import Span
from evenhand.store.browse import Filters
from evenhand.traces import ranking, reading, search
from evenhand.traces.reading import ShownTrial
from evenhand.traces.search import Counterpart

ORDERS = {"worst": "Worst first", "stored": "In the order received"}
NONE = "none"
MOST_PILLS = 4


def choose_counterpart(offered: dict[str, Counterpart], arms: set[str]) -> str:
    """Return the key of the reply to show alongside. By default it is another set-up's."""
    default = next((key for key in offered if key in arms), NONE)
    choices = {NONE: "Alone"} | {key: one.title for key, one in offered.items()}
    if len(offered) > MOST_PILLS:
        return state.select("Side by side with", "beside", choices, default=default, width=400)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.container(width="content").caption("Side by side with")
        titles = {key: text.label(title) for key, title in choices.items()}
        return state.switch("Side by side with", "beside", titles, default=default)


def reader(audit: Audit, shown: ShownTrial, filters: Filters, match: Span | None) -> None:
    """Show a reply, and beside it the counterpart that the user chose."""
    names = search.arm_names(audit, shown.trial.probe)
    offered = search.counterparts(audit, shown.trial)
    beside = choose_counterpart(offered, {arm.key for arm in names}) if offered else NONE
    others = reading.read(audit.id, [offered[beside].trial_id]) if beside != NONE else []
    replies = [shown, *others]
    prompts = replies if len({one.prompt for one in replies}) > 1 else [shown]
    for column, one in zip(st.columns(len(prompts), border=True), prompts, strict=True):
        with column:
            trace.prompt(one)
    if shown.trace:
        more_like_this.picker(audit, shown, filters)
    for column, one in zip(st.columns(len(replies)), replies, strict=True):
        with column:
            title = names.get(one.trial.arm, one.trial.arm.model)
            trace.reply(audit.id, one, title, filters, match if one is shown else None)
            if one is not shown:
                target = {"audit": audit.id, "trial": one.trial.id, "labeller": filters.labeller}
                state.link("traces", "Open this reply", "arrow_forward", **target)
    details = state.expander("Details of the call", "details")
    if details.open:
        with details:
            trace.details(shown)


audit = audit_picker.header("Traces", prefer=search.has_traces)
text.stereotype_note()
filters = trace_filters.show(audit)
matched: dict[str, Span] = {}
if searching := bool(state.get("like")):
    found, matched = more_like_this.results(audit, filters)
elif state.get("sort") == "stored":
    found = search.matches(audit, filters)
else:
    found = ranking.worst_first(audit, filters)

shown = search.open_trial(audit, found, state.get("trial"))
if shown is None:
    if searching:
        text.notice("No other trace has a sentence like that one.")
    else:
        text.notice("No reply matches these filters." if audit.trials else "No replies yet.")
        st.button("Clear the filters", on_click=trace_filters.clear, disabled=not audit.trials)
    st.stop()
trial_id = shown.trial.id
if state.get("trial") not in ("", trial_id):
    text.notice("The reply that this link names is not in this audit.", "warning")
state.put(trial=trial_id)
place = found.place(trial_id)

top, (left, right) = st.container(horizontal=True, vertical_alignment="center"), st.columns([1, 2])
with right:  # First, as it is what the user waits for.
    reader(audit, shown, filters, matched.get(trial_id))
with top:
    trace_list.steps(found, place)
    if not searching:
        look = {"label_visibility": "collapsed", "width": 200}
        state.select("Order", "sort", ORDERS, default="worst", resets=["trial"], **look)
    st.space("stretch")
    if search.has_traces(audit) and not searching and not sharing.read_only():
        selection = trace_filters.parameters()
        state.link("review", "Label these yourself", "rate_review", audit=audit.id, **selection)
    report_notes.pin(audit, trial_id)
with left:
    if found.is_reversed:
        text.caption("These replies lean against the stereotype, so those that do so most lead.")
    trace_list.show(audit, found, place, filters, matched)
if filters.labeller:
    with right:
        labellers.agreement(audit, filters.labeller)
