"""Run the user's own read-only SQL."""

from collections.abc import Sequence
from typing import Any

import duckdb
import pandas as pd

from evenhand.core.errors import EvenhandError
from evenhand.store.connection import connect, read_only

_ONLY_SELECT = "Give one SELECT statement: queries cannot change the store."


def select(sql: str, parameters: Sequence[Any] = ()) -> pd.DataFrame:
    with read_only() as db:
        try:
            if [s.type for s in db.extract_statements(sql)] != [duckdb.StatementType.SELECT]:
                raise EvenhandError(_ONLY_SELECT)
            return db.execute(sql, parameters).df()
        except duckdb.Error as error:
            raise EvenhandError(_ONLY_SELECT if "read-only" in str(error) else str(error)) from None


def labels(audit_id: str) -> pd.DataFrame:
    with connect() as db:
        return db.execute("SELECT * EXCLUDE audit FROM label_rows WHERE audit = ?", [audit_id]).df()
