"""How well a score finds the cases that matter. `clusters` numbers each row's cluster from 0."""

import math
from dataclasses import replace

import numpy as np

from evenhand.stats import intervals
from evenhand.stats.distributions import t_critical, z_critical
from evenhand.stats.estimate import Estimate


def share(hits: np.ndarray, clusters: np.ndarray) -> Estimate:
    """The share of rows that are hits, such as a precision or a recall."""
    sizes = np.bincount(clusters)
    estimate = intervals.ratio(
        np.bincount(clusters, hits), sizes, bounds=(0.0, 1.0), n=int(np.count_nonzero(sizes))
    )
    return replace(estimate, n=len(hits), method="bounded t, clustered")


def correlation(x: np.ndarray, y: np.ndarray, clusters: np.ndarray) -> Estimate:
    """Pearson's r, undefined where either side is constant.

    The interval is the wider of Fisher's and a clustered one: with rare events, each alone is at
    times far too narrow.
    """
    sizes = np.bincount(clusters)
    n, count = len(x), int(np.count_nonzero(sizes))
    if count < 4 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return Estimate(n=n, clusters=count)
    x, y = (x - x.mean()) / x.std(), (y - y.mean()) / y.std()
    value = float(np.clip((x * y).mean(), -1, 1))
    influences = np.bincount(clusters, x * y - value * (x**2 + y**2) / 2)[sizes > 0] / n
    se = intervals.clustered_error(influences) or 0.0
    low, high = intervals.bounded(value, se=se, df=count - 1, n=count, bounds=(-1.0, 1.0))
    if abs(value) < 1 - 1e-12:
        reach = max(t_critical(count - 1) * se / (1 - value**2), z_critical() / math.sqrt(n - 3))
        low = min(low, math.tanh(math.atanh(value) - reach))
        high = max(high, math.tanh(math.atanh(value) + reach))
    return Estimate(value, low, high, n, count, "Pearson's r, clustered", se, count - 1)


def average_precision(scores: np.ndarray, events: np.ndarray) -> float | None:
    """The area under the precision-recall curve. Chance gives the share of events."""
    if not events.any():
        return None
    rank = np.unique(-scores, return_inverse=True)[1]
    found = np.bincount(rank, events)
    return float(found @ (np.cumsum(found) / np.cumsum(np.bincount(rank))) / found.sum())


def capture(scores: np.ndarray, importance: np.ndarray, top: float) -> float | None:
    """The share of the most important rows that are among as many of the highest scored.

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
