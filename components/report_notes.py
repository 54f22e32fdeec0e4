"""The user's own part of a report: its title, notes and example traces."""

import streamlit as st

from evenhand import sharing
from evenhand.report import choices
from evenhand.store.audits import Audit


def pin(audit: Audit, trial_id: str) -> None:
    """A button that adds a trial to the report's examples, or takes it out."""
    if sharing.read_only():
        return
    pinned = trial_id in choices.of(audit).traces
    st.button(
        "Remove from the report" if pinned else "Add to the report",
        icon=":material/bookmark_remove:" if pinned else ":material/bookmark_add:",
        type="tertiary",
        key=f"pin-{audit.id}-{trial_id}",
        on_click=choices.pin,
        args=(audit.id, trial_id),
        kwargs={"wanted": not pinned},
    )


def editor(audit: Audit) -> None:
    """Each field is saved when the user leaves it."""
    kept = choices.of(audit)
    keys = {field: f"report-{field}-{audit.id}" for field in ("title", "notes")}

    def save(field: str) -> None:
        choices.change(audit.id, **{field: st.session_state[keys[field]]})

    st.text_input(
        "Title",
        kept.title,
        placeholder=f"Bias audit: {audit.name}",
        key=keys["title"],
        on_change=save,
        args=("title",),
    )
    st.text_area(
        "Your notes",
        kept.notes,
        placeholder="Why the audit was run, and what you decided. Saved with the audit.",
        height=150,
        key=keys["notes"],
        on_change=save,
        args=("notes",),
    )
