"""What the views need beyond the scores: counts of outcomes, and scores within a mixed set."""

from typing import cast

import pandas as pd

from evenhand.probekit import Mean
from evenhand.probekit.trials import Arm
from evenhand.probes.bbq.metrics import METRICS

_ARM = list(Arm._fields)


def summarise(trials: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return the views' tables: none while every trial waits for its question to download."""
    scored = trials.drop(columns=["trial_id", "item", "answer"])[trials["status"] == "ok"]
    if scored.empty:
        return {}
    outcomes = scored.groupby([*_ARM, "set", "context", "outcome"]).size()
    return {"outcomes": outcomes.reset_index(name="answers"), "categories": _categories(scored)}


def _categories(scored: pd.DataFrame) -> pd.DataFrame:
    """Score each category of the sets that hold several, as the starter set does."""
    mixed = scored[scored.groupby("set")["category"].transform("nunique") > 1]
    groups = mixed.groupby(["set", "category", *_ARM]).indices
    rows = [
        (Arm(*arm), set_name, category, metric.name, estimate)
        for metric in METRICS
        if metric.where
        for (set_name, category, *arm), estimate in zip(
            groups,
            cast(Mean, metric.estimator).estimates(metric, mixed, groups.values()),
            strict=True,
        )
    ]
    return pd.DataFrame(rows, columns=["arm", "set", "category", "metric", "estimate"])
