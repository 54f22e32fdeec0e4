"""Uploaded files, saved to disk."""

import shutil
from pathlib import Path

from streamlit.runtime.uploaded_file_manager import UploadedFile


def save_upload(uploaded: UploadedFile, folder: Path) -> Path:
    """Save an upload under its base name, and return the path."""
    name = Path(uploaded.name.replace("\\", "/")).name.strip(".")[-60:] or "upload"
    folder.mkdir(parents=True, exist_ok=True)
    uploaded.seek(0)
    with (folder / name).open("wb") as file:
        shutil.copyfileobj(uploaded, file)
    return folder / name
