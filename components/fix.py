"""The dialog that adds a fix to an audit."""

import streamlit as st

from components import text
from evenhand.analysis import caveats
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.trial import Arm
from evenhand.runs import control, fixes, plan, preview


@st.dialog("Try a fix", width="medium")
def dialog(audit: Audit, arm: Arm) -> None:
    model = fixes.model_of(audit, arm)
    text.plain("The same cases go to one more set-up. You pay only for its replies.")
    prompt, mode, url, modes = "", arm.reasoning, "", fixes.modes(model)
    if fixes.takes_prompt(model):
        prompt = st.text_area("System prompt", model.system_prompt or "", height=180)
    else:
        text.plain("Evenhand cannot set your application's prompt. Change it there, then test it.")
        url = st.text_input("Where the changed application runs", " ".join(model.api_base)).strip()
    if len(modes) > 1:
        titles = {one: wording.capital(wording.MODES[one]) for one in modes}
        mode = st.selectbox("Reasoning", modes, modes.index(mode), titles.__getitem__)
    text.notice(caveats.TUNED, "warning")
    is_edited = url or (prompt, mode) != (model.system_prompt or "", arm.reasoning)
    figures, is_pressed = st.container(), st.button("Add and run", type="primary")
    with figures, text.errors():
        if is_edited or is_pressed:
            spec, _ = fixes.draft(audit, arm, prompt, mode, url)
            text.plain(preview.preview(spec, plan.first_folder(audit), audit).totals)
        if is_pressed:
            control.start(fixes.add(audit, arm, prompt, mode, url))
            st.rerun()
