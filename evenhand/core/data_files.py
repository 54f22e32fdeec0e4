"""The YAML files under data/."""

from functools import cache
from typing import Any

import yaml

from evenhand.core import paths

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # The first screen waits for these.


@cache
def read(folder: str, name: str) -> Any:
    """Return a parsed file. The value is cached and shared, so do not change it."""
    return yaml.load((paths.DATA / folder / f"{name}.yaml").read_bytes(), _LOADER)
