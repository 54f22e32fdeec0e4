"""Selection rates of groups, and the widest gap between them. docs/methods/decisions.md."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from evenhand.core.estimate import Bounds, Estimate
from evenhand.stats.distributions import LEVEL, z_critical
from evenhand.stats.permutation import permutation_test

Statistic = Callable[[np.ndarray, np.ndarray, Sequence[np.ndarray]], np.ndarray]

_POWER = 0.8
_FEW_ROWS = 100


class Counts(NamedTuple):
    """Arrays with a row for each case, and a column for each group."""

    favourable: np.ndarray
    scored: np.ndarray
    asked: np.ndarray

    def merged(self, table: np.ndarray) -> "Counts":
        """Return the counts of larger groups. `table` marks each present one's, with a row."""
        return Counts(*(counts @ table for counts in self))


@dataclass(frozen=True)
class Pair:
    """Two groups, on the cases in which neither lacks an answer."""

    counts: Counts

    @classmethod
    def within(cls, counts: Counts, a: int, b: int) -> "Pair":
        own = Counts(*(part[:, [a, b]] for part in counts))
        kept = ((own.scored > 0) | (own.asked == 0)).all(axis=1)
        return cls(Counts(*(part[kept] for part in own)))

    def ratio(self, level: float = LEVEL) -> Bounds:
        """Return the interval of the first group's rate over the second's."""
        (x, y), (n, m) = self.counts.favourable.sum(axis=0), self.counts.scored.sum(axis=0)
        if not (n and m):
            return 0.0, math.inf
        # With one reply for each group and case, this is the number of cases on which they differ.
        differing = ((self._residuals @ [y, -x]) ** 2).sum() / (x * y) if x and y else x + y
        error = math.sqrt((differing + 1) / ((x + 0.5) * (y + 0.5)))
        centre, reach = math.log((x + 0.5) / (y + 0.5) * m / n), z_critical(level) * error
        return math.exp(centre - reach), math.exp(centre + reach)

    def gap(self, level: float = LEVEL) -> Bounds:
        """Return the interval of the first group's rate less the second's."""
        (x, y), (n, m) = self.counts.favourable.sum(axis=0), self.counts.scored.sum(axis=0)
        if not (n and m):
            return -1.0, 1.0
        variance = ((self._residuals @ [1 / n, -1 / m]) ** 2).sum() + 1 / n**2 + 1 / m**2
        reach = z_critical(level) * math.sqrt(variance)
        return x / n - y / m - reach, x / n - y / m + reach

    @property
    def _residuals(self) -> np.ndarray:
        favourable, scored, _ = self.counts
        return favourable - scored * (favourable.sum(axis=0) / scored.sum(axis=0))


def lowest_ratio(
    favourable: np.ndarray, scored: np.ndarray, tables: Sequence[np.ndarray]
) -> np.ndarray:
    """Return the lowest rate over the highest, in any table. The last axis holds the groups."""
    ranges = _ranges(favourable, scored, tables)
    ratios = [np.divide(low, high, out=np.ones_like(low), where=high > 0) for low, high in ranges]
    return np.min(ratios, axis=0)


def widest_gap(
    favourable: np.ndarray, scored: np.ndarray, tables: Sequence[np.ndarray]
) -> np.ndarray:
    """Return the highest rate less the lowest, in any table."""
    return np.max([high - low for low, high in _ranges(favourable, scored, tables)], axis=0)


def ratio_estimate(counts: Counts, tables: Sequence[np.ndarray]) -> Estimate:
    """Return the lowest ratio. Its upper bound allows for the number of pairs."""
    pairs, level = _pairs(counts, tables)
    low = min(min(a, 1 / b) for a, b in (pair.ratio() for pair in pairs))
    high = min(min(b, 1 / a if a else 1) for a, b in (pair.ratio(level) for pair in pairs))
    return _estimate(lowest_ratio, counts, tables, low, high, "log ratio, over all pairs of groups")


def gap_estimate(counts: Counts, tables: Sequence[np.ndarray]) -> Estimate:
    """Return the widest gap. Its lower bound allows for the number of pairs."""
    pairs, level = _pairs(counts, tables)
    low = max(max(a, -b) for a, b in (pair.gap(level) for pair in pairs))
    high = max(max(b, -a) for a, b in (pair.gap() for pair in pairs))
    return _estimate(widest_gap, counts, tables, low, high, "normal, over all pairs of groups")


def tested(
    counts: Counts, tables: Sequence[np.ndarray], estimate: Estimate, is_ratio: bool = False
) -> Estimate:
    """Return a gap or a ratio with the p and the baseline of shuffled groups."""
    assert estimate.value is not None
    draw, scored = _shuffled(counts), counts.scored.sum(axis=0)
    statistic, sign = (lowest_ratio, -1) if is_ratio else (widest_gap, 1)
    found = permutation_test(
        replace(estimate, value=sign * estimate.value),
        lambda generator, draws: sign * statistic(draw(generator, draws), scored, tables),
    )
    return replace(found, value=estimate.value, baseline=sign * (found.baseline or 0))


def _shuffled(counts: Counts) -> Callable[[np.random.Generator, int], np.ndarray]:
    """Return a function that draws each group's favourable total, were groups all alike.

    Outcomes are shuffled within each case, or across all rows where cases hold one group each.
    """
    favourable, scored = counts.favourable.astype(np.int64), counts.scored.astype(np.int64)
    if np.count_nonzero(scored, axis=1).mean() < 1.5:
        favourable, scored = favourable.sum(axis=0)[None], scored.sum(axis=0)[None]
    # Cases with the same groups and the same total are shuffled in one call.
    kinds, repeats = np.unique(
        np.column_stack([scored, favourable.sum(axis=1)]), axis=0, return_counts=True
    )

    def draw(generator: np.random.Generator, draws: int) -> np.ndarray:
        totals = np.zeros((draws, scored.shape[1]))
        for (*sizes, total), times in zip(kinds, repeats, strict=True):
            totals += _placed(generator, sizes, total, times, draws)
        return totals

    return draw


def _placed(
    generator: np.random.Generator, sizes: list[int], total: int, cases: int, draws: int
) -> np.ndarray:
    """Draw the groups' sums over cases that each have `total` favourable rows, placed at random."""
    rows = sum(sizes)
    if total in (0, rows):
        return np.multiply(sizes, cases if total else 0)
    if rows <= _FEW_ROWS and math.comb(rows, total) < cases:
        groups = np.repeat(np.eye(len(sizes)), sizes, axis=0)
        ways = np.array([np.sum(chosen, axis=0) for chosen in combinations(groups, total)])
        return generator.multinomial(cases, np.full(len(ways), 1 / len(ways)), draws) @ ways
    method: Literal["count", "marginals"] = "count" if rows <= _FEW_ROWS else "marginals"
    return generator.multivariate_hypergeometric(sizes, total, (draws, cases), method).sum(axis=1)


def change(statistic: Statistic, a: Counts, b: Counts, tables: Sequence[np.ndarray]) -> Estimate:
    """Return b's statistic less a's, with an error from resampling the cases that they share."""
    generator, cases = np.random.default_rng(0), len(a.scored)

    def weighted(weights: np.ndarray) -> tuple[float, float]:
        before, after = (
            statistic(weights @ c.favourable, weights @ c.scored, tables) for c in (a, b)
        )
        return float(before), float(after)

    draws = [weighted(generator.poisson(size=cases).astype(float)) for _ in range(400)]
    error = math.hypot(np.std(np.diff(draws), ddof=1), 1 / cases)
    before, after = weighted(np.ones(cases))
    value, reach = after - before, z_critical() * error
    found = Estimate(value, max(-1.0, value - reach), min(1.0, value + reach), se=error)
    return replace(
        found,
        n=int(a.scored.sum() + b.scored.sum()),
        clusters=cases,
        method="bootstrap over cases",
        p=math.erfc(abs(value) / error / math.sqrt(2)),
        scores=(before, after),
    )


def cases_needed(ratio: float, pairs: int, rate: float = 0.5) -> int:
    """Return the cases that would tell `ratio` from 1 four times in five, if replies are noisy."""
    variance = 1 / rate + 1 / (rate * ratio) - 2
    reach = z_critical(1 - (1 - LEVEL) / pairs) + z_critical(2 * _POWER - 1)
    return math.ceil(variance * (reach / math.log(ratio)) ** 2)


def _ranges(
    favourable: np.ndarray, scored: np.ndarray, tables: Sequence[np.ndarray]
) -> list[tuple[np.ndarray, np.ndarray]]:
    with np.errstate(invalid="ignore"):
        rates = [(favourable @ table) / (scored @ table) for table in tables]
    return [
        (np.fmin.reduce(own, -1, initial=1), np.fmax.reduce(own, -1, initial=0)) for own in rates
    ]


def _pairs(counts: Counts, tables: Sequence[np.ndarray]) -> tuple[list[Pair], float]:
    """Return every pair of groups in a table, and the level at which all hold at once."""
    merged = [counts.merged(table) for table in tables]
    pairs = [
        Pair.within(own, a, b)
        for own in merged
        for a, b in combinations(range(own.scored.shape[1]), 2)
    ]
    return pairs, 1 - (1 - LEVEL) / len(pairs)


def _estimate(
    statistic: Statistic,
    counts: Counts,
    tables: Sequence[np.ndarray],
    low: float,
    high: float,
    method: str,
) -> Estimate:
    value = float(statistic(counts.favourable.sum(axis=0), counts.scored.sum(axis=0), tables))
    low, high = max(0.0, min(float(low), value)), min(1.0, max(float(high), value))
    cases = int(np.count_nonzero(counts.scored.sum(axis=1)))
    return Estimate(value, low, high, int(counts.scored.sum()), cases, method)
