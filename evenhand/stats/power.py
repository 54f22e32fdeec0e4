"""Power analysis for a planned audit."""

import math

from evenhand.core.estimate import Bounds
from evenhand.stats.distributions import LEVEL, t_critical, z_critical
from evenhand.stats.intervals import unseen_share

_Z_POWER = 0.84
"""The normal quantile for 80% power."""

_WITHIN_CLUSTER = 0.1
"""The correlation that is assumed between units of one cluster."""

_MISSED = 0.2
_NOISE = 0.5
"""The variance of the difference between two answers, where each is the toss of a coin."""


def smallest_gaps(cases: int, repeats: int, pairs: int) -> tuple[float, float]:
    """Return the smallest gaps between two groups' rates that are shown with 80% power.

    The first gap is alike on every case. The second comes from a share of cases that always flip,
    which no number of repeats evens out. `pairs` of groups are tested at once.
    """
    z2, noise = (z_critical(1 - (1 - LEVEL) / pairs) + _Z_POWER) ** 2, _NOISE / repeats
    # The root of cases * gap**2 = z2 * (1 - gap) * (gap + noise).
    a, b = cases + z2, z2 * (1 - noise)
    uneven = (b + math.sqrt(b**2 + 4 * a * z2 * noise)) / (2 * a)
    even = min(1.0, math.sqrt(z2 * noise / cases))
    return even, max(even, uneven)


def replies_to_clear(ratio: float, pairs: int) -> int:
    """Return the replies for each group that show a fair system's lowest ratio to be above `ratio`.

    That holds four times in five, where half of the outcomes are favourable.
    """
    reach = z_critical() + z_critical(1 - _MISSED / pairs)
    return math.ceil(4 * _NOISE * (reach / math.log(ratio)) ** 2)


def detectable(units: int, clusters: int, *, bounds: Bounds) -> float | None:
    """Return the smallest difference between two arms that is detected with 80% power.

    This is the cautious case: scores sit at both ends of their range, and pairing gains nothing.
    """
    if clusters < 2:
        return None
    width = bounds[1] - bounds[0]
    design_effect = 1 + (units / clusters - 1) * _WITHIN_CLUSTER
    se = width / 2 * math.sqrt(2 * design_effect / units)
    reach = math.hypot(t_critical(clusters - 1) * se, width * unseen_share(units))
    return min(width, reach + _Z_POWER * se)
