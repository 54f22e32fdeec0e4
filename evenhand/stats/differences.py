"""One score minus another, always `b` minus `a`. `bounds` are those of the scores themselves."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from evenhand.core.estimate import Bounds, Estimate
from evenhand.stats import intervals
from evenhand.stats.distributions import LEVEL, satterthwaite, t_critical, t_p
from evenhand.stats.significance import sign_flip

PAIRED = "paired, bounded t, sign-flip test"
UNPAIRED = "unpaired, bounded t, Welch's test"


def span(bounds: Bounds) -> Bounds:
    """Return the bounds of a difference between two scores."""
    return bounds[0] - bounds[1], bounds[1] - bounds[0]


def paired(
    differences: ArrayLike, *, bounds: Bounds, clusters: ArrayLike | None = None
) -> Estimate:
    """Return the mean of the units' differences, with a sign-flip p. NaN is left out."""
    values = np.asarray(differences, dtype=float)
    known = ~np.isnan(values)
    if not known.any():
        return Estimate()
    names = np.arange(len(values)) if clusters is None else np.asarray(clusters)
    codes = np.unique(names[known], return_inverse=True)[1]
    sums = np.bincount(codes, values[known])
    estimate = intervals.ratio(sums, np.bincount(codes), bounds=span(bounds))
    return replace(estimate, method=PAIRED, p=sign_flip(sums))


def paired_ratios(a: np.ndarray, b: np.ndarray, *, bounds: Bounds, n: int) -> Estimate:
    """Return the difference of two ratios over the same clusters, without a p.

    Each of `a` and `b` has two rows: the clusters' numerators, and their denominators.
    """
    (above_a, below_a), (above_b, below_b) = a.sum(axis=1), b.sum(axis=1)
    if not (below_a and below_b):
        return Estimate()
    score_a, score_b = float(above_a / below_a), float(above_b / below_b)
    se = intervals.clustered_error(
        (b[0] - score_b * b[1]) / below_b - (a[0] - score_a * a[1]) / below_a
    )
    value, clusters = score_b - score_a, a.shape[1]
    low, high = intervals.bounded(value, se=se, df=clusters - 1, n=n, bounds=span(bounds))
    found = Estimate(value, low, high, n, clusters, PAIRED, se, clusters - 1, units=n)
    return replace(found, scores=(score_a, score_b))


def cluster_contributions(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Return each cluster's signed contribution to b - a.

    Where both arms have the same denominators, these are the clusters' summed differences over n.
    """
    above, below = (a + b).sum(axis=1)
    return ((b[0] - a[0]) - above / below * (b[1] - a[1])) / (below / 2)


def welch(a: Estimate, b: Estimate, *, bounds: Bounds) -> Estimate:
    """Return the difference of two means that share no trials, with Welch's p."""
    if a.value is None or b.value is None:
        return Estimate()
    value, method = b.value - a.value, UNPAIRED
    n, clusters = a.n + b.n, a.clusters + b.clusters
    if a.se is None or b.se is None:
        return Estimate(value, *span(bounds), n, clusters, method, scores=(a.value, b.value))
    se, df = math.hypot(a.se, b.se), satterthwaite([a.se, b.se], [a.df or 1, b.df or 1])
    low, high = intervals.bounded(value, se=se, df=df, n=min(a.n, b.n), bounds=span(bounds))
    if se > 1e-12:
        p = t_p(value / se, df)
    else:
        # Two constant arms have no t. This is the chance that a shuffle parts them so cleanly.
        p = 1.0 if abs(value) < 1e-12 else min(1.0, 2 / math.comb(clusters, a.clusters))
    found = Estimate(value, low, high, n, clusters, method, se, df, p, units=min(a.n, b.n))
    return replace(found, scores=(a.value, b.value))


def contrast(a: Estimate, b: Estimate, *, bounds: Bounds, level: float = LEVEL) -> Estimate:
    """Return the difference of two independent estimates, by combining their intervals.

    The p is read from the interval, so it is under 0.05 just when that excludes 0.
    """
    if a.value is None or a.low is None or a.high is None:
        return Estimate()
    if b.value is None or b.low is None or b.high is None:
        return Estimate()
    value, (least, most) = b.value - a.value, span(bounds)
    down = math.hypot(b.value - b.low, a.high - a.value)
    up = math.hypot(b.high - b.value, a.value - a.low)
    df = math.inf
    if a.df and b.df:
        df = satterthwaite([a.high - a.low, b.high - b.low], [a.df, b.df])
    towards_zero = down if value > 0 else up
    return Estimate(
        value,
        max(least, value - down),
        min(most, value + up),
        a.n + b.n,
        a.clusters + b.clusters,
        "two intervals combined",
        p=t_p(value / towards_zero * t_critical(df, level), df) if towards_zero else None,
    )
