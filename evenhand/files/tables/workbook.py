"""Excel workbooks."""

import warnings
from collections.abc import Collection, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from evenhand.core.errors import EvenhandError
from evenhand.files.tables import grid, limits

SHEET_ROWS = 1_048_576


def lines(path: Path, wanted: Collection[str]) -> Iterator[grid.Line]:
    """Yield the rows of the visible sheet that holds the table."""
    import openpyxl

    try:
        with path.open("rb") as file:
            with warnings.catch_warnings(action="ignore"):
                book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            with closing(book):
                sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
                yield from _lines(_choose(path, sheets, wanted))
    except EvenhandError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise EvenhandError(f"{path.name} is not a readable Excel workbook ({error}).") from error


def _choose(path: Path, sheets: list[Any], wanted: Collection[str]) -> Any:
    if len(sheets) == 1:
        return sheets[0]
    fits = [_fit(sheet, wanted) for sheet in sheets]
    best = [sheet for sheet, fit in zip(sheets, fits, strict=True) if fit == max(fits)]
    if len(best) > 1 and max(fits) > (0, 0):
        names = " and ".join(f'"{sheet.title}"' for sheet in best)
        raise EvenhandError(
            f"{path.name} has a table on each of the sheets {names}. "
            "Save each as a file of its own, or hide those that you do not mean."
        )
    return best[0]


def _fit(sheet: Any, wanted: Collection[str]) -> tuple[int, int]:
    sample = [row for _, row in islice(grid.without_empty(_lines(sheet)), grid.SAMPLE)]
    if len(sample) < 2:
        return (0, 0)
    heading = sample[grid.find_header(sample, wanted)]
    found = grid.named(heading, wanted)
    return (found, 0 if found else sum(map(grid.is_filled, heading)))


def _lines(sheet: Any) -> Iterator[grid.Line]:
    from openpyxl.utils.escape import unescape

    def value(cell: Any) -> Any:
        if isinstance(cell, str):
            cell = unescape(cell) if "_x" in cell else cell
            return cell.replace("\r\n", "\n")
        return "" if cell is None else cell

    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut the table.
    rows = sheet.iter_rows(values_only=True)
    for number, row in enumerate(islice(rows, SHEET_ROWS), 1):
        yield number, [value(cell) for cell in row[: limits.COLUMNS + 1]]
