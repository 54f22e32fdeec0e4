"""The YAML files under data/."""

from functools import cache
from typing import Any

import yaml

from evenhand.core import paths

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # The first screen waits for these.


@cache
def read(folder: str, name: str) -> Any:
    """Treat the value as read-only."""
    return yaml.load((paths.DATA / folder / f"{name}.yaml").read_bytes(), _LOADER)
