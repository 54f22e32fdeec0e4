"""How far any two of an audit's labellers agree, and the traces on which they do not."""

import streamlit as st

from components import labellers, state, text, views
from evenhand.core import sharing
from evenhand.core.audit import Audit
from evenhand.traces import agreement, labels, reliability
from evenhand.traces import agreement_view as charts

_LINKED = 12


def show(audit: Audit) -> None:
    known = {name: labels.title(name) for name in agreement.labellers(audit)}
    if len(known) < 2:
        advice = "" if sharing.read_only() else " Label some traces yourself, or ask a judge."
        text.notice(f"Agreement takes two labellers, and this audit has {len(known)}.{advice}")
        for name in known:
            labellers.agreement(audit, name)
        return
    left, right, _ = st.columns([1, 1, 2])
    with left:
        a = state.select("Compare", "a", known, default=next(iter(known)))
    others = {name: title for name, title in known.items() if name != a}
    with right:
        b = state.select("With", "b", others, default=list(others)[-1])
    pair = agreement.between(audit, a, b)
    text.lead(charts.finding(pair))
    if not pair.traces:
        return
    quotes = [labels.quote_check(audit, name) for name in (a, b)]
    text.notice([*reliability.caveats(audit, pair), *quotes])
    views.show_all(charts.views(audit, pair), key="agreement")
    _disputes(audit, pair)


def _disputes(audit: Audit, pair: agreement.Agreement) -> None:
    counts = {name: four.only_a + four.only_b for name, four in pair.counts.items()}
    choices = {name: f"{pair.title(name)} ({n:,})" for name, n in counts.items() if n}
    if not choices:
        return
    with st.container(border=True):
        text.heading("Where they differ", "Labels that you give after reading these are not blind.")
        name = state.select("Behaviour", "on", choices, default=next(iter(choices)), width=360)
        for seeing, other in ((pair.a, pair.b), (pair.b, pair.a)):
            if trials := agreement.seen_only_by(audit, seeing, other, name, most=_LINKED):
                text.caption(f"Seen only by {labels.named(seeing)}")
                with st.container(horizontal=True, gap="xsmall"):
                    for number, trial in enumerate(trials, 1):
                        filters = {"audit": audit.id, "trial": trial, "labeller": seeing}
                        state.link("traces", f"Trace {number}", **filters)
