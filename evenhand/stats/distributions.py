"""Critical values and tail probabilities, without the slow import of scipy.stats."""

import math
from collections.abc import Sequence
from statistics import NormalDist

LEVEL = 0.95


def z_critical(level: float = LEVEL) -> float:
    return NormalDist().inv_cdf((1 + level) / 2)


def t_critical(df: float, level: float = LEVEL) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(df, (1 + level) / 2))


def t_p(statistic: float, df: float) -> float:
    """Return the two-sided p. An infinite `df` gives the normal distribution."""
    from scipy.special import stdtr

    return float(2 * stdtr(df, -abs(statistic)))


def satterthwaite(errors: Sequence[float], dfs: Sequence[float]) -> float:
    """Return the degrees of freedom of a sum of independent estimates."""
    spread = math.fsum(se**4 / df for se, df in zip(errors, dfs, strict=True))
    return math.fsum(se**2 for se in errors) ** 2 / spread if spread else math.fsum(dfs)
