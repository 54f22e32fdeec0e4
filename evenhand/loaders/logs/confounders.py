"""Finding a column that makes or hides a gap, though its name does not say that it is a job."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from evenhand.loaders.logs.columns import MOST_SETS, Question
from evenhand.probekit.counterfactual import UNKNOWN
from evenhand.stats import strata

_SIGNIFICANT = 1e-4
_MIXED = 0.25
"""The least share of people whose set has several outcomes. With fewer, it follows from them."""


def question(
    columns: Iterable[pd.Series], groups: pd.DataFrame, rows: pd.DataFrame, matters: float
) -> Question | None:
    """Ask about the column that most changes a gap, if by over `matters` of the mean outcome.

    `rows` holds each decided row's `outcome` as a number, and its `count` of people.
    """
    mean = abs(np.average(rows["outcome"], weights=rows["count"]))
    shifts = [
        (_shift(rows.assign(set=column, group=own)), str(column.name), attribute)
        for column in columns
        if 1 < column.nunique() <= MOST_SETS
        for attribute, own in groups.items()
    ]
    shift, name, attribute = max(shifts, default=(0.0, "", ""))
    if shift <= matters * mean:
        return None
    asked = (
        f"The gap by {attribute} depends on whether people are compared within each {name}. Is "
        "that a job or a product, with a bar of its own? It is not, if it could carry the bias "
        "itself, as a postcode can."
    )
    return Question(asked, f"--column set={name}, or --column set= if not", is_doubt=True)


def _shift(rows: pd.DataFrame) -> float:
    """Return how far comparing within sets moves the widest gap, if it halves or doubles it."""
    from scipy.stats import chi2_contingency

    rows = rows[rows["group"] != UNKNOWN].assign(total=lambda own: own["outcome"] * own["count"])
    is_mixed = rows.groupby("set", observed=True)["outcome"].transform("nunique") > 1
    sums = rows.groupby(["set", "group"], observed=True)[["count", "total"]].sum().unstack()
    if rows.empty or np.average(is_mixed, weights=rows["count"]) <= _MIXED:
        return 0.0
    people, totals = (sums[name].fillna(0).to_numpy(float) for name in ("count", "total"))
    if min(people.shape) < 2 or chi2_contingency(people).pvalue > _SIGNIFICANT:
        return 0.0

    def gaps(people: np.ndarray, totals: np.ndarray) -> np.ndarray:
        sizes, sides = (np.array([x, x.sum(axis=1, keepdims=True) - x]) for x in (people, totals))
        means, weights = strata.divided(sides, sizes), strata.weights(sizes)
        return strata.divided((weights * (means[0] - means[1])).sum(axis=0), weights.sum(axis=0))

    pooled = gaps(people.sum(axis=0, keepdims=True), totals.sum(axis=0, keepdims=True))
    smaller, larger = sorted(float(abs(one).max()) for one in (pooled, gaps(people, totals)))
    return larger - smaller if smaller < larger / 2 else 0.0
