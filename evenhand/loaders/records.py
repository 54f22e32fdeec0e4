"""Turning a file's records into trials, and rejecting those that cannot be read."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from evenhand.files import tables
from evenhand.files.tables import CellError, decoding, limits
from evenhand.loaders.base import LoadedTrial, Rejected

Json = Mapping[str, Any]
Trials = Callable[[Any], Iterable[LoadedTrial]]
"""Gives one record's trials, or raises `CellError` to reject it."""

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
    records: Iterable[tuple[int, Any]], trials: Trials, tool: str = ""
) -> Iterator[LoadedTrial | Rejected]:
    """Yield each numbered record's trials, or its rejection. `tool` wrote the records' layout."""
    misshapen = MISSHAPEN if tool else ()
    for number, record in records:
        try:
            yield from list(trials(record))
        except CellError as error:
            yield Rejected(number, str(error))
        except misshapen:
            yield Rejected(number, f"it is not shaped as {tool} writes a sample")


def each_row(
    path: Path, trials: Trials, tool: str = "", **columns: Collection[str]
) -> Iterator[LoadedTrial | Rejected]:
    """Yield the same for a table. `columns` are the `required` or `likely` of `tables.rows`."""
    unreadable: list[Rejected] = []
    rows = tables.rows(path, **columns, bad_row=lambda *fault: unreadable.append(Rejected(*fault)))
    for found in each(rows, trials, tool):
        yield from unreadable
        unreadable.clear()
        yield found
    yield from unreadable
