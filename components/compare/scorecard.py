"""The scorecard, with the models of any other audits beside this one's."""

from typing import Any

import streamlit as st

from components import audit_picker, limit, state
from evenhand.analysis.results import AuditResults
from evenhand.core import url_lists
from evenhand.ingest import refresh
from evenhand.report import scorecard
from evenhand.store import audits


def show(found: AuditResults) -> None:
    others = {audit.id: audit for audit in audits.listing() if audit.id != found.audit.id}
    names = audit_picker.names(list(others.values()))
    for wanted in url_lists.split(state.get("with")):
        if wanted not in ("", found.audit.id, *others):
            audit_picker.missing(wanted)
    look: dict[str, Any] = {"label_visibility": "collapsed", "width": 400}
    with st.container(horizontal=True):
        hint = "Add the models of other audits"
        added = state.multiselect(
            "Other audits", "with", names, resets=["columns"], placeholder=hint, **look
        )
        shown = [found, *(limit.beside(found, refresh(others[key])) for key in added)]
        every = {c.key: f"{c.title}: {c.subtitle}" for c in scorecard.columns(shown)}
        chosen = []
        if len(every) > scorecard.MOST_COLUMNS:
            hint = f"Choose among {len(every):,} set-ups"
            chosen = state.multiselect("Set-ups", "columns", every, placeholder=hint, **look)
        card = scorecard.build(shown, chosen)
        st.space("stretch")
        st.download_button(
            "Save the scorecard", card.page, "scorecard.html", "text/html", on_click="ignore"
        )
    st.html(card.html())
