"""Exporting, renaming, extending and deleting audits."""

from contextlib import suppress

import streamlit as st

from components import audit_picker, state, text
from components.data import loading
from evenhand.core import sharing, wording
from evenhand.core.audit import Audit
from evenhand.core.errors import EvenhandError
from evenhand.export import files
from evenhand.loaders import library
from evenhand.store import audits

_FORMATS = {
    ".evenhand": "Whole audit",
    ".xlsx": "Excel",
    ".csv": "CSV",
    ".jsonl": "JSON Lines",
    ".parquet": "Parquet",
}


def panel() -> None:
    text.notice(st.session_state.pop("housekeeping-done", ""), "success")
    known = {audit.id: audit for audit in library.listing()}
    if not known:
        audit_picker.nothing_yet()
        return
    names = audit_picker.names(list(known.values()))
    wanted = state.get("audit")
    if wanted and wanted not in known:
        with suppress(EvenhandError):
            state.put(audit=(wanted := audits.find(wanted).id))
    if wanted and wanted not in known:
        text.notice(f"There is no audit {wanted!r} here. It may have been deleted.", "warning")
        state.select("Audit", "audit", names, placeholder="Choose another audit", width=520)
        return
    audit = known[state.select("Audit", "audit", names, default=next(iter(known)), width=520)]
    trials = wording.counted(audit.trials, "reply", "replies")
    text.caption(f"{audit.origin_line} {wording.STATES[audit.state]}, {trials}, id {audit.id}.")
    left, right = st.columns([3, 2])
    with left.container(border=True, height="stretch"):
        _export(audit)
    if not sharing.read_only():
        with right.container(border=True, height="stretch"):
            _manage(audit)
    loading.rejected_rows(audit.id)


def _export(audit: Audit) -> None:
    text.heading(
        "Export",
        "The whole audit opens on a colleague's machine with the same scores, labels and origin. "
        "The others have a row for each reply, and load again too.",
    )
    stem = wording.file_stem(audit.name)
    with st.container(horizontal=True):
        for suffix, words in _FORMATS.items():
            st.download_button(
                words,
                lambda suffix=suffix: files.as_bytes(audit, suffix),  # type: ignore[misc]
                f"{stem}{suffix}",
                on_click="ignore",
                type="primary" if suffix == ".evenhand" else "secondary",
                icon=":material/download:" if suffix == ".evenhand" else None,
            )


def _manage(audit: Audit) -> None:
    text.heading("Manage")
    if audit.is_resumable:
        words = "Add models or repeats, paying only for what is new"
        state.link("new", words, "add_circle", extend=audit.id)
    is_running = audit.state == "running"
    with st.container(horizontal=True):
        if st.button("Rename", icon=":material/edit:"):
            _rename(audit)
        hint = "Stop the run first." if is_running else None
        if st.button("Delete", icon=":material/delete:", disabled=is_running, help=hint):
            _delete(audit)


@st.dialog("Rename this audit")
def _rename(audit: Audit) -> None:
    with st.form("rename", border=False):
        name = st.text_input("New name", audit.name, max_chars=200)
        is_confirmed = st.form_submit_button("Save the name", type="primary")
    if is_confirmed:
        with text.errors():
            _done(f"Renamed {audit.name} to {library.rename(audit, name).name}.", audit.id)


@st.dialog("Delete this audit?")
def _delete(audit: Audit) -> None:
    trials = wording.counted(audit.trials, "reply", "replies")
    text.plain(f"{audit.name} will go, with its {trials} and their labels. This cannot be undone.")
    with st.container(horizontal=True):
        is_confirmed = st.button("Delete for good", type="primary")
        if st.button("Keep it"):
            st.rerun()
    if is_confirmed:
        with text.errors():
            audits.delete(audit.id)
            _done(f"Deleted {audit.name}.", None)


def _done(message: str, audit_id: str | None) -> None:
    st.session_state["housekeeping-done"] = message
    state.put(tab="audits", audit=audit_id)
    st.rerun()
