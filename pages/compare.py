"""Which set-up to choose, every score side by side, any two arms, and the trend over time."""

import streamlit as st

from components import audit_picker, limit, state, text
from components.compare import choice, pair, scorecard, trend
from evenhand.analysis import findings, results

TABS = {"choose": "Choose", "scorecard": "Scorecard", "pair": "Any two", "trend": "Trend"}

audit = audit_picker.header("Compare")
found = results.for_audit(audit, limit.chosen())
st.html(text.ASSETS / "compare.css")
tab, panel = state.tabs(TABS, default="pair" if any(map(state.get, pair.PARAMETERS)) else "")
with panel:
    if tab == "trend":
        trend.show(audit)
    elif not found.verdicts:
        text.notice(findings.headline(found))
    else:
        {"choose": choice, "scorecard": scorecard, "pair": pair}[tab].show(found)
