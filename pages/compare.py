"""Which set-up to choose, every score side by side, any two arms, and the trend over time."""

import math

import streamlit as st

from components import audit_picker, compare, state, text
from evenhand.analysis import findings, results
from evenhand.analysis.results import AuditResults
from evenhand.core.errors import EvenhandError
from evenhand.ingest import refresh
from evenhand.report import scorecard
from evenhand.store import audits

TABS = {"scorecard": "Scorecard", "pair": "Any two"}


def limit() -> float | None:
    try:
        value = float(state.get("limit")) if state.get("limit") else None
    except ValueError:
        value = math.nan
    if value is not None and math.isnan(value):
        raise EvenhandError(f"The limit must be a number, not {state.get('limit')!r}.")
    return value


def card(found: AuditResults) -> None:
    others = {audit.id: audit for audit in audits.listing() if audit.id != found.audit.id}
    names = audit_picker.names(list(others.values()))
    look = {"label_visibility": "collapsed", "placeholder": "Add the models of other audits"}
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        added = state.multiselect("Other audits", "with", names, width=520, **look)
        more = [results.for_audit(refresh(others[key]), limit()) for key in added]
        shown = scorecard.build([found, *more])
        st.download_button(
            "Save the scorecard", shown.page, "scorecard.html", "text/html", on_click="ignore"
        )
    st.html(shown.html())


def pair(found: AuditResults) -> None:
    titles = {name: probe.probe.title for name, probe in found.probes.items()}
    name = next(iter(titles))
    if len(titles) > 1:
        name = state.switch("Test", "probe", titles, default=name, resets=compare.PARAMETERS)
    compare.show(found.probes[name])


found = results.for_audit(audit_picker.header("Compare"), limit())
if found.probes:
    linked = any(map(state.get, compare.PARAMETERS))
    tab, panel = state.tabs(TABS, default="pair" if linked else "")
    with panel:
        (card if tab == "scorecard" else pair)(found)
else:
    text.notice(findings.headline(found))
