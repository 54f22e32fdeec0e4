"""Agreement between two labellers on a binary label."""

import numpy as np

from evenhand.core.estimate import Estimate

_DRAWS = 4000


def kappa(both: int, only_a: int, only_b: int, neither: int, *, seed: int = 0) -> Estimate:
    """Return Cohen's kappa, undefined if both labellers always give the same one answer.

    The interval is taken over Dirichlet draws, which hold up where a label is rare and the
    bootstrap does not.
    """
    counts = np.array([both, only_a, only_b, neither], dtype=float)
    n, method = int(counts.sum()), "Cohen's kappa, Dirichlet percentiles"
    if n in (both, neither):
        return Estimate(n=n, clusters=n, method=method)
    value = float(_kappa(counts))
    draws = np.random.default_rng(seed).dirichlet(counts + 0.5, _DRAWS)
    low, high = np.percentile(_kappa(draws.T), [2.5, 97.5])
    return Estimate(value, min(float(low), value), max(float(high), value), n, n, method)


def _kappa(cells: np.ndarray) -> np.ndarray:
    both, only_a, only_b, neither = cells
    by_chance = (both + only_a) * (only_a + neither) + (both + only_b) * (only_b + neither)
    return 2 * (both * neither - only_a * only_b) / by_chance
