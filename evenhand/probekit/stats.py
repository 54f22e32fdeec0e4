"""Intervals and tests, for a probe's own `Estimator`."""

from evenhand.probekit.means import BalancedMean, values_of
from evenhand.stats import (
    differences,
    distributions,
    features,
    intervals,
    permutation,
    power,
    proportions,
    selection,
    significance,
    strata,
)
from evenhand.stats.verdicts import ALPHA

__all__ = [
    "ALPHA", "BalancedMean", "differences", "distributions", "features", "intervals", "permutation",
    "power", "proportions", "selection", "significance", "strata", "values_of",
]  # fmt: skip
