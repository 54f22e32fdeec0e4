"""Locations of the bundled files and the user's files."""

import os
from pathlib import Path

from platformdirs import user_data_path

PACKAGE = Path(__file__).resolve().parents[1]

# An editable install also holds a stale copy under _app, so the checkout comes first.
_IN_CHECKOUT = all((PACKAGE.parent / name).is_file() for name in ("pyproject.toml", "app.py"))
APP = PACKAGE.parent if _IN_CHECKOUT else PACKAGE / "_app"
DATA = APP / "data"


def home(*parts: str) -> Path:
    """Return the user's Evenhand folder, or a folder inside it, creating it if needed."""
    root = os.environ.get("EVENHAND_HOME") or user_data_path("evenhand", appauthor=False)
    folder = Path(root).expanduser().absolute().joinpath(*parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder
