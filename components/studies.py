"""Public studies, each loaded in one click."""

from functools import partial

import streamlit as st

from components import jobs, state, text
from evenhand.core import sharing
from evenhand.core.wording import size_in_words
from evenhand.files import downloads
from evenhand.loaders import studies
from evenhand.store import audits


def button(study_name: str, label: str = "Load this study") -> None:
    """Show a study's credit, its licence, and a button that loads it.

    Once it is loaded, a link to the results takes the button's place.
    """
    source, key = studies.get(study_name), f"study-{study_name}"
    text.caption(studies.terms(source))
    audit = audits.for_study(study_name)
    if audit and not jobs.is_running(key):
        state.link("results", "Loaded: see its results", "check_circle", audit=audit.id)
    elif not sharing.read_only():
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button(label, key=key, icon=":material/download:"):
                from evenhand.loaders.load import load_study  # Too slow for the first screen.

                jobs.start(key, partial(load_study, study_name))
            st.caption(_cost(source), width="content")
        with text.errors():
            if loaded := jobs.finish(key):
                state.go("results", audit=loaded.audit.id)


def cards() -> None:
    st.caption("Real results that others published. Evenhand scores the replies by its own rules.")
    offered = list(studies.offered().values())
    for start in range(0, len(offered), 3):
        for column, source in zip(st.columns(3, border=True), offered[start:], strict=False):
            with column:
                with st.container(height="stretch"):
                    text.heading(source.title)
                    text.plain(source.description)
                button(source.name)


def _cost(source: downloads.Source) -> str:
    missing = [part for part in studies.parts(source) if not studies.is_downloaded(part)]
    if size := sum(part.size for part in missing):
        return f"Downloads {size_in_words(size)}"
    return "" if missing else "Already downloaded"
