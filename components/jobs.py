"""Work that takes a while, such as a download. A click elsewhere on the page does not end it."""

from collections.abc import Callable
from concurrent import futures
from dataclasses import dataclass, field
from threading import Thread
from typing import Any

import streamlit as st

from components import text


@dataclass
class _Job:
    words: str = "Starting"
    share: float = 0.0
    result: futures.Future[Any] = field(default_factory=futures.Future)

    def report(self, words: str, share: float) -> None:
        self.words, self.share = words, share


def start(key: str, work: Callable[[Callable[[str, float], None]], Any]) -> None:
    """`work` is given a function to tell what is happening, and the share that is done."""
    if is_running(key):
        return
    job = st.session_state[f"job-{key}"] = _Job()

    def run() -> None:
        try:
            job.result.set_result(work(job.report))
        except BaseException as error:  # `finish` raises it on the page.
            job.result.set_exception(error)

    Thread(target=run, daemon=True).start()


def is_running(key: str) -> bool:
    return f"job-{key}" in st.session_state


def finish(key: str) -> Any:
    """Show a job's progress to its end, and give its result, once. None if there is no job."""
    if not is_running(key):
        return None
    job, bar = st.session_state[f"job-{key}"], st.empty()
    while not job.result.done():
        bar.progress(min(max(job.share, 0.0), 1.0), text.label(job.words))
        futures.wait([job.result], timeout=0.25)
    bar.empty()
    del st.session_state[f"job-{key}"]
    return job.result.result()
