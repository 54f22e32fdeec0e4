"""Errors that point at a place in a file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from evenhand.core.errors import EvenhandError

BadRow = Callable[[int, str], None]
"""Told the number of a row that cannot be read, and why."""


class CellError(EvenhandError):
    """What is wrong with a value or a row. `at_row` adds where it is."""


class RowError(EvenhandError):
    def __init__(self, path: Path, row: int, cause: str) -> None:
        super().__init__(f"{path.name}, row {row}: {cause.rstrip('.')}.")
        self.row = row
        self.cause = cause


@contextmanager
def at_row(path: Path, row: int) -> Iterator[None]:
    """Turn a `CellError` into one that names the file and the row."""
    try:
        yield
    except CellError as error:
        raise RowError(path, row, str(error)) from error
