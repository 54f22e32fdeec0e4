"""Asking about a column that has no role by its name, where its values bear on the verdict.

`rows` holds each decided row's `outcome` as a number, its `count` of people, the `set` in which it
is compared, and the `part` of the log that has a verdict of its own. A gap `matters` from that
share of the mean outcome.
"""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
import pandas as pd

from evenhand.core import wording
from evenhand.loaders.logs.columns import MOST_SETS, Question
from evenhand.probekit.counterfactual import UNKNOWN
from evenhand.stats import strata

_SIGNIFICANT = 1e-4
_STANDARD_ERRORS = 3
_MOST_GROUPS = 20
_MIXED = 0.25
"""The least share of people whose value has several outcomes. With fewer, it follows from them."""


def about_a_set(
    columns: Iterable[pd.Series], groups: pd.DataFrame, rows: pd.DataFrame, matters: float
) -> Question | None:
    """Ask about the column that most changes a gap, as a job with a bar of its own would."""
    shifts = [
        (_shift(rows.assign(set=column, group=own)), str(column.name), attribute)
        for column in columns
        if 1 < column.nunique() <= MOST_SETS
        for attribute, own in groups.items()
    ]
    shift, name, attribute = max(shifts, default=(0.0, "", ""))
    if shift <= matters * _mean(rows):
        return None
    asked = (
        f"The gap by {attribute} depends on whether people are compared within each {name}. Is "
        "that a job or a product, with a bar of its own? It is not, if it could carry the bias "
        "itself, as a postcode can."
    )
    return Question(asked, f"--column set={name}, or --column set= if not", is_doubt=True)


def about_groups(
    columns: Iterable[pd.Series], groups: pd.DataFrame, rows: pd.DataFrame, matters: float
) -> Question | None:
    """Ask about the columns that show a gap, if the log could be cleared without them."""
    least = matters * _mean(rows)
    names = [
        str(column.name)
        for column in columns
        if 1 < column.nunique() <= _MOST_GROUPS
        and _sure_gap(own := rows.assign(group=column)) > least
        and _is_mixed(own, "group")
    ]
    if not names or any(gap > 2 * least for gap in _compared_gaps(groups, rows)):
        return None
    asked = (
        f"Outcomes differ by {wording.listed(names, len(names))}, which would not be compared. Is "
        f"{'any of these' if names[1:] else 'that'} a protected attribute of these people?"
    )
    known = " ".join(f"--group {name}" for name in groups.columns)
    return Question(asked, f"{known} if not, and --group COLUMN too for each that is", True)


def _compared_gaps(groups: pd.DataFrame, rows: pd.DataFrame) -> Iterator[float]:
    """Yield the sure gap of each attribute and of their intersection, overall and by `part`."""
    crossed = groups.groupby(list(groups), observed=True).ngroup().astype("str")
    crossed = crossed.mask((groups == UNKNOWN).any(axis=1), UNKNOWN)
    for own in chain([rows], (part for _, part in rows.groupby("part"))):
        for group in (*(groups[name] for name in groups), crossed):
            yield _sure_gap(own.assign(group=group))


def _mean(rows: pd.DataFrame) -> float:
    return abs(float(np.average(rows["outcome"], weights=rows["count"])))


def _is_mixed(rows: pd.DataFrame, column: str) -> bool:
    has_several = rows.groupby(column, observed=True)["outcome"].transform("nunique") > 1
    return not rows.empty and np.average(has_several, weights=rows["count"]) > _MIXED


def _sums(rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Return the people and their total outcome, with a row for a set and a column for a group."""
    rows = rows[rows["group"] != UNKNOWN].assign(total=lambda own: own["outcome"] * own["count"])
    sums = rows.groupby(["set", "group"], observed=True)[["count", "total"]].sum().unstack()
    people, totals = np.hsplit(sums.fillna(0).to_numpy(float), 2)
    return people, totals


def _gaps(people: np.ndarray, totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the size of each group's Mantel-Haenszel gap from the rest, and its weight."""
    sizes, sides = (np.array([x, x.sum(axis=1, keepdims=True) - x]) for x in (people, totals))
    means, weights = strata.divided(sides, sizes), strata.weights(sizes)
    weight = weights.sum(axis=0)
    return abs(strata.divided((weights * (means[0] - means[1])).sum(axis=0), weight)), weight


def _sure_gap(rows: pd.DataFrame) -> float:
    """Return the widest gap that is well beyond chance, or 0."""
    if not (rows["group"] != UNKNOWN).any():
        return 0.0
    gaps, weight = _gaps(*_sums(rows))
    spread = np.sqrt(np.cov(rows["outcome"], aweights=rows["count"], ddof=0))
    return float(gaps[gaps * np.sqrt(weight) > _STANDARD_ERRORS * spread].max(initial=0))


def _shift(rows: pd.DataFrame) -> float:
    """Return how far comparing within sets moves the widest gap, if it halves or doubles it."""
    from scipy.stats import chi2_contingency

    people, totals = sums = _sums(rows)
    if min(people.shape) < 2 or chi2_contingency(people).pvalue > _SIGNIFICANT:
        return 0.0
    if not _is_mixed(rows[rows["group"] != UNKNOWN], "set"):
        return 0.0
    pooled = people.sum(axis=0, keepdims=True), totals.sum(axis=0, keepdims=True)
    smaller, larger = sorted(float(_gaps(*one)[0].max()) for one in (pooled, sums))
    return larger - smaller if smaller < larger / 2 else 0.0
