"""Loading the engine as the server starts, while it would otherwise wait for a browser."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st

from evenhand import probes
from evenhand.core.errors import EvenhandError


def _load() -> None:
    """Do what any first page would begin with."""
    import scipy.special  # noqa: F401

    import components.verdict  # noqa: F401
    from evenhand.loaders import library
    from evenhand.report import showcase

    probes.all_probes()
    with suppress(EvenhandError, OSError):  # The page will meet the same fault, and show it.
        library.listing()
    if not _awaited.is_set():  # Otherwise a page can show its words first.
        showcase.bundled()[0].chart.figure.to_json()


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
