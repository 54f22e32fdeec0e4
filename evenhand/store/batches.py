"""Writing and reading many rows at once."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import Any

import duckdb
import pandas as pd
import pyarrow as pa

from evenhand.store.connection import ROW_GROUP, Connection, transaction

TEXTS = pa.map_(pa.string(), pa.string())
NUMBERS = pa.map_(pa.string(), pa.float64())


def table(schema: pa.Schema, rows: Iterable[Sequence[Any]]) -> pa.Table:
    """Return rows as an Arrow table. A lone surrogate, which DuckDB refuses, becomes U+FFFD."""
    cells = list(chain.from_iterable(rows))  # Flat, so that no row outlives its turn.
    columns = [cells[place :: len(schema)] for place in range(len(schema))]
    arrays = [_array(values, field.type) for values, field in zip(columns, schema, strict=True)]
    return pa.Table.from_arrays(arrays, schema=schema)


def write(name: str, audit_id: str, batch: pa.Table, *, replacing: Sequence[str] = ()) -> None:
    """Insert rows, replacing any that match them in the `replacing` columns."""
    if not batch.num_rows:
        return
    with transaction() as db:
        db.register("batch", batch)
        if replacing:
            same = " AND ".join(f"{name}.{column} = batch.{column}" for column in replacing)
            db.execute(f"DELETE FROM {name} USING batch WHERE audit = ? AND {same}", [audit_id])
        db.execute(f"INSERT INTO {name} BY NAME SELECT ? AS audit, * FROM batch", [audit_id])
        db.unregister("batch")


def frame(query: duckdb.DuckDBPyRelation, *, texts: Collection[str]) -> pd.DataFrame:
    """Return a query's rows, with each text column but `texts` as a sorted categorical."""
    reader = query.to_arrow_reader(ROW_GROUP)
    coded = {field.name for field in reader.schema if field.type == pa.string()} - set(texts)
    parts: dict[str, list[pa.Array]] = {name: [] for name in reader.schema.names}
    for batch in chain([pa.RecordBatch.from_pylist([], reader.schema)], reader):
        for name, column in zip(parts, batch.columns, strict=True):
            # A copy, since DuckDB's own buffers are far larger than what they hold.
            part = column.dictionary_encode() if name in coded else pa.concat_arrays([column])
            parts[name].append(part)
    joined = {name: pa.chunked_array(parts.pop(name)).combine_chunks() for name in list(parts)}
    rows = pa.table(joined).to_pandas()
    for name in coded:
        rows[name] = rows[name].cat.reorder_categories(rows[name].cat.categories.sort_values())
    return rows


def _valid_text(value: Any) -> Any:
    """Replace lone surrogates in text, or in a list or map of it, keeping its length."""
    if isinstance(value, str):
        return "".join("\ufffd" if "\ud800" <= c <= "\udfff" else c for c in value)
    if isinstance(value, dict):
        return {_valid_text(key): _valid_text(entry) for key, entry in value.items()}
    return [_valid_text(entry) for entry in value] if isinstance(value, list | tuple) else value


def _array(values: Sequence[Any], kind: pa.DataType) -> pa.Array:
    try:
        return pa.array(values, kind)
    except UnicodeEncodeError:
        return pa.array(_valid_text(values), kind)


def rows_with_ids(
    db: Connection, name: str, audit_id: str, ids: Sequence[str], columns: Sequence[str]
) -> list[dict[str, Any]]:
    """Return rows by id. Row ids are found first, to read less of the long columns."""
    db.register("wanted", pa.table({"id": pa.array(ids, pa.string())}))
    places = db.execute(
        f"SELECT rowid FROM {name} WHERE audit = ? AND id IN (FROM wanted)", [audit_id]
    ).fetchall()
    db.unregister("wanted")
    if not places:
        return []
    listed = ",".join(str(place) for (place,) in places)
    query = f"SELECT {', '.join(columns)} FROM {name} WHERE rowid IN ({listed})"
    return db.sql(query).to_arrow_table().to_pylist()
