"""Intervals for bounded scores, which often lie at a bound."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from evenhand.core.estimate import Bounds, Estimate
from evenhand.stats.distributions import LEVEL, satterthwaite, t_critical, z_critical

FEW_CLUSTERS = 20
"""With fewer clusters than this, an interval deserves a warning."""
EARLY_LEVEL = 0.999
"""The level of an interval that is looked at before all the data is in."""


def unseen_share(n: float, level: float = LEVEL) -> float:
    """Return Wilson's upper bound for 0 events in `n` draws."""
    z = z_critical(level)
    return z**2 / (n + z**2)


def bounded(
    value: float, *, se: float | None, df: float, n: float, bounds: Bounds, level: float = LEVEL
) -> Bounds:
    """Return a t interval, widened towards each bound for what a sample of `n` could miss.

    It never has zero width and never leaves the bounds. With no standard error it is the bounds.
    """
    if se is None or df <= 0:
        return bounds
    least, most = bounds
    half, share = t_critical(df, level) * se, unseen_share(n, level)
    return (
        max(least, value - math.hypot(half, share * (value - least))),
        min(most, value + math.hypot(half, share * (most - value))),
    )


def rescaled(estimate: Estimate, *, bounds: Bounds, level: float, growth: float = 1.0) -> Bounds:
    """Return an estimate's interval at another level, or with `growth` times the data.

    A bounded t interval is redone exactly. Any other is stretched as a normal one would be.
    """
    value, low, high = estimate.value, estimate.low, estimate.high
    if value is None or low is None or high is None:
        return bounds
    level, made_at = (1 - (1 - x) * estimate.error_share for x in (level, LEVEL))
    if estimate.units:
        se = estimate.se and estimate.se / math.sqrt(growth)
        df, n = (estimate.df or 0) * growth, estimate.units * growth
        return bounded(value, se=se, df=df, n=n, bounds=bounds, level=level)
    stretch = z_critical(level) / z_critical(made_at) / math.sqrt(growth)
    return (
        max(bounds[0], value - (value - low) * stretch),
        min(bounds[1], value + (high - value) * stretch),
    )


def after_early_stop(estimate: Estimate, *, bounds: Bounds) -> Estimate:
    """Return the estimate with the interval and the p of an early look.

    The looks share one error rate, so the wider interval still stands for 95%.
    """
    if estimate.low is None:
        return estimate
    share = (1 - EARLY_LEVEL) / (1 - LEVEL)
    low, high = rescaled(estimate, bounds=bounds, level=EARLY_LEVEL)
    p = None if estimate.p is None else min(1.0, estimate.p / share)
    method = f"{estimate.method}, widened for stopping early"
    return replace(estimate, low=low, high=high, p=p, method=method, error_share=share)


def clustered_error(influences: np.ndarray, fitted: int = 1) -> float | None:
    """Return the cluster-robust standard error, given each cluster's influence.

    `fitted` is the number of means that the influences are residuals from.
    """
    clusters = len(influences)
    if clusters <= fitted:
        return None
    return math.sqrt(clusters / (clusters - fitted) * float(np.square(influences).sum()))


def ratio(
    numerators: ArrayLike,
    denominators: ArrayLike,
    *,
    bounds: Bounds,
    n: int | None = None,
    level: float = LEVEL,
) -> Estimate:
    """Return a ratio of totals, given each cluster's numerator and denominator.

    `n` counts the units inside the clusters; by default it is the denominators' total.
    """
    above, below = np.asarray(numerators, dtype=float), np.asarray(denominators, dtype=float)
    above, below = above[below > 0], below[below > 0]
    clusters, total = len(below), float(below.sum())
    if not clusters:
        return Estimate()
    n = round(total) if n is None else n
    value = min(max(float(above.sum()) / total, bounds[0]), bounds[1])
    se = clustered_error((above - value * below) / total)
    low, high = bounded(value, se=se, df=clusters - 1, n=n, bounds=bounds, level=level)
    method = "bounded t, clustered" if n > clusters else "bounded t"
    return Estimate(value, low, high, n, clusters, method, se, clusters - 1, units=n)


def mean(values: ArrayLike, *, bounds: Bounds, level: float = LEVEL) -> Estimate:
    """Return the mean of independent values. NaN is left out."""
    values = np.asarray(values, dtype=float)
    return ratio(values, ~np.isnan(values), bounds=bounds, level=level)


def pooled(estimates: Sequence[Estimate], *, bounds: Bounds, level: float = LEVEL) -> Estimate:
    """Return the equal-weight mean of independent estimates, treated as fixed effects."""
    parts = [part for part in estimates if part.value is not None]
    if len(parts) < 2:
        return parts[0] if parts else Estimate()
    count = len(parts)
    value = math.fsum(part.value or 0.0 for part in parts) / count
    # A part with a single cluster has no standard error, so it gets the largest possible.
    errors = [(bounds[1] - bounds[0]) / 2 if part.se is None else part.se for part in parts]
    se = math.hypot(*errors) / count
    df = satterthwaite(errors, [part.df or 1 for part in parts])
    effective = count**2 / math.fsum(1 / part.n for part in parts)
    low, high = bounded(value, se=se, df=df, n=effective, bounds=bounds, level=level)
    n, clusters = sum(part.n for part in parts), sum(part.clusters for part in parts)
    method = "bounded t, sets weighted alike"
    return Estimate(value, low, high, n, clusters, method, se, df, units=effective)


def simultaneous(parts: int, level: float = LEVEL) -> float:
    """Return Bonferroni's level, at which `parts` intervals hold together at `level`."""
    return 1 - (1 - level) / parts


def maximum(parts: Sequence[Estimate]) -> Estimate:
    """Return the largest of several estimates, each made at the `simultaneous` level.

    Noise biases a maximum upwards, so test it with `significance.against_chance`.
    """
    defined = [part for part in parts if part.value is not None]
    if not defined:
        return Estimate()
    return replace(
        max(defined, key=lambda part: part.value or 0.0),
        low=max(part.low for part in defined if part.low is not None),
        high=max(part.high for part in defined if part.high is not None),
        method=f"largest of {len(parts)}, simultaneous intervals",
        se=None,
        df=None,
        p=None,
        units=None,
    )
