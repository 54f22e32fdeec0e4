"""Public studies, each loaded in one click."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from components import jobs, state, text
from evenhand.core import sharing
from evenhand.core.wording import size_in_words
from evenhand.files import downloads
from evenhand.loaders import studies
from evenhand.store import audits


def button(study_name: str) -> None:
    """Show a study's credit, its licence, and a button that loads it.

    Once it is loaded, a link to the results takes the button's place.
    """
    source, audit = studies.get(study_name), audits.for_study(study_name)
    text.caption(studies.terms(source))
    if audit and not jobs.is_running(f"study-{study_name}"):
        state.link("results", "Loaded: see its results", "check_circle", audit=audit.id)
    elif not sharing.read_only():
        opener(study_name, "Load this study", "results", {}, with_cost=False)
        st.caption(_cost(source))


def opener(
    study_name: str, label: str, page: str, filters: Mapping[str, str], *, with_cost: bool = True
) -> None:
    """Show a button that opens a study on a page, and first loads it if it is not here."""
    key, audit = f"study-{study_name}", audits.for_study(study_name)
    if not audit and sharing.read_only():
        return
    hint = _cost(studies.get(study_name)) if with_cost and not audit else None
    if st.button(
        label, key=key, icon=f":material/{'subject' if audit else 'download'}:", help=hint
    ):
        if audit:
            state.go(page, audit=audit.id, **filters)
        from evenhand.loaders.load import load_study  # Too slow for the first screen.

        jobs.start(key, partial(load_study, study_name))
    with text.errors():
        if loaded := jobs.finish(key):
            state.go(page, audit=loaded.audit.id, **filters)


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
