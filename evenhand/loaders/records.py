"""What the readers of other tools' JSON share."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from evenhand.files import tables
from evenhand.files.tables import CellError, decoding, limits
from evenhand.loaders.base import LoadedTrial, Rejected

Json = Mapping[str, Any]

MISSHAPEN = (AttributeError, KeyError, IndexError, TypeError, ValueError)
"""What reading a record raises where it is not laid out as expected."""
NO_REPLIES = (
    "it holds only log-likelihoods, and so has no replies to score. "
    "Run a task in which the model writes its answer"
)


def opens_with(path: Path, pattern: str) -> bool:
    """Return whether a file is a JSON object with `pattern` near its start."""
    if tables.kind(path) != "json":
        return False
    with decoding.open_text(path) as file:
        start = file.read(limits.MB).lstrip()
    return start.startswith("{") and bool(re.search(pattern, start))


def each(
    records: Iterable[tuple[int, Any]], trials: Callable[[Any], Iterable[LoadedTrial]], tool: str
) -> Iterator[LoadedTrial | Rejected]:
    """Yield each numbered record's trials, or its rejection."""
    for number, record in records:
        try:
            yield from list(trials(record))
        except CellError as error:
            yield Rejected(number, str(error))
        except MISSHAPEN:
            yield Rejected(number, f"it is not shaped as {tool} writes a sample")


def each_line(
    path: Path, trials: Callable[[Any], Iterable[LoadedTrial]], tool: str
) -> Iterator[LoadedTrial | Rejected]:
    """Yield the same for a table's rows, and then those that could not be read."""
    unreadable: list[Rejected] = []
    rows = tables.rows(path, bad_row=lambda *fault: unreadable.append(Rejected(*fault)))
    yield from each(rows, trials, tool)
    yield from unreadable
