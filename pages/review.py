"""Review: label traces yourself, set a judge to work, and see how far the labellers agree."""

import streamlit as st

from components import audit_picker, judge, state, text
from components.review import agreement, desk, own_behaviours, reviewer
from evenhand.core import sharing
from evenhand.traces import search

TABS = {
    "label": "Label traces",
    "agreement": "Agreement",
    "judge": "Ask a judge",
    "own": "Your behaviours",
}

audit = audit_picker.header("Review", prefer=search.has_traces)
if not search.has_traces(audit):
    text.notice(
        "No reply in this audit shows its reasoning, so there is nothing to label. Choose another "
        "audit, or run one with reasoning on or prompted reasoning."
    )
    if not sharing.read_only():
        state.link("new", "Run an audit", "add_circle")
    st.stop()

if sharing.read_only():
    text.caption("This dashboard is read-only, so traces cannot be labelled here.")
    agreement.show(audit)
    st.stop()

opened, tab = state.tabs(TABS)
with tab:
    if opened == "label":
        desk.show(audit)
    elif opened == "agreement":
        reviewer.merge(audit)
        agreement.show(audit)
    elif opened == "own":
        own_behaviours.show(audit)
    else:
        text.plain(
            "A judge is any model. It reads each question and trace, without the answers, and "
            "gives a quote for each behaviour that it finds. Every quote is checked against the "
            "trace."
        )
        judge.panel(audit)
