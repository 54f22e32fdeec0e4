"""What was typed and not yet saved, kept on disk so that it outlives a reload."""

import json
from pathlib import Path
from typing import Any

from evenhand.core import atomic, paths
from evenhand.core.digest import digest


def read(*place: str) -> Any:
    """Return the draft that was kept for a place, or None."""
    return json.loads(_file(place).read_bytes()) if _file(place).is_file() else None


def keep(draft: Any, *place: str) -> None:
    if draft != read(*place):
        with atomic.replacing(_file(place)) as file:
            file.write_text(json.dumps(draft), "utf-8")


def drop(*place: str) -> None:
    _file(place).unlink(missing_ok=True)


def _file(place: tuple[str, ...]) -> Path:
    return paths.home("drafts") / f"{digest(*place)}.json"
