"""The user's own part of a report: its title, notes and example traces."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import streamlit as st

from components import state, text
from evenhand.core import sharing
from evenhand.core.audit import Audit
from evenhand.report import choices, examples

if TYPE_CHECKING:
    from evenhand.report.chapters import Chapter


def pin(audit: Audit, trial_id: str) -> None:
    """Show a button that adds a trial to the report's examples, or removes it."""
    if sharing.read_only():
        return
    pinned = trial_id in audit.details.report.traces
    st.button(
        "Remove from the report" if pinned else "Add to the report",
        icon=":material/bookmark_remove:" if pinned else ":material/bookmark_add:",
        type="tertiary",
        key=f"pin-{audit.id}-{trial_id}",
        on_click=choices.pin,
        args=(audit.id, trial_id),
        kwargs={"wanted": not pinned},
    )


def editor(audit: Audit, chapters: Sequence[Chapter]) -> None:
    """Show the report's fields. Each is saved when it loses focus."""
    kept = audit.details.report

    def saved(field: str) -> dict[str, Any]:
        key = f"report-{field}-{audit.id}"
        return {
            "key": key,
            "on_change": lambda: choices.change(audit.id, **{field: st.session_state[key]}),
        }

    st.text_input("Title", kept.title, placeholder=choices.usual_title(audit), **saved("title"))
    st.text_area(
        "Your notes",
        kept.notes,
        placeholder="Why the audit was run, and what you decided. Saved with the audit.",
        height=150,
        **saved("notes"),
    )
    names = list(dict.fromkeys(c.name(view) for c in chapters for view in c.views))
    st.multiselect(
        "Charts and tables to leave out",
        names,
        [name for name in kept.omitted if name in names],
        placeholder="None",
        **saved("omitted"),
    )


def quoted(audit: Audit) -> None:
    """Show the chosen example replies, and a link to choose more."""
    chosen = examples.read(audit, audit.details.report.traces)
    with st.container(gap="xsmall"):
        st.markdown("**Example replies**")
        for example in chosen:
            with st.container(border=True, gap=None):
                text.caption(f"{example.title}: {example.shown.outcome}")
                with st.container(horizontal=True, vertical_alignment="center"):
                    state.link("traces", "Read", audit=audit.id, trial=example.shown.trial.id)
                    pin(audit, example.shown.trial.id)
        if not chosen:
            st.caption("None is chosen. The report quotes the reply behind its worst verdict.")
        if not sharing.read_only():
            state.link("traces", "Choose replies in Traces", "bookmark_add", audit=audit.id)
