"""Work that a page waits for, such as a download, on a thread that survives a rerun."""

from collections.abc import Callable
from concurrent import futures
from dataclasses import dataclass, field
from threading import Thread
from typing import Any

import streamlit as st

from components import text
from evenhand.core.jobs import OnProgress


@dataclass
class _Job:
    message: str = "Starting"
    share: float = 0.0
    result: futures.Future[Any] = field(default_factory=futures.Future)

    def report(self, message: str, share: float) -> None:
        self.message, self.share = message, share


_running: dict[str, _Job] = {}
"""Every tab's jobs. A reload gives a tab a new session state."""


def start(key: str, work: Callable[[OnProgress], Any]) -> None:
    """Run `work` in a thread, unless this tab is waiting for it already."""
    if is_running(key) and not st.session_state[f"job-{key}"].result.done():
        return
    job = _running[key] = st.session_state[f"job-{key}"] = _Job()

    def run() -> None:
        try:
            job.result.set_result(work(job.report))
        except BaseException as error:  # `finish` raises it on the page.
            job.result.set_exception(error)
        if _running.get(key) is job:
            del _running[key]

    Thread(target=run, daemon=True).start()


def rejoin(key: str) -> None:
    """Follow a job that was started before a reload, if it is still at work."""
    if (job := _running.get(key)) and not job.result.done():
        st.session_state.setdefault(f"job-{key}", job)


def is_running(key: str) -> bool:
    return f"job-{key}" in st.session_state


def finish(key: str) -> Any:
    """Show a job's progress until it ends, and return its result once. Return None if no job."""
    if not is_running(key):
        return None
    job, bar = st.session_state[f"job-{key}"], st.empty()
    while not job.result.done():
        bar.progress(min(max(job.share, 0.0), 1.0), text.label(job.message))
        futures.wait([job.result], timeout=0.25)
    bar.empty()
    del st.session_state[f"job-{key}"]
    return job.result.result()
