"""Where a draft starts: a preset, an audit file, or an audit to add to."""

import tempfile
from pathlib import Path

import streamlit as st

from components import state, text
from components.new_audit import draft as drafts
from components.new_audit.draft import Draft
from components.uploads import save_upload
from evenhand import audit_file
from evenhand.files.tables import read_text
from evenhand.store import audits


def show(draft: Draft) -> None:
    if draft.extends:
        audit = audits.get(draft.extends)
        text.notice(
            f"Adding to {audit.name}, which has {audit.trials:,} trials. Add models, reasoning "
            "modes, sets or repeats: the replies that it has are kept, and not paid for again."
        )
        return
    presets = _presets()
    key = draft.key("preset")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Start from a preset",
            list(presets),
            index=list(presets).index(draft.preset) if draft.preset else None,
            format_func=lambda name: presets[name][0],
            placeholder="Choose one to start again",
            key=key,
            on_change=lambda: state.put(preset=st.session_state[key]),
        )
        with st.popover("Open an audit file", icon=":material/upload_file:", key=draft.key("open")):
            uploaded = st.file_uploader("Audit file", ["yaml", "yml"], key=draft.key("file"))
            text.caption("If it names set files, add them on the Data page first.")
    if draft.preset:
        text.caption(presets[draft.preset][1])
    if uploaded:
        with text.errors(), tempfile.TemporaryDirectory(prefix="evenhand-") as folder:
            path = save_upload(uploaded, Path(folder))
            spec = audit_file.loads(read_text(path), path.name)
            drafts.begin(spec, Path.cwd())
            state.put(preset=None)
            st.rerun()


@st.cache_data(show_spinner=False)
def _presets() -> dict[str, tuple[str, str]]:
    """Return each preset's title and description."""
    return {
        name: (spec.title or name, spec.description or "")
        for name, spec in audit_file.presets().items()
    }
