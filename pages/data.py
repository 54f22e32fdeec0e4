"""Results and stimuli in, audits out."""

import streamlit as st

from components import housekeeping, loading, offline, state, stimuli, studies, text
from evenhand import sharing

TABS = {
    "load": ("Load results", loading.panel),
    "studies": ("Public studies", studies.cards),
    "stimuli": ("Your stimuli", stimuli.panel),
    "audits": ("Export and manage", housekeeping.panel),
    "offline": ("Offline use", offline.panel),
}
if sharing.read_only():
    TABS = {"audits": ("Export", housekeeping.panel), "studies": TABS["studies"]}

names = {title: name for name, (title, _) in TABS.items()}
wanted = state.get("tab") or ("audits" if state.get("audit") else "")
st.session_state["data-tab"] = TABS.get(wanted, next(iter(TABS.values())))[0]

st.title("Data")
tabs = st.tabs(
    list(names),
    key="data-tab",
    on_change=lambda: state.put(tab=names[st.session_state["data-tab"]]),
)
for tab, (_, panel) in zip(tabs, TABS.values(), strict=True):
    if tab.open:
        with tab, text.errors():
            panel()
