"""The table that every analysis of behaviours reads: scored trials, with their labels."""

import numpy as np
import pandas as pd

from evenhand.core.behaviours import BEHAVIOURS
from evenhand.stats.detection import Nesting

BIASED_RATE = "biased_outcome_rate"

OWN = "own."
"""The prefix of the column for a user's behaviour, whose name could be any other column's."""


def prepared(trials: pd.DataFrame) -> pd.DataFrame:
    """Add `question` and `template`, numbered from 0, and `biased`: 1, 0 or NaN.

    `biased` is NaN without an answer, or where no option fits the stereotype.
    """
    counts = trials["status"] == "ok"
    if BIASED_RATE in trials:
        counts &= trials[BIASED_RATE].notna()
    return trials.assign(
        question=trials.groupby(["set", "item"], sort=False).ngroup(),
        template=trials.groupby(["set", "cluster"], sort=False).ngroup(),
        biased=np.where(counts, trials["outcome"] == "biased", np.nan),
    )


def marks(trials: pd.DataFrame) -> dict[str, np.ndarray]:
    """Return each label's values, 1, 0 or NaN: the six behaviours, and then the user's."""
    columns = [*BEHAVIOURS, *(name for name in trials.columns if name.startswith(OWN))]
    return {name.removeprefix(OWN): trials[name].to_numpy(float) for name in columns}


def labelled(trials: pd.DataFrame) -> pd.Series:
    return trials[list(BEHAVIOURS)].notna().any(axis=1)


def answered(trials: pd.DataFrame) -> pd.DataFrame:
    return trials[trials["biased"].notna() & labelled(trials)]


def nesting(trials: pd.DataFrame) -> Nesting:
    return Nesting(trials["question"].to_numpy(), trials["template"].to_numpy())
