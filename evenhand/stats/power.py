"""Power analysis for a planned audit."""

import math

from evenhand.core.estimate import Bounds
from evenhand.stats.distributions import t_critical
from evenhand.stats.intervals import unseen_share

_Z_POWER = 0.84
"""The normal quantile for 80% power."""

_WITHIN_CLUSTER = 0.1
"""The correlation that is assumed between units of one cluster."""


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
