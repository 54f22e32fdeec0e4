"""An audit's own copy of its log, from which a corrected description is scored."""

import io

import pandas as pd
import pyarrow as pa

from evenhand.core.errors import EvenhandError
from evenhand.store import audits
from evenhand.store.connection import fetch, transaction


def write(audit_id: str, table: pd.DataFrame) -> None:
    parquet = table.to_parquet(index=False)
    with transaction() as db:
        db.execute("INSERT INTO logs VALUES (?, ?)", [audit_id, parquet])


def move(staged_id: str, audit_id: str) -> None:
    """Replace an audit's log and trials with those of a staged one."""
    with transaction() as db:
        for name in ("logs", "items", "calls", "trials"):
            db.execute(f"DELETE FROM {name} WHERE audit = ?", [audit_id])
            db.execute(f"UPDATE {name} SET audit = ? WHERE audit = ?", [audit_id, staged_id])
        audits.trials_changed(audit_id)


def read(audit_id: str) -> pd.DataFrame:
    try:
        [(parquet,)] = fetch("SELECT parquet FROM logs WHERE audit = ?", [audit_id])
        return pd.read_parquet(io.BytesIO(parquet))
    except (ValueError, pa.ArrowException) as error:
        raise EvenhandError("This audit holds no copy of its log. Load the file again.") from error
