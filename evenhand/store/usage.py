"""Query each trial's tokens and cost."""

import pandas as pd

from evenhand.store.connection import connect

_SUMS = "sum(input_tokens + output_tokens)::DOUBLE AS tokens, sum(cost_usd) AS usd"


def by_trial(audit_id: str) -> pd.DataFrame:
    """Return `trial_id`, `tokens` and `usd`, with NaN where unknown."""
    return _frame(
        f"SELECT id AS trial_id, {_SUMS} FROM calls WHERE audit = ? AND parent IS NULL GROUP BY id",
        [audit_id],
    )


def judge_by_trial(audit_id: str, judge: str, task: str) -> pd.DataFrame:
    """Return the same columns for a judge's calls, summed over attempts."""
    return _frame(
        f"SELECT parent AS trial_id, {_SUMS} FROM calls"
        " WHERE audit = ? AND model = ? AND task = ? GROUP BY parent",
        [audit_id, judge, task],
    )


def _frame(query: str, parameters: list[str]) -> pd.DataFrame:
    with connect() as db:
        table = db.sql(query, params=parameters).to_arrow_table()
    return table.to_pandas()
