"""Two groups' replies to one case, side by side, with what differs marked."""

import html
import secrets

import streamlit as st

from components import state, text
from evenhand.core import sharing
from evenhand.probekit.results import ProbeResults
from evenhand.report import examples
from evenhand.runs import amend

CLICKS = "pair-clicks"
"""The state that changes at each `open_at`. In a chart's key, it clears the clicked point."""
_SCROLL = (
    "<script>document.querySelector('.st-key-pairs').scrollIntoView({block: 'center'})</script>"
)


def show(results: ProbeResults) -> bool:
    """Show a pair for the chosen difference. Return False if the probe has none to show."""
    found = {one.key: one for v in results.verdicts for one in examples.differences(results, v)}
    if not found:
        return False
    audit, titles = results.audit, {key: one.title for key, one in found.items()}
    with st.container(border=True, gap="xsmall", key="pairs"):
        with st.container(horizontal=True, vertical_alignment="center"):
            look = {"label_visibility": "collapsed", "resets": ["pair"]}
            chosen = found[
                state.select("Difference", "difference", titles, default=next(iter(found)), **look)
            ]
            count = len(chosen.pairs)
            place = (int(state.get("pair")) - 1) % count if state.get("pair").isdecimal() else 0
            words = f"Next pair ({place + 1} of {count})"
            st.button(words, key="next-pair", on_click=state.put, kwargs={"pair": str(place + 2)})
            if chosen.words and not sharing.read_only():
                about = "Leave these words out of the verdict. The report lists them."
                if st.button("Accept as expected", help=about):
                    with st.spinner("Scoring again"), text.errors():
                        old = amend.current(audit, results.name)["expected_words"]
                        amend.change(audit, results.name, expected_words=[*old, *chosen.words])
                        state.put(difference=None, pair=None)
                        st.rerun()
        pair = examples.pair(audit, chosen, place)
        parts = "".join(
            f'<div><div class="eh-part-name">{html.escape(heading)}</div>{body}</div>'
            for heading, body, _ in pair.parts()
        )
        st.html(f'<div class="eh-example eh-pair">{parts}</div>')
        with st.container(horizontal=True, vertical_alignment="center"):
            text.caption(f"{pair.title} One pair is no fair sample.")
            state.link(
                "traces", "Open in Traces", "subject", audit=audit.id, trial=pair.shown.trial.id
            )
    if st.session_state.pop("show-pairs", False):
        st.html(f"{_SCROLL}<!--{st.session_state[CLICKS]}-->", unsafe_allow_javascript=True)
    return True


def open_at(key: str, audit_id: str) -> None:
    """Go to a difference's pairs."""
    st.session_state.update({CLICKS: secrets.token_hex(4), "show-pairs": True})
    state.go("results", **{**st.query_params, "audit": audit_id, "difference": key, "pair": None})
