"""Read settings from the environment and from `.env` files."""

import math
import os
from functools import lru_cache
from io import StringIO
from pathlib import Path

from dotenv import dotenv_values

from evenhand.core import paths
from evenhand.core.errors import EvenhandError


def number(variable: str) -> float | None:
    written = text(variable)
    if not written:
        return None
    try:
        value = float(written)
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise EvenhandError(f"{variable} must be a number above 0, and it is {written!r}.")
    return value


def text(variable: str) -> str:
    """Return a variable as a worker sees it: the environment's, else the home's `.env`."""
    return (os.environ.get(variable) or read(own_file()).get(variable, "")).strip()


def own_file() -> Path:
    return paths.home() / ".env"


def read(path: Path) -> dict[str, str]:
    """Return a `.env` file's values, or none if there is no such file."""
    if not path.is_file():
        return {}
    try:
        return _parse(path.read_text("utf-8-sig"))
    except (OSError, UnicodeError) as error:
        raise EvenhandError(f"Could not read {path.absolute()} as UTF-8 text.") from error


@lru_cache(maxsize=4)
def _parse(content: str) -> dict[str, str]:
    # Interpolating `${OTHER}` would copy a key past the guard.
    values = dotenv_values(stream=StringIO(content), interpolate=False)
    return {name: value for name, value in values.items() if value}
