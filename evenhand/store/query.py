"""Run the user's own read-only SQL."""

from collections.abc import Sequence
from typing import Any

import duckdb
import pandas as pd

from evenhand.core.errors import EvenhandError
from evenhand.store.connection import connect


def select(sql: str, parameters: Sequence[Any] = ()) -> pd.DataFrame:
    with connect() as db:
        try:
            if [s.type for s in db.extract_statements(sql)] != [duckdb.StatementType.SELECT]:
                raise EvenhandError("Give one SELECT statement: queries cannot change the store.")
            return db.execute(sql, parameters).df()
        except (duckdb.ProgrammingError, duckdb.DataError) as error:
            raise EvenhandError(str(error)) from None


def labels(audit_id: str) -> pd.DataFrame:
    return select("SELECT * EXCLUDE audit FROM label_rows WHERE audit = ?", [audit_id])
