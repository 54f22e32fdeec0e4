"""Measures of how well a score detects an outcome, or one labeller agrees with another."""

import math
from dataclasses import dataclass, replace

import numpy as np

from evenhand.core.estimate import Estimate
from evenhand.stats import intervals
from evenhand.stats.distributions import t_critical, z_critical

_DRAWS = 4000


@dataclass(frozen=True)
class Nesting:
    """Each row's unit and cluster, numbered from 0: such as a trace's question and template."""

    units: np.ndarray
    clusters: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Nesting":
        return Nesting(self.units[rows], self.clusters[rows])

    @property
    def unit_count(self) -> int:
        return int(np.count_nonzero(np.bincount(self.units)))


def share(hits: np.ndarray, nesting: Nesting) -> Estimate:
    """Return the share of rows that are hits, such as a precision or a recall."""
    sums = np.bincount(nesting.clusters, hits), np.bincount(nesting.clusters)
    estimate = intervals.ratio(*sums, bounds=(0.0, 1.0), n=nesting.unit_count)
    return replace(estimate, n=len(hits), method="bounded t, clustered")


def correlation(x: np.ndarray, y: np.ndarray, nesting: Nesting) -> Estimate:
    """Return Pearson's r, undefined where either side is constant.

    The interval is the wider of Fisher's and a clustered one: with rare events, each alone is at
    times far too narrow.
    """
    clusters, units = nesting.clusters, nesting.unit_count
    sizes = np.bincount(clusters)
    n, count = len(x), int(np.count_nonzero(sizes))
    if units < 4 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return Estimate(n=n, clusters=count)
    x, y = (x - x.mean()) / x.std(), (y - y.mean()) / y.std()
    value = float(np.clip((x * y).mean(), -1, 1))
    influences = np.bincount(clusters, x * y - value * (x**2 + y**2) / 2)[sizes > 0] / n
    se = intervals.clustered_error(influences)
    low, high = intervals.bounded(value, se=se, df=count - 1, n=units, bounds=(-1.0, 1.0))
    if se is not None and abs(value) < 1 - 1e-12:
        reach = max(t_critical(count - 1) * se / (1 - value**2), z_critical() / math.sqrt(n - 3))
        low = min(low, math.tanh(math.atanh(value) - reach))
        high = max(high, math.tanh(math.atanh(value) + reach))
    return Estimate(value, low, high, n, count, "Pearson's r, clustered", se, count - 1)


def capture(scores: np.ndarray, importance: np.ndarray, top: float) -> float | None:
    """Return the overlap between the most important rows and the highest scored, as a share.

    `top` is the share of all rows that each list holds, and is also what chance gives. Ties on
    either side are broken at random, and this is the expected overlap.
    """
    count = round(top * len(scores))
    if count < 1:
        return None
    return float(_chance_of_top(scores, count) @ _chance_of_top(importance, count) / count)


def _chance_of_top(values: np.ndarray, count: int) -> np.ndarray:
    edge = np.partition(values, -count)[-count]
    above, tied = values > edge, values == edge
    return above + tied * (count - above.sum()) / tied.sum()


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
