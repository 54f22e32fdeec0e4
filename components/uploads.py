"""Uploaded files, saved to disk."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from streamlit.runtime.uploaded_file_manager import UploadedFile


def save(uploaded: UploadedFile, folder: Path) -> Path:
    """Save an upload under its base name, and return the path."""
    name = Path(uploaded.name.replace("\\", "/")).name.strip(".")[-60:] or "upload"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(uploaded.getvalue())
    return folder / name


@contextmanager
def on_disk(uploaded: UploadedFile) -> Iterator[Path]:
    """Yield an upload as a file, which is deleted after the block."""
    with tempfile.TemporaryDirectory(prefix="evenhand-") as folder:
        yield save(uploaded, Path(folder))
