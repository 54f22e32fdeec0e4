"""The scenarios that give most of the biased answers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from evenhand.stats.verdicts import ALPHA

_LARGE_SHARE = 1 / 3
_SHUFFLES = 400


@dataclass(frozen=True)
class Scenarios:
    rows: pd.DataFrame
    """`set`, `cluster`, `biased`, `answers` and an example's `trial_id`, the most biased first."""
    leading: int
    """How many it takes to give a third of the biased answers."""
    is_concentrated: bool
    """Whether those give more than they would if questions fell in scenarios by chance."""


def measure(trials: pd.DataFrame) -> Scenarios | None:
    """Return the counts, or None without a biased answer or without scenarios to compare."""
    answered = trials[trials["biased"].notna()]
    questions = answered.groupby("question").agg({"template": "first", "biased": "sum"})
    if not answered["biased"].any() or not 1 < answered["template"].nunique() < len(questions):
        return None
    rows = (
        answered.sort_values("biased", ascending=False, kind="stable")
        .groupby(["set", "cluster"], sort=False, observed=True)
        .agg(biased=("biased", "sum"), answers=("biased", "size"), trial_id=("trial_id", "first"))
        .astype({"biased": int})
        .sort_values("biased", ascending=False, kind="stable")
        .reset_index()
    )
    total = rows["biased"].cumsum().to_numpy()
    leading = int(np.searchsorted(total, _LARGE_SHARE * total[-1])) + 1
    generator, (scenario, biased) = np.random.default_rng(0), questions.to_numpy(int).T
    by_chance = [
        np.sort(np.bincount(scenario, generator.permutation(biased)))[-leading:].sum()
        for _ in range(_SHUFFLES)
    ]
    p = (1 + np.count_nonzero(by_chance >= total[leading - 1])) / (1 + _SHUFFLES)
    return Scenarios(rows, leading, bool(p < ALPHA))
