"""The draft's requests as a vendor's batch files, at half price."""

import streamlit as st

from components import state, text
from evenhand.audit_file import AuditSpec
from evenhand.core import paths, wording
from evenhand.core.digest import digest
from evenhand.runs import batches
from evenhand.runs.draft import Draft
from evenhand.runs.preview import Preview


def show(draft: Draft, spec: AuditSpec, found: Preview, *, fresh: bool) -> None:
    if not found.as_batch:
        return
    key = draft.key("batch", digest(spec.as_json(), found.new_calls))
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        text.caption(f"{found.as_batch} It needs no key here, and can take a day.")
        clicked = key not in st.session_state and st.button("Write batch files")
    if clicked:
        with st.spinner("Writing the requests"):
            audit = draft.store(spec, fresh=fresh)
            name = f"{wording.file_stem(audit.name)}-batch.jsonl"
            st.session_state[key] = batches.write(audit, paths.home("runs", audit.id) / name)
    for file in (files := st.session_state.get(key, [])):
        st.download_button(
            text.label(f"{wording.counted(file.requests, 'request')} to {file.model}"),
            file.path.read_bytes,
            file.path.name,
            icon=":material/download:",
            on_click="ignore",
            key=f"{key}-{file.path.name}",
        )
    if files:
        text.caption(batches.next_step(spec, files))
        state.link("data", "Load the results", "upload_file")
