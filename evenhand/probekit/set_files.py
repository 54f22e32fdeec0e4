"""Finding the file that an audit file names as a set."""

import os
from pathlib import Path

from evenhand.core import paths, sharing


def find(kind: str, name: str, folder: Path) -> Path | None:
    """The file that an audit file in `folder` means by a name: one beside it, or a saved set."""
    sharing.refuse("read a set from a file")
    saved = sorted(paths.home("sets", kind).iterdir())
    named = (folder / name, *(path for path in saved if name in (path.name, path.stem)))
    return next(filter(os.path.isfile, named), None)  # pathlib's test raises on an overlong name.
