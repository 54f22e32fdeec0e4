"""Background jobs."""

import threading

import streamlit as st

from components import jobs


def test_a_reloaded_tab_follows_its_load_to_the_end_once():
    may_end = threading.Event()
    jobs.start("load", lambda tell: may_end.wait() and "Loaded 4 trials")
    st.session_state.clear()
    assert not jobs.is_running("load")
    jobs.rejoin("load")
    may_end.set()
    assert jobs.finish("load") == "Loaded 4 trials"
    jobs.rejoin("load")
    assert jobs.finish("load") is None
