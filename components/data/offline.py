"""Downloading ahead of time, for a machine that will have no network."""

from functools import partial

import streamlit as st

from components import jobs, text
from evenhand.core.wording import size_in_words
from evenhand.loaders import prefetch

_KINDS = {"study": "Public studies", "data": "Data sets", "model": "Built-in models"}


def panel() -> None:
    st.caption(
        "The recorded examples and every test's starter set need no network. Tick what else you "
        "want to have here. A study brings the questions that it is scored on."
    )
    offered, ticked = prefetch.offered().values(), []
    for column, (kind, title) in zip(st.columns(3, border=True), _KINDS.items(), strict=True):
        with column:
            text.heading(title)
            ticked += [d.name for d in offered if d.kind == kind and _is_ticked(d)]
    size = sum(download.bytes for download in prefetch.needed(ticked))
    words = "Prepare for offline use" + (f" ({size_in_words(size)})" if size else "")
    if st.button(words, type="primary", icon=":material/download:", disabled=not ticked):
        jobs.start("offline", partial(prefetch.prepare, ticked))
    if (failures := jobs.finish("offline")) is not None:
        st.session_state["offline-failures"] = failures
        st.rerun()
    if (failures := st.session_state.pop("offline-failures", None)) is not None:
        text.notice(failures or "All that you ticked is here.", "error" if failures else "success")


def _is_ticked(download: prefetch.Download) -> bool:
    size = size_in_words(download.bytes) if download.bytes else "size unknown"
    is_ticked = st.checkbox(
        f"{text.label(download.title)} :gray[· {'downloaded' if download.is_here else size}]",
        download.is_here,
        key=f"offline-{download.name}-{download.is_here}",
        help=text.label(download.terms),
        disabled=download.is_here,
    )
    return is_ticked and not download.is_here
