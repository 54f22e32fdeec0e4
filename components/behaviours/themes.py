"""What recurs in biased reasoning, and making a theme a behaviour or the target of a fix."""

from functools import partial

import streamlit as st

from components import fix, jobs, state, text
from components.review import teaching
from evenhand.behaviours import themes_view
from evenhand.behaviours.study import Study
from evenhand.behaviours.themes import Theme
from evenhand.core import sharing
from evenhand.core.behaviours import HUMAN
from evenhand.traces import own
from evenhand.traces.local import encoder


def show(studied: Study) -> None:
    key, found = f"themes-{studied.audit.id}-{studied.probe_name}", themes_view.stored(studied)
    if found is None and (sharing.read_only() or studied.audit.state == "running"):
        return
    heading = themes_view.finding(found) if found else themes_view.TITLE
    st.subheader(text.label(heading), anchor="themes")
    if found is None:
        jobs.rejoin(key)
        with st.container(horizontal=True, vertical_alignment="center"):
            work = partial(themes_view.find, studied)
            st.button("Find themes", on_click=jobs.start, args=(key, work))
            text.caption("Groups the sentences of biased traces, offline and at no cost.")
        if jobs.finish(key) is not None:
            st.rerun()
        return
    jobs.finish(key)
    confirmed = [theme for theme in found if theme.is_confirmed]
    for number, theme in enumerate(confirmed or found[:2]):
        _theme(studied, theme, number)
    text.caption(themes_view.METHOD if found else themes_view.finding(found))


def _theme(studied: Study, theme: Theme, number: int) -> None:
    with st.container(border=True, gap="xsmall"):
        text.heading(f"“{theme.sentences[0]}”", themes_view.rates(theme))
        for other in theme.sentences[1:3]:
            text.caption(f"Also: “{other}”")
        with st.container(horizontal=True, vertical_alignment="center"):
            alike = studied.link(outcome="biased", like=theme.sentences[0])
            state.link("traces", "Read these traces", "subject", **alike)
            if sharing.read_only():
                return
            if st.button("Make it a behaviour", key=f"theme-{number}"):
                audit, label = own.define_by_example(studied.audit, theme.sentences)
                if encoder.is_enabled() and label not in own.sources(audit):
                    teaching.start(audit, HUMAN, [label])
                state.go("review", audit=audit.id, tab="own", behaviour=label, way="hand")
            if theme.is_confirmed and st.button("Try a fix", key=f"theme-fix-{number}"):
                audit, label = own.define_by_example(studied.audit, theme.sentences)
                fix.for_behaviour(audit, studied.worst_arm(), label)
