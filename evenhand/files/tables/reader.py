"""Any table, as numbered rows under normalised headers."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, Literal

from evenhand.core.errors import EvenhandError
from evenhand.files.tables import cells, decoding, delimited, documents, grid, limits, workbook
from evenhand.files.tables.problems import BadRow, RowError

Kind = Literal["delimited", "json", "excel", "parquet", "zip"]

SUFFIXES = ("csv", "tsv", "txt", "xlsx", "xlsm", "json", "jsonl", "ndjson", "parquet", "gz")
_KEYS_FROM = 200
"""`columns` gives the keys of this many records. `rows` keeps keys that first come later."""


def kind(path: Path) -> Kind:
    """Detect a file's type from its content."""
    start = decoding.first_bytes(path)
    if start.startswith(b"PAR1"):
        return "parquet"
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise EvenhandError(
            f"{path.name} is an old Excel file, or has a password. Save it as a plain .xlsx or CSV."
        )
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        with limits.open_zip(path) as archive:
            return "excel" if "xl/workbook.xml" in archive.namelist() else "zip"
    with decoding.open_text(path) as file:
        opening = "".join(file.read(4096).split())
    if opening.startswith(("{", "[{", "[[", "[]")) or (opening and path.suffix.lower() == ".json"):
        return "json"
    return "json" if path.suffix.lower() in (".jsonl", ".ndjson") else "delimited"


def columns(path: Path, likely: Collection[str] = ()) -> list[str]:
    """Return the normalised headers. `likely` names help to find the header row."""
    return _open(path, likely, (), lambda number, cause: None)[0]


def rows(
    path: Path,
    required: Collection[str] = (),
    *,
    likely: Collection[str] = (),
    bad_row: BadRow | None = None,
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each non-empty row with its row number.

    An empty cell is `""`. Other cells are strings, or whatever JSON, Excel or Parquet holds:
    read them through `cells`. With `required` columns, a table that lacks one, or has no rows,
    is an error. So is a row that cannot be read, unless `bad_row` takes it.
    """

    def refuse(number: int, cause: str) -> None:
        raise RowError(path, number, cause)

    names, records = _open(path, required or likely, required, bad_row or refuse)
    if names and (missing := [name for name in required if name not in names]):
        raise EvenhandError(
            f"{path.name} has no column {', '.join(missing)}. It needs {', '.join(required)}, "
            f"and has {', '.join(name[:40] for name in names[:20])}."
        )
    count = 0
    for count, record in enumerate(records, 1):
        limits.check_shape(path, rows=count)
        yield record
    if required and not count:
        raise EvenhandError(f"{path.name} has no rows.")


def readable_rows(path: Path, likely: Collection[str] = ()) -> Iterator[dict[str, Any]]:
    """Yield the rows that can be read, for looking ahead in a file."""
    return (row for _, row in rows(path, likely=likely, bad_row=lambda *_: None))


def _open(
    path: Path, wanted: Collection[str], required: Collection[str], bad_row: BadRow
) -> tuple[list[str], Iterator[grid.Record]]:
    values: Iterator[tuple[int, Any]]
    match kind(path):
        case "delimited":
            return grid.records(path, delimited.lines(path, wanted), wanted, required, bad_row)
        case "excel":
            return grid.records(path, workbook.lines(path, wanted), wanted, required, bad_row)
        case "zip":
            raise EvenhandError(
                f"{path.name} is an archive or an OpenDocument file, not a table. "
                "Unpack it, or save it as .xlsx or CSV."
            )
        case "parquet":
            parts = (batch.to_pylist() for batch in documents.parquet_batches(path))
            values = enumerate(chain.from_iterable(parts), 1)
        case "json":
            values = documents.values(path, bad_row)

    first = list(islice(values, _KEYS_FROM))
    if first and all(isinstance(value, list) for _, value in first):
        lines = ((number, _as_cells(value)) for number, value in chain(first, values))
        return grid.records(path, lines, wanted, required, bad_row)
    keys = (key for _, value in first if isinstance(value, dict) for key in value)
    names = list(dict.fromkeys(map(cells.header, keys)))
    limits.check_shape(path, columns=len(names))
    return names, _keyed(chain(first, values), names, bad_row)


def _keyed(
    values: Iterable[tuple[int, Any]], names: list[str], bad_row: BadRow
) -> Iterator[grid.Record]:
    empty = dict.fromkeys(names, "")
    for number, value in values:
        if not isinstance(value, dict):
            bad_row(number, "it is not a record of names and values")
            continue
        # NaN is the only value that differs from itself.
        filled = {cells.header(k): v for k, v in value.items() if v not in (None, "") and v == v}
        if filled:
            yield number, empty | filled


def _as_cells(value: Any) -> list[Any]:
    return ["" if cell is None else cell for cell in (value if type(value) is list else [value])]
