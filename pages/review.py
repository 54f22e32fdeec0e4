"""Review: label traces or read replies yourself, ask a judge, and see how far labellers agree."""

import streamlit as st

from components import audit_picker, judge, state, text
from components.review import agreement, desk, own_behaviours, replies, reviewer, teaching
from evenhand.core import sharing
from evenhand.traces import search

TABS = {
    "label": "Label traces",
    "read": "Read replies",
    "agreement": "Agreement",
    "judge": "Ask a judge",
    "teach": "Teach the labeller",
    "own": "Your behaviours",
}

audit = audit_picker.header("Review", prefer=search.has_traces)
has_traces = search.has_traces(audit)
if sharing.read_only():
    text.caption("This dashboard is read-only, so nothing can be labelled or read here.")
    if has_traces:
        agreement.show(audit)
    st.stop()
if not has_traces:
    text.caption("No reply in this audit shows its reasoning, so there is no trace to label.")
    replies.desk(audit)
    st.stop()

opened, tab = state.tabs(TABS)
with tab:
    if opened == "label":
        desk.show(audit)
    elif opened == "read":
        replies.desk(audit)
    elif opened == "agreement":
        reviewer.merge(audit)
        agreement.show(audit)
    elif opened == "teach":
        teaching.show(audit)
    elif opened == "own":
        own_behaviours.show(audit)
    else:
        text.plain(
            "A judge is any model. It reads each question and trace, without the answers, and "
            "gives a quote for each behaviour that it finds. Every quote is checked against the "
            "trace."
        )
        judge.panel(audit)
