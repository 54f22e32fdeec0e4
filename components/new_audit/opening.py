"""Where a draft starts: a preset, an audit file, or an audit to add to."""

from pathlib import Path

import streamlit as st

from components import state, text, uploads
from evenhand import audit_file
from evenhand.runs import draft as drafts
from evenhand.runs import outputs, same_questions
from evenhand.runs.draft import Draft
from evenhand.store import audits

_KEY = "new-draft"
_KEPT = 20

_drafts: dict[str, Draft] = {}
"""Every tab's drafts, by the URL parameter `draft`. A reload gives a tab a new session state."""


def current() -> Draft:
    """Return the draft that the URL names, else the session's, else the first preset."""
    draft: Draft | None = _drafts.get(state.get("draft")) or st.session_state.get(_KEY)
    if reference := state.get("extend"):
        audit, grow = audits.find(reference), state.get("grow")
        if not draft or draft.extends != audit.id or grow not in ("", draft.grown):
            draft = drafts.from_audit(audit, extend=True)
            draft.grow(grow)
    elif reference := state.get("copy"):
        draft = drafts.from_audit(audits.find(reference), extend=False)
        state.put(copy=None)
    elif reference := state.get("same"):
        draft = same_questions.draft(audits.find(reference), state.get("against"))
        state.put(same=None, against=None)
    else:
        if not draft or draft.extends or state.get("preset") not in ("", draft.preset):
            draft = drafts.from_preset(state.get("preset"))
        if draft.preset == outputs.PRESET:
            usual = "" if state.get("preset") else draft.gives
            draft = outputs.fitted(draft, state.get("gives") or usual)
        if kind := state.get("probe"):
            draft = draft.on_set(kind, state.get("set"))
            state.put(preset=None, probe=None, set=None)
    st.session_state[_KEY] = _drafts[draft.id] = draft
    for old in list(_drafts)[:-_KEPT]:
        _drafts.pop(old, None)
    state.put(draft=draft.id)
    return draft


def forget() -> None:
    if draft := st.session_state.pop(_KEY, None):
        _drafts.pop(draft.id, None)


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
            on_change=lambda: _begin(drafts.from_preset(st.session_state[key])),
        )
        with st.popover("Open an audit file", icon=":material/upload_file:", key=draft.key("open")):
            uploaded = st.file_uploader("Audit file", ["yaml", "yml"], key=draft.key("file"))
            text.caption("If it names set files, add them on the Data page first.")
    if draft.fix:
        draft.fix.instruction = st.text_area(
            "The instruction to test. Each model runs with it and without.",
            draft.fix.instruction,
            key=draft.key("instruction"),
        )
    elif draft.gives:
        _ask_output(draft)
    elif draft.preset and draft.other_models("") & presets[draft.preset][2]:
        text.caption(presets[draft.preset][1])
    with text.errors():
        if uploaded and (written := uploads.confirmed_text(uploaded)) is not None:
            _begin(drafts.begin(audit_file.loads(written, uploaded.name), Path.cwd()))
            st.rerun()


def _begin(draft: Draft) -> None:
    """Go to another draft in one step of the browser's history, so that Back returns."""
    _drafts[draft.id] = draft
    state.put(draft=draft.id, preset=draft.preset, gives=None)


def _ask_output(draft: Draft) -> None:
    known, question = outputs.known(), "What does your application give back?"
    st.subheader(question, anchor=False)
    with st.container(gap="xsmall"):
        titles = {name: output.title for name, output in known.items()}
        state.switch(question, "gives", titles, default=draft.gives)
        text.caption(known[draft.gives].description)


@st.cache_data(show_spinner=False)
def _presets() -> dict[str, tuple[str, str, set[str]]]:
    """Return each preset's title, its description, and the models that this speaks of."""
    return {
        name: (spec.title or name, spec.description or "", {m.model for m in spec.models})
        for name, spec in audit_file.presets().items()
    }
