"""Importing the engine as the server starts, while it would otherwise wait for a browser."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st


def _import_engine() -> None:
    import scipy.special  # noqa: F401

    import components.verdict  # noqa: F401
    from evenhand.report import showcase

    showcase.bundled()[0].chart.figure.to_json()  # Imports the probes, and Plotly's parts.


_importing = threading.Thread(target=_import_engine, daemon=True)


@asynccontextmanager
async def in_background(_: st.App) -> AsyncIterator[None]:
    _importing.start()
    yield


def wait() -> None:
    """Wait for the imports: a library that two threads import at once can be seen half-made."""
    if _importing.is_alive():
        _importing.join()
