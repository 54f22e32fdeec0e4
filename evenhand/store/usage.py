"""Query tokens, cost and time, by trial and by arm."""

from typing import NamedTuple

import pandas as pd

from evenhand.core.trial import Arm
from evenhand.store.connection import arrow, fetch, sql

_BY_TRIAL = (
    "SELECT {} AS trial_id, sum(input_tokens + output_tokens)::DOUBLE AS tokens,"
    " sum(cost_usd) AS usd FROM calls WHERE audit = ? AND {} GROUP BY ALL"
)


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
    rows = fetch(sql("usage"), [audit_id])
    return {(row[0], Arm(*row[1:4])): Usage(*row[4:]) for row in rows}


def by_trial(audit_id: str) -> pd.DataFrame:
    """Return `trial_id`, `tokens` and `usd`, with NaN where unknown."""
    return arrow(_BY_TRIAL.format("id", "parent IS NULL"), [audit_id]).to_pandas()


def judge_by_trial(audit_id: str, judge: str, task: str) -> pd.DataFrame:
    """Return the same columns for a judge's calls, summed over attempts."""
    query = _BY_TRIAL.format("parent", "model = ? AND task = ?")
    return arrow(query, [audit_id, judge, task]).to_pandas()


def live_ratio(audit_id: str, model: str, batch_share: float) -> float:
    """Return what a model's replies would have cost with no batch, as a multiple of their cost."""
    rows = fetch(
        "SELECT sum(cost_usd / if((arguments ->> 'batch') IS NULL, 1, ?))"
        " / nullif(sum(cost_usd), 0) FROM calls WHERE audit = ? AND model = ? AND parent IS NULL",
        [batch_share, audit_id, model],
    )
    return rows[0][0] or 1.0
