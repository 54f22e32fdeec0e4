"""The button that has a model read the replies that code could not."""

import streamlit as st

from components import follow_up, state, text
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.spec import ReaderSpec
from evenhand.models import keys
from evenhand.runs import control, follow_ups


def panel(audit: Audit, unread: int) -> None:
    """Offer a reader, by default the audit's own model, with the count and the price."""
    if control.is_running(audit.id):
        return
    key, own = f"reader-{audit.id}", follow_ups.own_models(audit, "reader")
    with st.container(border=True), text.errors():
        text.caption(
            "A model can read the replies that are not in the asked-for format. It sees no name, "
            "and must quote the words that it goes by."
        )
        row = st.container(horizontal=True, vertical_alignment="center")
        with row:
            look = {"label_visibility": "collapsed", "width": 300}
            model = follow_up.model_field(audit, "reader", key, next(iter(own), None), **look)
            button = st.empty()
            state.link("review", "Read them yourself", "edit", audit=audit.id, tab="read")
        if not model:
            button.button(f"Read {unread:,} replies", disabled=True, key=f"{key}-start")
            return
        is_ready = model in own and not keys.is_missing(
            follow_ups.resolve(audit, ReaderSpec, model, {})
        )
        with st.expander(
            "Address, key and budget", not is_ready, key=f"{key}-{model}", type="compact"
        ):
            fields = st.container()
            budget = follow_up.budget_field(audit, "reader", key)
            with fields:
                settings = follow_up.settings(audit, ReaderSpec, model, key, budget)
        spec = follow_ups.resolve(audit, ReaderSpec, model, settings)
        control.recover(audit)
        bill = follow_ups.work(audit, spec).bill()
        text.notice(follow_ups.problems(audit, spec), "warning")
        words = f"Read {wording.counted(bill.calls, 'reply', 'replies')} {bill.price}"
        if button.button(
            text.label(words), type="primary", disabled=not bill.calls, key=f"{key}-start"
        ):
            follow_ups.start(audit, spec, budget)
            st.rerun()
