"""Results and stimuli in, audits out."""

import streamlit as st

from components import state, studies, text
from components.data import housekeeping, loading, offline, stimuli
from evenhand.core import sharing

TABS = {
    "load": ("Load results", loading.panel),
    "studies": ("Public studies", studies.cards),
    "stimuli": ("Your stimuli", stimuli.panel),
    "audits": ("Export and manage", housekeeping.panel),
    "offline": ("Offline use", offline.panel),
}
if sharing.read_only():
    TABS = {"audits": ("Export", housekeeping.panel), "studies": TABS["studies"]}

st.title("Data")
titles = {name: title for name, (title, _) in TABS.items()}
opened, tab = state.tabs(titles, default="audits" if state.get("audit") else "")
with tab, text.errors():
    TABS[opened][1]()
