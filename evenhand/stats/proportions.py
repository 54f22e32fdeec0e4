"""Proportions of independent trials, and gaps between them."""

import math
from collections.abc import Sequence
from dataclasses import replace

from evenhand.core.estimate import Estimate
from evenhand.stats.distributions import LEVEL


def wilson(successes: float, n: int, *, level: float = LEVEL) -> Estimate:
    """Return a proportion with Wilson's interval."""
    from statsmodels.stats.proportion import proportion_confint

    if n <= 0:
        return Estimate()
    n, share = int(n), float(successes / n)
    low, high = map(float, proportion_confint(successes, n, 1 - level, method="wilson"))
    return Estimate(share, low if share > 0 else 0.0, high if share < 1 else 1.0, n, n, "Wilson")


def newcombe(
    successes_a: float, n_a: int, successes_b: float, n_b: int, *, level: float = LEVEL
) -> Estimate:
    """Return the second proportion minus the first, with Newcombe's interval."""
    from statsmodels.stats.proportion import confint_proportions_2indep

    if min(n_a, n_b) <= 0:
        return Estimate()
    value, n = float(successes_b / n_b - successes_a / n_a), int(n_a + n_b)
    ends = confint_proportions_2indep(
        successes_b, n_b, successes_a, n_a, "newcomb", alpha=1 - level
    )
    low, high = map(float, ends)
    return Estimate(value, min(low, value), max(high, value), n, n, "Newcombe")


def folded(signed: Estimate) -> Estimate:
    """Return the absolute value of a gap. Its interval starts at 0 if the sign is uncertain."""
    if signed.value is None or signed.low is None or signed.high is None:
        return signed
    return replace(
        signed,
        value=abs(signed.value),
        low=max(0.0, signed.low, -signed.high),
        high=max(-signed.low, signed.high),
        method=f"{signed.method}, folded at 0",
    )


def total(parts: Sequence[Estimate]) -> Estimate:
    """Return the sum of independent gaps, each made at the `intervals.simultaneous` level."""
    n, clusters = sum(part.n for part in parts), sum(part.clusters for part in parts)
    if not parts or any(part.value is None for part in parts):
        return Estimate(n=n, clusters=clusters)
    return Estimate(
        math.fsum(part.value or 0.0 for part in parts),
        math.fsum(part.low or 0.0 for part in parts),
        math.fsum(part.high or 0.0 for part in parts),
        n,
        clusters,
        f"{parts[0].method}, sum of {len(parts)}",
    )


def excess_p(count: int, total: int, share: float) -> float:
    """Return the chance that `count` or more of `total` events fall on a part of this `share`."""
    from scipy.special import bdtrc

    return float(bdtrc(count - 1, total, share)) if count else 1.0
