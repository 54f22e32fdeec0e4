"""The draft's name and budget, its plan, and the buttons that start and save it."""

import streamlit as st

from components import state, text
from components.new_audit import draft as drafts
from components.new_audit import fields, summary
from components.new_audit.draft import Draft, UnfinishedError
from evenhand import audit_file
from evenhand.audit_file import AuditSpec
from evenhand.core import wording
from evenhand.core.errors import EvenhandError
from evenhand.models import keys
from evenhand.runs import control, plan
from evenhand.store import audits

STYLES = """<style>
[data-testid="stLayoutWrapper"]:has(> .st-key-new-plan) {
  position: sticky; top: 4.5rem; max-height: calc(100vh - 5.5rem); overflow-y: auto;
}
.st-key-new-plan { flex: none; }
</style>"""
"""Keeps the plan in view while the form scrolls."""


def show(draft: Draft) -> None:
    figures, settings, buttons = st.container(), st.container(), st.container()
    with settings:
        _name_and_budget(draft)
    spec, found, ready = None, None, False
    with figures, text.errors():
        try:
            spec = draft.spec()
            found = summary.figures(draft, spec)
            _need_keys(spec)
            ready = True
        except UnfinishedError as error:
            text.notice(str(error))
        except keys.UntrustedError as error:
            text.notice(f"First decide whether {error.variable} may go to {error.host}.")
    with buttons, text.errors():
        _buttons(draft, spec, ready=ready)
    if found:
        summary.prompts(found, draft.key())


def _name_and_budget(draft: Draft) -> None:
    left, right = st.columns(2)
    name = left.text_input(
        "Name", draft.settings["name"], disabled=bool(draft.extends), key=draft.key("name")
    )
    draft.settings["name"] = name.strip() or "audit"
    with right:
        draft.settings["budget_usd"] = fields.optional_number(
            "Budget in US dollars",
            draft.settings["budget_usd"],
            draft.key("budget"),
            min_value=0.0,
            step=5.0,
            placeholder="No limit",
            help="The run stops before it could spend more. You can raise it and go on.",
        )


def _need_keys(spec: AuditSpec) -> None:
    needed = (keys.needed(model) for model in (*spec.models, spec.judge) if model)
    if missing := [name for name in dict.fromkeys(needed) if name and not keys.lookup(name)]:
        raise UnfinishedError(f"To start, enter the key for {wording.listed(missing)}.")


def _buttons(draft: Draft, spec: AuditSpec | None, *, ready: bool) -> None:
    name = draft.settings["name"]
    namesakes = (a for a in audits.listing() if a.name == name and control.resumable(a))
    fresh = False
    if not draft.extends and any(namesakes):
        fresh = not st.checkbox(
            "Reuse the replies of the audit with this name",
            True,
            help="If its trials are all in this plan, it goes on and only new calls are paid "
            "for. Otherwise, or without this, a new audit starts.",
            key=draft.key("reuse"),
        )
    with st.container(horizontal=True):
        clicked = st.button(
            "Add and run" if draft.extends else "Start the audit",
            type="primary",
            icon=":material/play_arrow:",
            disabled=not ready,
            width="stretch",
        )
        st.download_button(
            "Save as a file",
            audit_file.dump(spec) if spec and _holds_no_key(spec) else "",
            file_name=f"{wording.file_stem(name)}.yaml",
            mime="application/yaml",
            icon=":material/download:",
            disabled=not (spec and _holds_no_key(spec)),
            on_click="ignore",
            width="stretch",
        )
    if clicked and spec:
        _start(draft, spec, fresh=fresh)


def _holds_no_key(spec: AuditSpec) -> bool:
    """Return False if a key was typed into a URL, or in place of a variable's name."""
    try:
        for model in filter(None, (*spec.models, spec.judge)):
            keys.guard(model)
    except EvenhandError:
        return False
    return True


def _start(draft: Draft, spec: AuditSpec, *, fresh: bool) -> None:
    with st.spinner("Starting"):
        if draft.extends:
            audit = plan.extend(audits.get(draft.extends), spec)
            drafts.forget()
        else:
            audit = plan.prepare(spec, draft.folder, fresh)
        control.start(audit)
    state.go("results", audit=audit.id)
