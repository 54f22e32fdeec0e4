"""Choosing a sentence of a trace, and listing the traces that hold one like it."""

import streamlit as st

from components import state, text
from evenhand.core import sharing
from evenhand.core.audit import Audit
from evenhand.core.behaviours import Span
from evenhand.store.browse import Filters
from evenhand.traces import markup, own, ranking, reading, rows, similar
from evenhand.traces.local import sentences
from evenhand.traces.reading import ShownTrial
from evenhand.traces.search import Matches

PARAMETERS = ("like", "from")

_MOST_OFFERED = 300


def results(audit: Audit, filters: Filters) -> tuple[Matches, dict[str, Span]]:
    """Show what is being searched for, and return the traces found, with the match in each."""
    sentence = state.get("like")
    with st.spinner("Searching the traces"):
        found = similar.find(audit, filters, sentence, state.get("from"))
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        text.notice([f"Closest first to: “{rows.clipped(sentence)}”", found.method])
        is_wanted = not sharing.read_only() and st.button("Make it a behaviour")
        st.button("Back to all", on_click=_leave)
    if is_wanted:
        with text.errors():
            _, label = own.define_by_example(audit, [sentence])
            state.go("review", audit=audit.id, tab="own", behaviour=label, way="hand")
    places = found.places.items()
    return found.matches, {trial: Span(markup.MATCH, at.start, at.end) for trial, at in places}


def picker(audit: Audit, shown: ShownTrial, filters: Filters) -> None:
    """Offer the trace's sentences to search by, its evidence first."""
    evidence = reading.evidence(audit.id, shown, filters.labeller, filters.sources)
    weights = ranking.weights(audit, filters)
    offered: dict[str, str] = {}
    for span in sorted(evidence.spans, key=lambda span: (-weights[span.label], -span.strength)):
        offered.setdefault(
            shown.trace[span.start : span.end], evidence.behaviours[span.label].title
        )
    for start, end in sentences.split(shown.trace[:100_000])[:_MOST_OFFERED]:
        offered.setdefault(shown.trace[start:end], "")
    key = f"like-{shown.trial.id}"

    def search() -> None:
        if sentence := st.session_state[key]:
            source = {"from": shown.trial.id}
            state.put(like=sentence[: similar.LONGEST_QUERY], trial=None, **source)

    st.session_state[key] = None
    st.selectbox(
        "More like this",
        list(offered),
        index=None,
        format_func=lambda one: f"{offered[one]}: {one}" if offered.get(one) else one,
        key=key,
        on_change=search,
        placeholder="More like this: choose a sentence, or type one",
        accept_new_options=True,
        label_visibility="collapsed",
    )


def _leave() -> None:
    state.put(trial=state.get("from"), **dict.fromkeys(PARAMETERS))
