"""The dialog that adds a fix to an audit."""

import streamlit as st

from components import state, text
from evenhand.analysis import caveats
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.trial import Arm
from evenhand.runs import control, fixes, plan, preview


def for_behaviour(audit: Audit, arm: Arm, label: str) -> None:
    """Propose an instruction against a behaviour: in this audit, or else on the user's model."""
    if audit.is_resumable:
        dialog(audit, arm, label)
    else:
        state.go("new", same=audit.id, against=label)


@st.dialog("Try a fix", width="medium")
def dialog(audit: Audit, arm: Arm, against: str = "") -> None:
    model = fixes.model_of(audit, arm)
    text.plain("The same cases go to one more set-up. You pay only for its replies.")
    prompt, mode, url, modes = "", arm.reasoning, "", fixes.modes(model)
    instruction = audit.behaviours[against].instruction if against else ""
    if fixes.takes_prompt(model):
        proposed = fixes.with_instruction(model.system_prompt, instruction)
        prompt = st.text_area("System prompt", proposed, height=180)
        if against in audit.own_behaviours:
            text.caption("If it quotes a trace, reword it, or it may give a case's answer away.")
    else:
        text.plain("Evenhand cannot set your application's prompt. Change it there, then test it.")
        text.notice(instruction and f"You could add: {instruction}")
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
            control.start(fixes.add(audit, arm, prompt, mode, url, against))
            if against:
                state.go("results", audit=audit.id)
            st.rerun()
