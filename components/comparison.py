"""A comparison in words, with the cases that changed behind it."""

import streamlit as st

from components import state, text, views
from evenhand.analysis import case_changes
from evenhand.analysis.changes import Change


def show(change: Change, sentence: str) -> None:
    """Show the sentence, and offer the pairs of replies that changed if both are of one audit."""
    text.plain(sentence)
    row, audit_id = change.whole, change.second.audit.id
    lists = case_changes.views(change.second, row) if change.first.audit.id == audit_id else []
    if not lists:
        return
    name = case_changes.panel(row)
    if (panel := state.expander("The cases that changed", name, type="compact")).open:
        with panel, st.container():
            text.stereotype_note()
            views.show_all(lists, {"audit": audit_id}, name)
