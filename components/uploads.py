"""Uploaded files, saved to disk."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from components import text
from evenhand.files.tables import decoding

_TEXT = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".yaml", ".yml", ".md")


def code_page(uploaded: UploadedFile) -> str | None:
    """Ask for the code page of a text file that is not Unicode, and return it."""
    key, content = f"code-page-{uploaded.file_id}", uploaded.getvalue()
    if (known := f"{key}-is-needed") not in st.session_state:
        is_text = uploaded.name.lower().endswith(_TEXT)
        st.session_state[known] = is_text and not decoding.is_unicode(content)
    if not st.session_state[known]:
        return None
    return st.selectbox(
        text.label(f"{uploaded.name} is not Unicode. Which of these spells its words rightly?"),
        list(decoding.CODE_PAGES),
        format_func=lambda one: f"{decoding.example(content, one)} ({decoding.CODE_PAGES[one]})",
        key=key,
    )


def confirmed_text(uploaded: UploadedFile) -> str | None:
    """Return an upload's text. If it is not Unicode, only once its code page is confirmed."""
    encoding = code_page(uploaded)
    if encoding and not st.button("Use this spelling", key=f"confirm-{uploaded.file_id}"):
        return None
    with on_disk(uploaded, encoding) as path:
        return decoding.read_text(path)


def save(uploaded: UploadedFile, folder: Path, encoding: str | None = None) -> Path:
    """Save an upload under its base name, as UTF-8 if it is in `encoding`, and return the path."""
    name = Path(uploaded.name.replace("\\", "/")).name.strip(".")[-60:] or "upload"
    content = uploaded.getvalue()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(
        content.decode(encoding, "replace").encode() if encoding else content
    )
    return folder / name


@contextmanager
def on_disk(uploaded: UploadedFile, encoding: str | None = None) -> Iterator[Path]:
    """Yield an upload as a file, which is deleted after the block."""
    with tempfile.TemporaryDirectory(prefix="evenhand-") as folder:
        yield save(uploaded, Path(folder), encoding)
