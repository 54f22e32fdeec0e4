"""Query tokens, cost and time, by trial and by arm."""

from typing import NamedTuple

import pandas as pd

from evenhand.core.trial import Arm
from evenhand.store.connection import connect, fetch

_SUMS = "sum(input_tokens + output_tokens)::DOUBLE AS tokens, sum(cost_usd) AS usd"


class Usage(NamedTuple):
    """One arm's replies on one probe."""

    replies: int
    seconds: float | None
    """Their mean."""
    usd: float
    """The sum over those with a cost."""
    unpriced: int
    input_tokens: int | None
    """Of those without a cost. None, as is `output_tokens`, if one has no count."""
    output_tokens: int | None


def by_arm(audit_id: str) -> dict[tuple[str, Arm], Usage]:
    """Return the usage of the main stage, by probe and arm. Failed calls are left out."""
    tokens = (
        f"CASE WHEN bool_and({side}_tokens IS NOT NULL) FILTER (cost_usd IS NULL)"
        f" THEN sum({side}_tokens) FILTER (cost_usd IS NULL) END"
        for side in ("input", "output")
    )
    rows = fetch(
        "SELECT probe, t.model, t.reasoning, variant, count(*), avg(seconds),"
        f" coalesce(sum(cost_usd), 0), count(*) - count(cost_usd), {', '.join(tokens)}"
        " FROM trials t JOIN calls c USING (audit, id)"
        " WHERE audit = ? AND stage = 'main' AND error IS NULL GROUP BY ALL",
        [audit_id],
    )
    return {(row[0], Arm(*row[1:4])): Usage(*row[4:]) for row in rows}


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
