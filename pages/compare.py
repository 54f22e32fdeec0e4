"""Which set-up to choose, every score side by side, any two arms, and the trend over time."""

import streamlit as st

from components import audit_picker, limit, state, text
from components.compare import choice, pair, scorecard, trend
from evenhand.analysis import findings

TABS = {"choose": "Choose", "scorecard": "Scorecard", "pair": "Any two", "trend": "Trend"}

audit = audit_picker.header("Compare")
found = limit.judged(audit)
st.html(text.ASSETS / "compare.css")
tab, panel = state.tabs(TABS, default="pair" if any(map(state.get, pair.PARAMETERS)) else "")
with panel:
    if tab == "trend":
        trend.show(found)
    elif not found.verdicts:
        text.notice(findings.headline(found))
    else:
        {"choose": choice, "scorecard": scorecard, "pair": pair}[tab].show(found)
