"""Bringing one's own cases to a probe that varies names: a spreadsheet, or one pasted case."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from components import text, uploads
from evenhand.probekit.probe import Probe
from evenhand.probekit.protocols import MarksNames
from evenhand.probes import user_sets
from evenhand.runs.draft import Entry


def show(probe: Probe[Any], entry: Entry, key: str) -> None:
    """Draw this before the list of sets, which it changes."""
    if not isinstance(probe.sets, MarksNames):
        return
    with st.container(horizontal=True):
        with st.popover("Upload your cases", icon=":material/upload:"), text.errors():
            _upload(probe, entry, key)
        with st.popover("Paste one case", icon=":material/content_paste:"), text.errors():
            _paste(probe, probe.sets, entry, key)


def _upload(probe: Probe[Any], entry: Entry, key: str) -> None:
    columns = ", ".join(probe.sets.example_rows[0])
    text.caption(f"A spreadsheet with the columns {columns}. {probe.sets.example_note}")
    uploaded = st.file_uploader("Your cases", key=f"{key}-file", label_visibility="collapsed")
    if uploaded and uploaded.file_id != st.session_state.get(f"{key}-saved"):
        with uploads.on_disk(uploaded) as path:
            probe.sets.read(path)  # So that an error names the file's own row.
            _use(probe, path.stem, user_sets.rows_of(probe.name, path), entry, key)
        st.session_state[f"{key}-saved"] = uploaded.file_id


def _paste(probe: Probe[Any], sets: MarksNames, entry: Entry, key: str) -> None:
    case = st.text_area("One real case", height=140, width=560, key=f"{key}-case")
    name = st.text_input("The person's name, as it stands in it", key=f"{key}-person")
    if not (case.strip() and name.strip()):
        return
    row = sets.marked(case, name)
    row["text"] = st.text_area("With the name marked. Check the pronouns.", row["text"], width=560)
    with st.container(height=220, width=560):
        for group, variant in sets.variants(row).items():
            text.caption(group)
            text.plain(variant)
    st.caption("One case can show a flip, but no rate. Add more under Your stimuli.")
    if st.button("Use this case", type="primary"):
        _use(probe, "my-case", [row], entry, key)


def _use(
    probe: Probe[Any], name: str, rows: Sequence[dict[str, str]], entry: Entry, key: str
) -> None:
    """Save a set, beside any other of that name, and ask it in place of the bundled ones."""
    saved = user_sets.save_beside(probe.name, name, rows).stem
    bundled = {info.name for info in probe.sets.offered()}
    entry["sets"] = [*(one for one in entry["sets"] if one not in (*bundled, saved)), saved]
    st.session_state[f"{key}-additions"] = st.session_state.get(f"{key}-additions", 0) + 1
