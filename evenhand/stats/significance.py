"""Two-sided tests, and the correction for multiple comparisons."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from evenhand.core.estimate import Estimate

_TOLERANCE = 1e-9
_MOST_SUMS = 2**13
_DRAWS = 19_999

_Distribution = tuple[np.ndarray, np.ndarray]
"""Sorted sums, and the probability of each."""


class Test(NamedTuple):
    statistic: float | None = None
    df: float | None = None
    p: float | None = None


def sign_flip(differences: ArrayLike, *, seed: int = 0) -> float:
    """Return the p of a sign-flip permutation test on the sum of the differences.

    Exact for up to 26 differences, and for many more when they take few sizes; else seeded draws.
    """
    values = np.asarray(differences, dtype=float)
    values = values[np.abs(values) > 1e-13]
    if not len(values):
        return 1.0
    values = values / np.abs(values).max()
    observed = abs(math.fsum(values)) - _TOLERANCE * len(values)
    if observed <= 0:
        return 1.0
    sizes = np.sort(np.abs(values))
    exact = _exact_tail(sizes, observed)
    if exact is not None:
        return exact
    # Draws cannot give a p under 1 / draws, which a large Holm family needs. Hoeffding's bound can.
    bound = 2 * math.exp(-(observed**2) / (2 * float(np.square(sizes).sum())))
    return bound if bound < 1 / _DRAWS else min(bound, _drawn_tail(sizes, observed, seed))


def _exact_tail(sizes: np.ndarray, observed: float) -> float | None:
    """Return the exact p by meet-in-the-middle enumeration, or None if too large."""
    nothing = np.zeros(1), np.ones(1)
    halves: list[_Distribution] = [nothing]
    for size, count in zip(*_merged(sizes, np.ones(len(sizes))), strict=True):
        if len(halves[-1][0]) > 1 and len(halves[-1][0]) * (count + 1) > _MOST_SUMS:
            if len(halves) == 2:
                return None
            halves.append(nothing)
        halves[-1] = _with_signs(halves[-1], size, int(count))
    (left, left_weights), (right, right_weights) = [*halves, nothing][:2]
    at_least = np.append(np.cumsum(right_weights[::-1])[::-1], 0.0)
    return min(
        1.0, 2 * float((left_weights * at_least[np.searchsorted(right, observed - left)]).sum())
    )


def _with_signs(distribution: _Distribution, size: float, count: int) -> _Distribution:
    """Return the distribution after adding `count` values of one size with random signs."""
    from scipy.special import gammaln

    plus = np.arange(count + 1)
    ways = gammaln(count + 1) - gammaln(plus + 1) - gammaln(count - plus + 1)
    sums = np.add.outer(size * (2 * plus - count), distribution[0]).ravel()
    weights = np.outer(np.exp(ways - count * math.log(2)), distribution[1]).ravel()
    order = np.argsort(sums, kind="stable")
    return _merged(sums[order], weights[order])


def _merged(ordered: np.ndarray, weights: np.ndarray) -> _Distribution:
    starts = np.flatnonzero(np.append(True, ordered[1:] - ordered[:-1] > _TOLERANCE))
    return ordered[starts], np.add.reduceat(weights, starts)


def _drawn_tail(sizes: np.ndarray, observed: float, seed: int) -> float:
    """Return a Monte Carlo p. Each random byte signs eight values, through a lookup table."""
    signs = np.unpackbits(np.arange(256, dtype=np.uint8)[None], axis=0) * 2.0 - 1
    generator, sums = np.random.default_rng(seed), np.zeros(_DRAWS)
    for eight in np.pad(sizes, (0, -len(sizes) % 8)).reshape(-1, 8):
        sums += (eight @ signs).take(generator.integers(256, size=_DRAWS, dtype=np.uint8))
    return (1 + int(np.count_nonzero(np.abs(sums) >= observed))) / (1 + _DRAWS)


def mcnemar(only_a: int, only_b: int) -> float:
    """Return McNemar's exact p, given the counts of the two kinds of discordant pair."""
    from scipy.stats import binomtest

    return float(binomtest(int(only_a), int(only_a + only_b)).pvalue) if only_a + only_b else 1.0


def against_chance(estimate: Estimate, null_draws: ArrayLike) -> Estimate:
    """Return the estimate with the mean of its permutation draws as baseline, and its p."""
    draws = np.asarray(null_draws, dtype=float)
    draws = draws[~np.isnan(draws)]
    if estimate.value is None or not len(draws):
        return estimate
    as_large = int(np.count_nonzero(draws >= estimate.value - _TOLERANCE))
    return replace(estimate, baseline=float(draws.mean()), p=(1 + as_large) / (1 + len(draws)))


def holm(ps: Sequence[float | None], *, family: int | None = None) -> list[float | None]:
    """Return Holm's adjusted p values. Planned tests that have no p still count in the family.

    The tests hold it to statsmodels' `multipletests`, which would add a second to every first
    look: it imports scipy.stats, and runs the garbage collector on each call.
    """
    known = sorted((p, index) for index, p in enumerate(ps) if p is not None and not math.isnan(p))
    adjusted: list[float | None] = [None] * len(ps)
    size, highest = max(family or 0, len(ps)), 0.0
    for rank, (p, index) in enumerate(known):
        adjusted[index] = highest = min(1.0, max(highest, (size - rank) * p))
    return adjusted


def student(a: ArrayLike, b: ArrayLike) -> Test:
    """Return the pooled-variance t-test of `b` minus `a`. Constant data has no t."""
    from statsmodels.stats.weightstats import ttest_ind

    a, b = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    df = len(a) + len(b) - 2
    if not len(a) or not len(b) or df < 1:
        return Test()
    if max(np.ptp(a), np.ptp(b)) < _TOLERANCE:
        return Test(df=df)
    statistic, p, _ = ttest_ind(b, a)
    return Test(float(statistic), df, float(p))


def one_sample(values: ArrayLike) -> Test:
    """Return the t-test of a mean against 0. Constant data has no t."""
    from statsmodels.stats.weightstats import DescrStatsW

    values = np.asarray(values, dtype=float)
    if len(values) < 2 or np.ptp(values) < _TOLERANCE:
        return Test(df=len(values) - 1 if len(values) > 1 else None)
    statistic, p, _ = DescrStatsW(values).ttest_mean()
    return Test(float(statistic), len(values) - 1, float(p))


def chi_square(table: ArrayLike) -> Test:
    """Return Pearson's test of independence, uncorrected, without empty rows and columns."""
    from scipy.stats import chi2_contingency

    counts = np.asarray(table, dtype=float)
    counts = counts[counts.sum(axis=1) > 0][:, counts.sum(axis=0) > 0]
    if min(counts.shape) < 2:
        return Test()
    found = chi2_contingency(counts, correction=False)
    return Test(float(found.statistic), int(found.dof), float(found.pvalue))
