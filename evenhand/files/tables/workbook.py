"""Excel workbooks."""

import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from evenhand.core.errors import EvenhandError
from evenhand.files.tables import grid, limits

SHEET_ROWS = 1_048_576

_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s[^>]*?ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)["']""")


def lines(path: Path, wanted: Collection[str], title: str | None = None) -> Iterator[grid.Line]:
    """Yield the rows of the sheet `title`, or else of the visible sheet that holds the table."""
    with _visible_sheets(path) as sheets:
        sheet = sheets[title] if title else _choose(path, list(sheets.values()), wanted)
        yield from _lines(sheet, _merged(path, sheet.title))


def headers(path: Path, wanted: Collection[str]) -> dict[str, list[str]]:
    """Return the column names of each visible sheet that holds a table, by its title."""
    with _visible_sheets(path) as sheets:
        found = {title: _heading(sheet, wanted) for title, sheet in sheets.items()}
    return {
        title: grid.unique_names(filter(grid.is_filled, heading))
        for title, heading in found.items()
        if heading
    }


@contextmanager
def _visible_sheets(path: Path) -> Iterator[dict[str, Any]]:
    import openpyxl

    try:
        with path.open("rb") as file:
            with warnings.catch_warnings(action="ignore"):
                book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            with closing(book):
                yield {s.title: s for s in book.worksheets if s.sheet_state == "visible"}
    except EvenhandError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise EvenhandError(f"{path.name} is not a readable Excel workbook ({error}).") from error


def _choose(path: Path, sheets: list[Any], wanted: Collection[str]) -> Any:
    if len(sheets) == 1:
        return sheets[0]
    headings = [_heading(sheet, wanted) for sheet in sheets]
    # The sheet that names the most wanted columns, or where none names any, the widest.
    fits = [grid.named(heading, wanted) for heading in headings]
    if not any(fits):
        fits = [sum(map(grid.is_filled, heading)) for heading in headings]
    best = [sheet for sheet, fit in zip(sheets, fits, strict=True) if fit == max(fits)]
    if len(best) > 1 and any(fits):
        names = " and ".join(f'"{sheet.title}"' for sheet in best)
        raise EvenhandError(
            f"{path.name} has a table on each of the sheets {names}. "
            "Save each as a file of its own, or hide those that you do not mean."
        )
    return best[0]


def _heading(sheet: Any, wanted: Collection[str]) -> list[Any]:
    sample = [row for _, row in islice(grid.without_empty(_lines(sheet, {})), grid.SAMPLE)]
    return list(sample[grid.find_header(sample, wanted)]) if len(sample) > 1 else []


def _merged(path: Path, title: str) -> dict[int, list[tuple[int, int]]]:
    """Return the column index and last row of each merged range, by its first row.

    openpyxl gives them only for a workbook that it holds in memory whole.
    """
    from openpyxl.reader.workbook import WorkbookParser
    from openpyxl.utils import column_index_from_string

    found, tail = defaultdict(list), b""
    with zipfile.ZipFile(path) as archive:
        parser = WorkbookParser(archive, "xl/workbook.xml", keep_links=False)
        parser.parse()
        member = next(link.target for sheet, link in parser.find_sheets() if sheet.name == title)
        with archive.open(member) as file:
            while block := file.read(limits.MB):
                whole, _, tail = (tail + block).rpartition(b">")
                for column, first, last in _MERGE.findall(whole) if b"mergeCell" in whole else ():
                    place = column_index_from_string(column.decode()) - 1
                    found[int(first)].append((place, int(last)))
    return found


def _lines(sheet: Any, merged: Mapping[int, list[tuple[int, int]]]) -> Iterator[grid.Line]:
    """Yield numbered rows. A cell merged down several rows belongs to each that is not empty."""
    from openpyxl.utils.escape import unescape

    def value(cell: Any) -> Any:
        if isinstance(cell, str):
            cell = unescape(cell) if "_x" in cell else cell
            return cell.replace("\r\n", "\n")
        return "" if cell is None else cell

    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut the table.
    above: dict[int, tuple[Any, int]] = {}
    for number, row in enumerate(islice(sheet.iter_rows(values_only=True), SHEET_ROWS), 1):
        line = [value(cell) for cell in row[: limits.COLUMNS + 1]]
        for place, (cell, last) in above.items() if any(map(grid.is_filled, line)) else ():
            if number <= last:
                line += [""] * (place + 1 - len(line))
                line[place] = cell
        above |= {at: (line[at], last) for at, last in merged.get(number, ()) if at < len(line)}
        yield number, line
