"""Scores that are the largest of several means, and the difference between two arms' scores.

`parts` is always a frame with a column for each mean and a row for each unit, NaN where a unit
does not bear on a mean. The first level of its index is the problem, which is the cluster.
"""

from collections.abc import Callable, Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from evenhand.core import wording
from evenhand.core.estimate import Bounds, Estimate
from evenhand.stats import differences, intervals
from evenhand.stats.distributions import LEVEL
from evenhand.stats.permutation import Null, permutation_test, random_signs

SHARE = (0.0, 1.0)


def by_problem(parts: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Return each problem's sums and counts, with a column for each part."""
    problem, problems = pd.factorize(parts.index.get_level_values(0), sort=True)
    values, totals = parts.to_numpy(dtype=float), np.zeros((2, len(problems), parts.shape[1]))
    np.add.at(totals[0], problem, np.nan_to_num(values))
    np.add.at(totals[1], problem, ~np.isnan(values))
    return totals[0], totals[1]


def each(parts: pd.DataFrame, bounds: Bounds, level: float = LEVEL) -> list[Estimate]:
    """Return the mean of every part, with its interval."""
    sums, counts = by_problem(parts)
    return [
        intervals.ratio(above, below, bounds=bounds, level=level)
        for above, below in zip(sums.T, counts.T, strict=True)
    ]


def largest(
    parts: pd.DataFrame, bounds: Bounds, null: Null, name: Callable[[Hashable], str]
) -> Estimate:
    """Return the largest mean, tested against `null`. `bounds` are those of a single part."""
    if parts.empty:
        return Estimate()
    means = each(parts, bounds, intervals.simultaneous(parts.shape[1]))
    top = intervals.maximum(
        [replace(mean, detail=name(part)) for part, mean in zip(parts, means, strict=True)]
    )
    value, low, high = (max(0.0, end or 0.0) for end in (top.value, top.low, top.high))
    top = replace(top, value=value, low=low, high=high, detail=top.detail if value > 1e-9 else "")
    return replace(permutation_test(top, null), method=f"{top.method}, permutation test")


def difference(a: pd.DataFrame, b: pd.DataFrame, bounds: Bounds) -> Estimate | None:
    """Return `b` minus `a` on what both answered, or None if that is nothing."""
    both_a, both_b = shared(a, b)
    if both_a.empty:
        return None
    return replace(_gap(both_a, both_b, bounds), detail=basis(a, b, both_a))


def basis(a: pd.DataFrame, b: pd.DataFrame, both: pd.DataFrame) -> str:
    """Say how many problems a paired comparison used, and how many it left out."""
    used = len(both.index.unique(0))
    unmatched = len({*a.index.unique(0), *b.index.unique(0)}) - used
    rest = f", with {unmatched:,} in one set-up only left out" if unmatched else ""
    return f"on {wording.counted(used, 'shared problem')}{rest}"


def shared(a: pd.DataFrame, b: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return both arms' parts, cut to what both answered."""
    if a.empty or b.empty:
        return pd.DataFrame(), pd.DataFrame()
    a, b = a.align(b, join="inner")
    both = a.notna().to_numpy() & b.notna().to_numpy()
    rows, columns = both.any(axis=1), both.any(axis=0)
    return a.where(both).iloc[rows, columns], b.where(both).iloc[rows, columns]


def _gap(a: pd.DataFrame, b: pd.DataFrame, bounds: Bounds) -> Estimate:
    """Return the largest mean of `b` minus that of `a`, which may be another part's.

    That difference is the largest over j of the smallest over k of b[j] - a[k]. Each end of its
    interval rests on as many of those paired contrasts as there are parts.
    """
    (sums_a, counts), (sums_b, _) = by_problem(a), by_problem(b)
    totals, problems = counts.sum(axis=0), len(counts)
    means_a, means_b = sums_a.sum(axis=0) / totals, sums_b.sum(axis=0) / totals
    pull_a, pull_b = (sums_a - means_a * counts) / totals, (sums_b - means_b * counts) / totals

    def contrast(j: int, k: int) -> Bounds:
        return intervals.bounded(
            float(means_b[j] - means_a[k]),
            se=intervals.clustered_error(pull_b[:, j] - pull_a[:, k]),
            df=problems - 1,
            n=min(totals[j], totals[k]),
            bounds=differences.span(bounds),
            level=intervals.simultaneous(len(totals)),
        )

    places = range(len(totals))
    ends = np.array([[contrast(j, k) for k in places] for j in places]).min(axis=1).max(axis=0)
    low, high = np.clip(ends, *differences.span(SHARE)).tolist()
    middle, half = (means_a + means_b) / 2, (sums_b - sums_a) / totals / 2

    def swapped(generator: np.random.Generator, draws: int) -> np.ndarray:
        swing = random_signs(generator, draws, problems) @ half
        return np.abs((middle + swing).max(axis=1) - (middle - swing).max(axis=1))

    value = float(means_b.max() - means_a.max())
    p = permutation_test(Estimate(abs(value)), swapped).p
    method = "paired, simultaneous intervals, arms permuted within problems"
    return Estimate(value, low, high, len(a), problems, method, p=p)
