"""The offer to look at replies as writing, where they were meant to be decisions."""

import streamlit as st

from components import state, text
from evenhand.core import sharing
from evenhand.loaders import written
from evenhand.probekit.results import ProbeResults


def offer(results: ProbeResults) -> None:
    if sharing.read_only() or not written.is_prose(results):
        return
    with st.container(horizontal=True, vertical_alignment="center"), text.errors():
        if st.button("Look at them as writing", icon=":material/difference:"):
            with st.spinner("Comparing the replies"):
                made = written.from_audit(results.audit, results.name)
            state.go("results", audit=made.id)
        text.caption(
            "Many replies are prose. See how their words differ by group, with no new call."
        )
