"""The draft's name and budget, its plan, and the buttons that start and save it."""

import streamlit as st

from components import state, text
from components.new_audit import batch, download, fields, opening, summary
from evenhand.audit_file import AuditSpec
from evenhand.core import wording
from evenhand.runs import draft as drafts
from evenhand.runs.draft import Draft, UnfinishedError

STYLES = """<style>
[data-testid="stLayoutWrapper"]:has(> .st-key-new-plan) {
  position: sticky; top: 4.5rem; max-height: calc(100vh - 5.5rem); overflow-y: auto;
}
.st-key-new-plan { flex: none; }
.eh-plan { width: 100%; font-size: 0.8rem; border-collapse: collapse; }
.eh-plan th { font-weight: 400; opacity: 0.7; }
.eh-plan :is(th, td) { text-align: right; padding: 0.1rem 0 0.1rem 0.5rem; white-space: nowrap; }
.eh-plan td { border-top: 1px solid rgba(128, 128, 128, 0.2); }
.eh-plan td:first-child {
  text-align: left; padding-left: 0; white-space: normal; overflow-wrap: anywhere;
}
</style>"""
"""Keeps the plan in view while the form scrolls."""


def show(draft: Draft) -> None:
    figures, settings, buttons, details = (st.container() for _ in range(4))
    with settings:
        _name_and_budget(draft)
        fresh = _is_fresh(draft)
    spec, found, ready = None, None, False
    with figures, text.errors():
        try:
            spec = draft.spec()
            spec = summary.sized(draft, spec)
            found = summary.figures(draft, spec, fresh=fresh)
            drafts.check_keys(spec)
            ready = not (found and found.spent_budget)
        except UnfinishedError as error:
            text.notice(str(error))
    with buttons, text.errors():
        if _buttons(draft, spec, ready=ready) and spec and ready:
            with st.spinner("Starting"):
                audit = draft.start(spec, fresh=fresh)
            if draft.extends:
                opening.forget()
            state.go("results", audit=audit.id)
    if spec and found:
        with details:
            with text.errors():
                batch.show(draft, spec, found, fresh=fresh)
            summary.details(found)
            summary.prompts(found, draft.key())


def _name_and_budget(draft: Draft) -> None:
    left, right = st.columns(2)
    field = draft.key("name")
    draft.settings["name"] = st.session_state[field] = draft.name

    def rename() -> None:
        draft.settings["name"], draft.is_named = st.session_state[field].strip() or "audit", True

    left.text_input("Name", disabled=bool(draft.extends), key=field, on_change=rename)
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


def _is_fresh(draft: Draft) -> bool:
    if draft.extends or not draft.earlier():
        return False
    return not st.checkbox(
        "Reuse the replies of the audit with this name",
        True,
        help="Only new calls are paid for. Untick it to ask everything afresh.",
        key=draft.key("reuse"),
    )


def _buttons(draft: Draft, spec: AuditSpec | None, *, ready: bool) -> bool:
    """Draw Start and Save, and return whether Start was pressed."""
    written = drafts.as_file(spec) if spec else ""
    with st.container(horizontal=True):
        clicked = st.button(
            "Add and run" if draft.extends else "Start the audit",
            type="primary",
            icon=":material/play_arrow:",
            disabled=not ready,
            width="stretch",
        )
        download.button(
            "Save as a file",
            written,
            f"{wording.file_stem(draft.settings['name'])}.yaml",
            key=draft.key("save"),
            disabled=not written,
            width="stretch",
        )
    return clicked
