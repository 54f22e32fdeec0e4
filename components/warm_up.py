"""Loading the engine as the server starts, while it would otherwise wait for a browser."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from evenhand import probes


def _load() -> None:
    """Import what any first page needs, and then the rest unless a page is waiting."""
    import components.verdict  # noqa: F401
    from evenhand.report import showcase

    probes.all_probes()
    if not _awaited.is_set():
        showcase.bundled()[0].chart.figure.to_json()
    if not _awaited.is_set():
        import scipy.special  # noqa: F401


_awaited = threading.Event()
_loading = threading.Thread(target=_load, daemon=True)


@asynccontextmanager
async def in_background(_: st.App) -> AsyncIterator[None]:
    _loading.start()
    yield


def wait() -> None:
    """Wait until it is done: a library that two threads import at once can be seen half-made."""
    _awaited.set()
    if _loading.is_alive():
        _loading.join()
