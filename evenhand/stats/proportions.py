"""Shares of independent trials, and gaps between them."""

import math
from collections.abc import Sequence
from dataclasses import replace

from evenhand.core.estimate import Estimate
from evenhand.stats.differences import contrast
from evenhand.stats.distributions import LEVEL, z_critical


def wilson(successes: float, n: int, *, level: float = LEVEL) -> Estimate:
    if n <= 0:
        return Estimate()
    n, z = int(n), z_critical(level)
    share = float(successes) / n
    se = math.sqrt(share * (1 - share) / n)
    shrink = 1 + z**2 / n
    centre, half = (share + z**2 / (2 * n)) / shrink, z * math.hypot(se, z / (2 * n)) / shrink
    low = 0.0 if share == 0 else centre - half
    high = 1.0 if share == 1 else centre + half
    return Estimate(share, low, high, n, n, "Wilson", se)


def newcombe(
    successes_a: float, n_a: int, successes_b: float, n_b: int, *, level: float = LEVEL
) -> Estimate:
    """The second share minus the first."""
    a, b = wilson(successes_a, n_a, level=level), wilson(successes_b, n_b, level=level)
    return replace(contrast(a, b, bounds=(0.0, 1.0), level=level), method="Newcombe")


def folded(signed: Estimate) -> Estimate:
    """The size of a signed gap. Its interval starts at 0 where the sign is in doubt."""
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
    """The sum of gaps on separate trials, each made at the `intervals.simultaneous` level."""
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
