"""Writing spreadsheets in which no text is run as a formula."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

_RISKY = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def guarded(value: Any) -> Any:
    """Prefix an apostrophe to text that a spreadsheet could take for a formula."""
    return f"'{value}" if isinstance(value, str) and _RISKY.match(value) else value


def unguarded(value: Any) -> Any:
    """Undo `guarded`."""
    is_guarded = isinstance(value, str) and value.startswith("'") and _RISKY.match(value)
    return value[1:] if is_guarded else value


def write_csv(target: Path, names: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    # Excel needs the byte-order mark to read UTF-8.
    with target.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(guarded, names))
        writer.writerows(map(guarded, row) for row in rows)


def write_xlsx(
    target: Path | IO[bytes], names: Iterable[str], rows: Iterable[Iterable[Any]]
) -> None:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.rich_text import CellRichText

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "B2"

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value if value == value else None  # Excel has no NaN.
        if not value:
            return None
        text = _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
        # openpyxl cuts a plain string at Excel's limit, though escapes do not count towards it.
        made = WriteOnlyCell(sheet, CellRichText(text) if len(text) > 32_767 else text)
        made.data_type = "s"  # Never a formula.
        return made

    sheet.append([cell(name) for name in names])
    for row in rows:
        sheet.append([cell(value) for value in row])
    book.save(target)
