"""The button that has a model read the replies that code could not, or answer questions."""

from typing import Any

import streamlit as st

from components import follow_up, state, text
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.spec import ReaderSpec
from evenhand.models import keys
from evenhand.probekit.questions import answered
from evenhand.runs import control, follow_ups
from evenhand.store import readings

_TRIED_ON = 10


def panel(audit: Audit, unread: int) -> None:
    """Offer a reader, by default the audit's own model, with the count and the price.

    With no `unread` replies, it is there for the probe's questions.
    """
    if control.is_running(audit.id):
        return
    key, own = f"reader-{audit.id}", follow_ups.own_models(audit, "reader")
    with st.container(border=True), text.errors():
        text.caption(
            "A model can read the replies that are not in the asked-for format. It sees no name, "
            "and must quote the words that it goes by."
            if unread
            else "A model answers each question from each reply, with names hidden. A yes needs a "
            "quote. The replies themselves are not paid for again."
        )
        row = st.container(horizontal=True, vertical_alignment="center")
        with row:
            look: dict[str, Any] = {"label_visibility": "collapsed", "width": 300}
            model = follow_up.model_field(audit, "reader", key, next(iter(own), None), **look)
            trial, button = st.empty(), st.empty()
            state.link("review", "Read them yourself", "edit", audit=audit.id, tab="read")
        if not model:
            button.button(
                f"Read {unread:,} replies" if unread else "Read", disabled=True, key=f"{key}-start"
            )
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
        is_next = True
        if not unread:
            words = f"Get {wording.counted(bill.calls, 'answer')} {bill.price}"
            sample = spec.model_copy(update={"replies": _TRIED_ON})
            is_next = not 0 < follow_ups.work(audit, sample).bill().calls < bill.calls
            if not is_next and trial.button(f"Try it on {_TRIED_ON} replies", type="primary"):
                follow_ups.start(audit, sample, budget)
                st.rerun()
            _answers(audit, spec.name if bill.calls and is_next else "")
        look = {"type": "primary" if is_next else "secondary", "key": f"{key}-start"}
        if button.button(text.label(words), disabled=not bill.calls, **look):
            follow_ups.start(audit, spec, budget)
            st.rerun()


def _answers(audit: Audit, model: str) -> None:
    """Show a model's latest answers, to judge a question by before the rest is paid for."""
    if found := readings.latest(audit.id, model, _TRIED_ON):
        text.plain("\n".join(answered(*one) for one in found))
