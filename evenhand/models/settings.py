"""Read numeric settings from the environment."""

import math
import os

from evenhand.core.errors import EvenhandError


def number(variable: str) -> float | None:
    text = os.environ.get(variable, "").strip()
    if not text:
        return None
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise EvenhandError(f"{variable} must be a number above 0, and it is {text!r}.")
    return value
