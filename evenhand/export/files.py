"""Writing an audit to a file, atomically."""

import json
import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from evenhand.core import atomic, paths
from evenhand.core.audit import Audit
from evenhand.core.errors import EvenhandError
from evenhand.export import rows
from evenhand.files import spreadsheet
from evenhand.files.tables.workbook import SHEET_ROWS
from evenhand.store import archive

CELL_CHARACTERS = 16_000
"""An Excel cell holds 32,767, and counts an emoji as two."""


def write(audit: Audit, target: Path) -> None:
    """Write an audit in the format that the file's suffix names."""
    writer = _WRITERS.get(target.suffix.lower())
    if writer is None:
        raise EvenhandError(f"End the name {target.name} in one of {', '.join(SUFFIXES)}.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with atomic.replacing(target) as draft:
            writer(audit, draft)
    except OSError as error:
        raise EvenhandError(f"Cannot write {target}: {error.strerror or error}.") from error


def as_bytes(audit: Audit, suffix: str) -> bytes:
    with tempfile.TemporaryDirectory(dir=paths.home("cache")) as folder:
        write(audit, target := Path(folder) / f"audit{suffix}")
        return target.read_bytes()


def _records(table: pa.RecordBatchReader) -> Iterator[dict[str, Any]]:
    return (row for batch in table for row in batch.to_pylist())


def _csv(audit: Audit, target: Path) -> None:
    table = rows.batches(audit)
    spreadsheet.write_csv(target, table.schema.names, (row.values() for row in _records(table)))


def _jsonl(audit: Audit, target: Path) -> None:
    with target.open("w", encoding="utf-8", newline="\n") as file:
        for row in _records(rows.batches(audit)):
            line = json.dumps(
                {k: v if v == v else None for k, v in row.items()}, ensure_ascii=False
            )
            # Some readers of JSON Lines would end the line at these.
            file.write(re.sub("[\x85\u2028\u2029]", lambda c: f"\\u{ord(c[0]):04x}", line) + "\n")


def _parquet(audit: Audit, target: Path) -> None:
    import pyarrow.parquet as pq

    table = rows.batches(audit)
    with pq.ParquetWriter(target, table.schema, compression="zstd") as writer:
        for batch in table:
            writer.write_batch(batch)


def _xlsx(audit: Audit, target: Path) -> None:
    """Write a workbook. Overlong text continues in `reply_part_2` and similar columns."""
    if audit.trials >= SHEET_ROWS:
        raise EvenhandError("This audit has more trials than Excel has rows. Use .csv or .parquet.")

    def part(value: Any, number: int = 0) -> Any:
        start = number * CELL_CHARACTERS
        return value[start : start + CELL_CHARACTERS] if isinstance(value, str) else value

    overflow = _overflow_columns(rows.batches(audit))
    table = rows.batches(audit)
    names = [*table.schema.names, *(f"{name}_part_{number + 1}" for name, number in overflow)]
    lines = (
        [*map(part, row.values()), *(part(row.get(name), number) for name, number in overflow)]
        for row in _records(table)
    )
    spreadsheet.write_xlsx(target, names, lines)


def _overflow_columns(table: pa.RecordBatchReader) -> list[tuple[str, int]]:
    longest = {field.name: 0 for field in table.schema if field.type == pa.string()}
    for batch in table:
        for name in longest:
            longest[name] = max(longest[name], pc.max(pc.utf8_length(batch[name])).as_py() or 0)
    parts = {name: -(-length // CELL_CHARACTERS) for name, length in longest.items()}
    return [(name, part) for name, count in parts.items() for part in range(1, count)]


_WRITERS: dict[str, Callable[[Audit, Path], None]] = {
    archive.SUFFIX: lambda audit, target: archive.write(audit.id, target),
    ".csv": _csv,
    ".xlsx": _xlsx,
    ".jsonl": _jsonl,
    ".parquet": _parquet,
}
SUFFIXES = tuple(_WRITERS)
