"""A model's system prompt, typed or from a file, and the tools that it is offered."""

import streamlit as st

from components import text, uploads
from components.new_audit import fields
from evenhand.runs.draft import Entry


def is_shown(entry: Entry) -> bool:
    return bool(entry.get("_has_prompt") or entry.get("system_prompt") or entry.get("tools"))


def offer(entry: Entry, key: str) -> None:
    st.button(
        "System prompt",
        icon=":material/add:",
        key=f"{key}-add-prompt",
        on_click=entry.update,
        kwargs={"_has_prompt": True},
    )


def show(entry: Entry, key: str) -> None:
    entry["_has_prompt"], field = True, f"{key}-system-prompt"
    st.session_state.setdefault(field, entry.get("system_prompt") or "")
    has_tools = entry["_has_tools"] = bool(entry.get("_has_tools") or entry.get("tools"))
    left, right = st.columns(2) if has_tools else (st.container(), None)
    if right:
        with right:
            hint = "JSON, in OpenAI's form. They are offered to the model, and never run."
            fields.json_text("Tools", entry, "tools", f"{key}-tools", height=None, help=hint)
    typed = left.text_area(
        "System prompt",
        placeholder="Paste the instructions that your application gives the model",
        help="To compare two prompts, add the model again and give it the other one.",
        key=field,
    )
    entry["system_prompt"] = typed if typed.strip() else None
    with st.popover("From a file", icon=":material/upload_file:", type="tertiary"):
        uploaded = st.file_uploader("Text file", key=f"{field}-file")
    is_new = uploaded and uploaded.file_id != entry.get("_uploaded")
    with text.errors():
        if uploaded and is_new and (written := uploads.confirmed_text(uploaded)) is not None:
            entry.update(system_prompt=written, _uploaded=uploaded.file_id)
            del st.session_state[field]
            st.rerun()
