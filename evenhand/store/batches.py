"""Writing and reading many rows at once."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate, chain
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa

from evenhand.store.connection import ROW_GROUP, arrow, column, connect, execute, transaction

TEXTS = pa.map_(pa.string(), pa.string())
NUMBERS = pa.map_(pa.string(), pa.float64())


class Rows:
    """Rows on their way to a table.

    Their cells are kept in one flat list: an object for each row would have the garbage collector
    take a sixth of a large load's time.
    """

    def __init__(self, schema: pa.Schema, rows: Iterable[Sequence[Any]] = ()) -> None:
        self._schema, self._width = schema, len(schema)
        self._cells: list[Any] = []
        for row in rows:
            self.append(row)

    def __len__(self) -> int:
        return len(self._cells) // self._width

    def append(self, row: Sequence[Any]) -> None:
        if len(row) != self._width:
            raise ValueError(f"A row of {len(row)} cells does not fit {self._schema.names}.")
        self._cells += row

    def table(self) -> pa.Table:
        """Return an Arrow table. A lone surrogate, which DuckDB refuses, becomes U+FFFD."""
        arrays = [
            array(self._cells[place :: self._width], field.type)
            for place, field in enumerate(self._schema)
        ]
        return pa.Table.from_arrays(arrays, schema=self._schema)


def table(schema: pa.Schema, rows: Iterable[Sequence[Any]]) -> pa.Table:
    return Rows(schema, rows).table()


def repeated(rows: pa.Table, places: np.ndarray, own: Mapping[str, Sequence[str]]) -> pa.Table:
    """Return the row at each of these places, with its `own` cells in the columns that it has."""
    rows = rows.take(places)
    for name in own.keys() & rows.schema.names:
        rows = rows.set_column(rows.schema.get_field_index(name), name, pa.array(own[name]))
    return rows


def write(name: str, audit_id: str, batch: pa.Table, *, replacing: Sequence[str] = ()) -> None:
    """Insert rows, replacing any that match them in the `replacing` columns."""
    if not batch.num_rows:
        return
    with transaction():
        if same := " AND ".join(f"{name}.{key} = batch.{key}" for key in replacing):
            delete = f"DELETE FROM {name} USING batch WHERE audit = ? AND {same}"
            execute(delete, [audit_id], batch=batch)
        insert = f"INSERT INTO {name} BY NAME SELECT ? AS audit, * FROM batch"
        execute(insert, [audit_id], batch=batch)


def frame(query: duckdb.DuckDBPyRelation, *, texts: Collection[str]) -> pd.DataFrame:
    """Return a query's rows, with each text column but `texts` as a sorted categorical."""
    reader = query.to_arrow_reader(ROW_GROUP)
    coded = {field.name for field in reader.schema if field.type == pa.string()} - set(texts)
    parts: dict[str, list[pa.Array]] = {name: [] for name in reader.schema.names}
    for batch in chain([pa.RecordBatch.from_pylist([], reader.schema)], reader):
        for name, cells in zip(parts, batch.columns, strict=True):
            # A copy, since DuckDB's own buffers are far larger than what they hold.
            part = cells.dictionary_encode() if name in coded else pa.concat_arrays([cells])
            parts[name].append(part)
    joined = {name: pa.chunked_array(parts.pop(name)).combine_chunks() for name in list(parts)}
    rows = pa.table(joined).to_pandas()
    for name in coded:
        rows[name] = rows[name].cat.reorder_categories(rows[name].cat.categories.sort_values())
    return rows


def _valid_text(value: Any) -> Any:
    """Replace lone surrogates in text, or in a list of it, keeping its length."""
    if isinstance(value, str):
        return "".join("\ufffd" if "\ud800" <= c <= "\udfff" else c for c in value)
    return [_valid_text(entry) for entry in value] if isinstance(value, list | tuple) else value


def array(values: Sequence[Any], kind: pa.DataType) -> pa.Array:
    if isinstance(kind, pa.MapType):
        return _maps(values, kind)
    try:
        return pa.array(values, kind)
    except UnicodeEncodeError:
        return pa.array(_valid_text(values), kind)


def _maps(values: Sequence[Mapping[str, Any]], kind: pa.MapType) -> pa.Array:
    """Return mappings as an array. One that many rows share is converted once."""
    _, firsts, places = np.unique(
        np.fromiter(map(id, values), np.uintp), return_index=True, return_inverse=True
    )
    distinct = [values[first] for first in firsts.tolist()]
    offsets = pa.array(accumulate(map(len, distinct), initial=0), pa.int32())
    keys = array(list(chain.from_iterable(distinct)), kind.key_type)
    entries = array([entry for one in distinct for entry in one.values()], kind.item_type)
    return pa.MapArray.from_arrays(offsets, keys, entries).take(places)


def id_table(ids: Sequence[str]) -> pa.Table:
    """Return ids as a table, which DuckDB takes far faster than a list."""
    return pa.table({"id": pa.array(ids, pa.string())})


def rows_with_ids(
    name: str, audit_id: str, ids: Sequence[str], columns: Sequence[str]
) -> list[dict[str, Any]]:
    """Return rows by id. Row ids are found first, to read less of the long columns."""
    query = f"SELECT rowid FROM {name} WHERE audit = ? AND id IN (FROM wanted)"
    with connect():
        places = ",".join(map(str, column(query, [audit_id], wanted=id_table(ids))))
        query = f"SELECT {', '.join(columns)} FROM {name} WHERE rowid IN ({places})"
        return arrow(query, []).to_pylist() if places else []
