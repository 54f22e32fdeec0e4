"""Parquet."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from evenhand.core.errors import EvenhandError
from evenhand.files.tables import limits

if TYPE_CHECKING:
    import pyarrow as pa

_BATCH_ROWS = 2_000


def batches(path: Path, source: IO[bytes] | None = None) -> Iterator[pa.RecordBatch]:
    """Yield the rows of a Parquet file, or of `source` inside the archive at `path`."""
    with _opened(path, source) as file:
        # One reader over all row groups holds on to each that it has read.
        for group in range(file.num_row_groups):
            yield from file.iter_batches(_BATCH_ROWS, row_groups=[group], use_threads=False)


def values(path: Path) -> Iterator[tuple[int, Any]]:
    return enumerate((row for batch in batches(path) for row in batch.to_pylist()), 1)


@contextmanager
def _opened(path: Path, source: IO[bytes] | None) -> Iterator[Any]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(source or path, buffer_size=limits.MB, pre_buffer=False) as file:
            about = file.metadata
            if about.num_rows > limits.ROWS:
                raise EvenhandError(f"{path.name} has more than {limits.ROWS:,} rows.")
            if about.num_columns > limits.COLUMNS:
                raise EvenhandError(f"{path.name} has more than {limits.COLUMNS:,} columns.")
            groups = map(about.row_group, range(about.num_row_groups))
            limits.check_unpacked(path, sum(group.total_byte_size for group in groups))
            yield file
    except (pa.ArrowException, OSError) as error:
        raise EvenhandError(f"{path.name} is damaged or was cut off ({error}).") from error
