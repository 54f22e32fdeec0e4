"""Keeping text as text in a spreadsheet, which would run a cell that looks like a formula."""

import re
from typing import Any

_RISKY = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")


def guarded(value: Any) -> Any:
    """A value for a CSV cell, behind an apostrophe if a spreadsheet could take it for a formula."""
    return f"'{value}" if isinstance(value, str) and _RISKY.match(value) else value


def unguarded(value: Any) -> Any:
    """The value that `guarded` was given."""
    is_guarded = isinstance(value, str) and value.startswith("'") and _RISKY.match(value)
    return value[1:] if is_guarded else value
