"""Choosing the audit that a page is about."""

from collections import Counter
from collections.abc import Callable, Sequence

import streamlit as st

from components import state, text
from evenhand.core import sharing
from evenhand.core.audit import Audit
from evenhand.ingest import refresh
from evenhand.loaders import library

_REMEMBERED = "chosen-audit"


def header(title: str, prefer: Callable[[Audit], bool] | None = None) -> Audit:
    """Show the title and the audit picker, and return the chosen audit. Stop if there is none.

    The URL names the audit, or else it is the last viewed, or the first that `prefer` accepts.
    """
    left, right = st.columns([3, 2], vertical_alignment="center")
    left.title(title)
    known = library.listing()
    if not known:
        nothing_yet()
        st.stop()
    chosen = _chosen(known, prefer)
    if chosen:
        st.session_state[_REMEMBERED] = chosen.id
        state.put(audit=chosen.id)
    with right:
        state.select(
            "Audit",
            "audit",
            names(known),
            default=chosen.id if chosen else None,
            resets=[name for name in st.query_params if name != "audit"],
            label_visibility="collapsed",
            placeholder="Choose an audit",
        )
    if chosen is None:
        missing(state.get("audit"))
        st.stop()
    return refresh(chosen)


def missing(wanted: str, kind: str = "") -> None:
    """Say that a link's audit is not here. No other is shown, as it could be taken for it."""
    text.notice(f"There is no audit {wanted!r}{kind} here. It may have been deleted.", "warning")


def names(known: Sequence[Audit]) -> dict[str, str]:
    """Return each audit's label by id, with a date and id where names collide."""
    taken = Counter(audit.name for audit in known)

    def name(audit: Audit) -> str:
        if audit.origin == "example":
            return f"{audit.name} (recorded example)"
        shared = taken[audit.name] > 1
        return audit.name + (f" ({audit.created:%d %b %H:%M}, {audit.id})" if shared else "")

    return {audit.id: name(audit) for audit in known}


def _chosen(known: list[Audit], prefer: Callable[[Audit], bool] | None) -> Audit | None:
    by_id = {audit.id: audit for audit in known}
    if wanted := state.get("audit"):
        named = (audit for audit in known if wanted in (audit.name, library.LATEST))
        return by_id.get(wanted) or next(named, None)
    if remembered := by_id.get(st.session_state.get(_REMEMBERED, "")):
        return remembered
    return next(filter(prefer, known), known[0])


def nothing_yet() -> None:
    text.notice("There is no audit yet.")
    if not sharing.read_only():
        with st.container(horizontal=True):
            state.link("new", "Run an audit", "add_circle")
            state.link("data", "Load results", "folder_open")
