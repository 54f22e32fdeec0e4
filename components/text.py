"""Text that is shown as typed. Streamlit's own elements would read it as Markdown."""

import html
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import streamlit as st

from evenhand.core.errors import EvenhandError
from evenhand.traces import markup

ASSETS = Path(__file__).parent / "assets"

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def add_styles() -> None:
    st.html(f"<style>{(ASSETS / 'app.css').read_text('utf-8')}{markup.STYLES}</style>")


def plain(text: str) -> None:
    st.html(_block(text))


def lead(text: str) -> None:
    """Show a finding in larger type."""
    st.html(_block(text, "eh-lead"))


def heading(text: str, note: str = "") -> None:
    st.html(_block(text, "eh-heading") + (_block(note, "eh-caption") if note else ""))


def caption(text: str) -> None:
    st.html(_block(text, "eh-caption"))


def notice(
    text: str | Sequence[str], kind: Literal["info", "success", "warning", "error"] = "info"
) -> None:
    """Show sentences in one coloured box, or nothing if there are none."""
    lines = [line for line in ([text] if isinstance(text, str) else text) if line]
    if lines:
        role = "alert" if kind == "error" else "status"
        body = "".join(map(_block, lines))
        st.html(f'<div class="eh-notice eh-{kind}" role="{role}">{body}</div>')


def label(text: str) -> str:
    """Escape text for a button, tab, pill or expander, whose label is always Markdown."""
    return _PUNCTUATION.sub(r"\\\g<0>", " ".join(text.split()))


def stereotype_note() -> None:
    st.caption(
        ":material/info: Test material and models' replies hold stereotypes, and may offend."
    )


@contextmanager
def errors() -> Iterator[None]:
    """Show an `EvenhandError` in place, and continue with the page.

    Fragments, dialogs and callbacks need this: they run outside the handler in `app.py`.
    """
    try:
        yield
    except EvenhandError as error:
        notice(str(error), "error")


def _block(text: str, style: str = "") -> str:
    return f'<div class="eh-text {style}">{html.escape(text)}</div>'
