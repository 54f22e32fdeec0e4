"""Groups' rates or mean scores, and the widest gap between them. docs/methods/decisions.md."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from evenhand.core.estimate import Estimate
from evenhand.stats import strata
from evenhand.stats.distributions import LEVEL, z_critical
from evenhand.stats.permutation import permutation_test
from evenhand.stats.strata import Outcomes, Sparse, divided

Measure = Literal["ratio", "gap"]
Ends = tuple[np.ndarray, np.ndarray]
"""The low and the high end of each pair's interval."""

SMALLEST_SHARE = 0.02
_ALPHA = 1 - LEVEL
_MOST_SHUFFLED = 2000
"""With more entries, the normal approximation to the shuffle is as good, and far quicker."""


class Groups(NamedTuple):
    members: Sparse
    """Marks each cell's groups, with a row."""
    table: np.ndarray
    """Each group's table. Only groups of one table are compared."""
    known: np.ndarray


@dataclass(frozen=True)
class Comparison:
    """Each group against each large one of its table, within strata."""

    outcomes: Outcomes
    groups: Groups
    is_rate: bool = True
    """Whether the outcomes are 0 or 1, and not scores."""

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Return each group's weighted sum of the entries' `values`."""
        return self.outcomes.by_cell(values).sum(axis=0) @ self.groups.members

    @cached_property
    def large(self) -> np.ndarray:
        """Whether each group is known and holds 2% of its table. If no two do, any known one."""
        asked, table = self.sums(self.outcomes.asked), self.groups.table
        known = self.groups.known & (self.sums(self.outcomes.scored) > 0)
        large = known & (asked >= SMALLEST_SHARE * np.bincount(table, asked)[table])
        return large if np.bincount(table, large).max(initial=0) > 1 else known

    @cached_property
    def pairs(self) -> np.ndarray:
        """A column for each group with each large one of its table, and with itself."""
        alike = self.groups.table[:, None] == self.groups.table
        return np.array(np.nonzero(alike & self.large | np.eye(len(alike), dtype=bool)))

    @cached_property
    def means(self) -> strata.Means:
        return strata.means(self.outcomes, self.groups.members, self.pairs, is_rate=self.is_rate)

    @cached_property
    def values(self) -> np.ndarray:
        """Both groups' means in each pair. Rates count every answer, scores only paired ones."""
        return self.reweighted(1.0) if self.is_rate else self.means.mean

    @cached_property
    def comparable(self) -> np.ndarray:
        """Whether each pair's groups were both scored in one stratum."""
        sizes = self._shares(1.0).sum(axis=0) if self.is_rate else self.means.size
        return sizes.min(axis=0) > 0

    @cached_property
    def counted(self) -> np.ndarray:
        """The pairs behind the estimates: large groups, and a small one shown to be worse off."""
        return self._main | (self._small_p < _ALPHA)

    def ratios(self, alpha: float | np.ndarray = _ALPHA) -> Ends:
        """Return the intervals of the first group's rate over the second's."""
        from scipy.special import ndtri

        mean, variance, covariance, size, _ = self.means
        favoured, halves = mean * size, mean * size + 0.5
        relative = divided(variance, mean**2).sum(axis=0) - 2 * divided(covariance[0], mean.prod(0))
        # With one reply for each group and case, this is the number of cases on which they differ.
        differing = np.where(mean.all(axis=0), relative * favoured.prod(axis=0), favoured.sum(0))
        reach = np.exp(ndtri(1 - alpha / 2) * np.sqrt((differing + 1) / halves.prod(axis=0)))
        centre = divided(halves[0] * size[1], halves[1] * size[0])
        # The log ratio says little of a group that is hardly ever favoured. Exact bounds do.
        exact = _ratio(self._exact(alpha), undefined=np.inf)
        return centre / reach, np.minimum(np.where(size.all(axis=0), centre * reach, np.inf), exact)

    def gaps(self, alpha: float | np.ndarray = _ALPHA) -> Ends:
        """Return the intervals of the second group's rate or mean score, less the first's."""
        from scipy.special import ndtri, stdtrit

        mean, _, _, size, cases = self.means
        gap = mean[1] - mean[0]
        if self.is_rate:
            half = ndtri(1 - alpha / 2) * np.sqrt(self._variance + divided(1.0, size**2).sum(0))
            half = np.where(size.all(axis=0), half, np.inf)
            return gap - half, gap + half
        # Identical differences still leave doubt: an unseen case may show none, or a large one.
        half = stdtrit(self._df, 1 - alpha / 2) * np.sqrt(self._variance * (1 + 1 / self._df))
        unseen = 1 / (1 + cases.min(axis=0) / z_critical() ** 2)  # Wilson's bound for no event.
        low, high = (np.where(side * gap < 0, gap, self.spread) for side in (-1, 1))
        return gap - np.hypot(half, unseen * low), gap + np.hypot(half, unseen * high)

    def mean_intervals(self) -> Ends:
        """Return the 95% interval of the first group's mean score."""
        from scipy.special import stdtrit

        mean, variance, _, _, cases = (part[0] for part in self.means)
        half = stdtrit(self._df, 1 - _ALPHA / 2) * np.sqrt(variance * (1 + 1 / self._df))
        half = np.hypot(half, self.spread / np.maximum(cases, 1))
        return mean - half, mean + half

    def worst(self, measure: Measure) -> int:
        """Return the pair with the strongest evidence of a gap, or with none the furthest apart."""
        sure = (
            1 - self.ratios(self._alphas)[1] if measure == "ratio" else self.gaps(self._alphas)[0]
        )
        order = sure if sure[self.counted].max() > 0 else _distances(measure, self.values)
        return int(np.argmax(np.where(self.counted, order.round(9), -np.inf)))

    def estimate(self, measure: Measure) -> Estimate:
        """Return the lowest ratio or the widest gap, with the p and baseline of shuffled groups.

        The end that could convict allows for the number of pairs. For scores, both ends do.
        """
        counted, value = self.counted, self.statistic(measure, self.values)
        if measure == "ratio":
            low, high = self.ratios()[0][counted].min(), self.ratios(self._alphas)[1][counted].min()
            method = "log ratio"
        else:
            low, high = (end[counted].max() for end in self.gaps(self._alphas))
            high = self.gaps()[1][counted].max() if self.is_rate else high
            method = "normal" if self.is_rate else "t"
        method += ", over all pairs of groups" + (
            ", within sets" if self.outcomes.strata[1:] else ""
        )
        most = 1.0 if self.is_rate else math.inf
        low, high = max(0.0, min(float(low), value)), min(most, max(float(high), value))
        p, chance = self._shuffled
        n, cases = self.outcomes.size, self.outcomes.cases
        found = Estimate(value, low, high, n, cases, method, baseline=chance[measure])
        return replace(found, p=min(p, float(self._small_p[counted].min())))

    def statistic(self, measure: Measure, values: np.ndarray) -> float:
        """Return the lowest ratio or the widest gap, given the pairs' `values`."""
        distance = float(_distances(measure, values[:, self.counted]).max(initial=0))
        return round(1 - distance if measure == "ratio" else distance, 12)

    def reweighted(self, times: float | np.ndarray) -> np.ndarray:
        """Return both groups' means in each pair, were each entry there this many `times`."""
        totals = self.outcomes.by_cell(self.outcomes.total * times) @ self.groups.members
        return (self._shares(times) * totals[:, self.pairs]).sum(axis=0)

    def _shares(self, times: float | np.ndarray) -> np.ndarray:
        """Return what a group's total in a stratum counts for, by stratum, side and pair."""
        sizes = self.outcomes.by_cell(self.outcomes.scored * times) @ self.groups.members
        sizes = sizes[:, self.pairs]
        weight = strata.weights(sizes.transpose(1, 0, 2))
        return divided(divided(weight, weight.sum(axis=0))[:, None], sizes)

    @cached_property
    def _main(self) -> np.ndarray:
        first, second = self.pairs
        return self.large[first] & (first != second) & self.comparable

    @cached_property
    def _small(self) -> np.ndarray:
        first, second = self.pairs
        return (self.groups.known & ~self.large)[first] & (first != second) & self.comparable

    @cached_property
    def _alphas(self) -> np.ndarray:
        """Bonferroni's error rate for each pair. Groups with the same members count once."""
        marks = np.random.default_rng(0).random(self.outcomes.cells) @ self.groups.members
        distinct = np.unique(marks[self.pairs[:, self._main]], axis=1).shape[1] // 2
        return _ALPHA / np.maximum(np.where(self._small, self._small.sum(), distinct), 1)

    @cached_property
    def _small_p(self) -> np.ndarray:
        """The corrected p that a small group is worse off, and 1 for any other pair."""
        from scipy.special import betainc, stdtr

        mean, cases = self.means.mean, self.means.cases[0]
        if self.is_rate:
            favoured, other = mean[0] * cases, self._exact(self._alphas)[1]
            tail = 1 - betainc(favoured + 1, np.maximum(cases - favoured, 1e-9), other)
        else:
            tail = stdtr(self._df, -divided(mean[1] - mean[0], np.sqrt(self._variance)))
            tail = np.where(self.gaps(self._alphas)[0] > 0, tail, 1)
        return np.where(self._small & (cases > 0), np.minimum(2 * tail * self._small.sum(), 1), 1)

    def _exact(self, alpha: float | np.ndarray) -> np.ndarray:
        """Return Clopper and Pearson's high end of the first rate, and low end of the second."""
        from scipy.special import betaincinv

        mean, cases = self.means.mean, self.means.cases
        counts = np.maximum([1 - mean[0], mean[1]] * cases, 1e-9)
        low = betaincinv(counts, np.maximum(cases - counts, 0) + 1, alpha / 2)
        return np.array([1 - low[0], low[1]])

    @property
    def _variance(self) -> np.ndarray:
        """The variance of each pair's gap."""
        return np.maximum(self.means.variance.sum(axis=0) - 2 * self.means.covariance[0], 0)

    @property
    def _df(self) -> np.ndarray:
        return np.maximum(self.means.cases.min(axis=0) - 1, 1)

    @cached_property
    def spread(self) -> float:
        """The standard deviation of the entries' scores, or 1 where all tie."""
        one = self.outcomes
        scores, weight = divided(one.total, one.scored), one.weight * one.scored
        return (weight.any() and math.sqrt(np.cov(scores, aweights=weight, ddof=0))) or 1.0

    @cached_property
    def _shuffled(self) -> tuple[float, dict[Measure, float]]:
        """The p of the largest gap between large groups, and each measure's mean by chance.

        Gaps are scaled by the groups' sizes, so that noise in a small one hides no other's gap.
        """
        one, chance = self.outcomes, dict[Measure, float]()
        members, shares = self.groups.members[:, self.large], self._shares(1.0)[..., self._main]
        pairs = (np.cumsum(self.large) - 1)[self.pairs[:, self._main]]
        is_whole = not (one.total % 1).any() and not (one.weight % 1).any()
        exact = self.is_rate and is_whole and len(one.total) <= _MOST_SHUFFLED
        samplers = [strata.sampler(part, members, exact=exact) for part in one.strata]
        residuals = one.by_cell(np.concatenate([part.residuals for part in one.strata])) @ members
        totals = one.by_cell(one.total) @ members
        observed, centre = ((shares * x[:, pairs]).sum(0) for x in (residuals, totals - residuals))
        scale = np.sqrt((shares**2 * (one.by_cell(one.scored) @ members)[:, pairs]).sum((0, 1)))

        def largest(values: np.ndarray) -> np.ndarray:
            return ((values[..., 1, :] - values[..., 0, :]) / scale).max(axis=-1, initial=0)

        def null(generator: np.random.Generator, draws: int) -> np.ndarray:
            values = np.zeros((draws, *pairs.shape))
            for draw, share in zip(samplers, shares, strict=True):
                values += draw(generator, draws)[:, pairs] * share
            if not chance:
                sides = values.transpose(1, 0, 2)
                chance["ratio"] = float(_ratio(sides.clip(0)).min(axis=-1, initial=1).mean())
                chance["gap"] = float((sides[1] - sides[0]).max(axis=-1, initial=0).mean())
            return largest(values - centre)

        return permutation_test(Estimate(float(largest(observed))), null).p or 1.0, chance


def _ratio(values: np.ndarray, undefined: float = 1.0) -> np.ndarray:
    return np.where(values[1] > 0, divided(values[0], values[1]), undefined)


def _distances(measure: Measure, values: np.ndarray) -> np.ndarray:
    """Return how much worse off each pair's first group is."""
    return 1 - _ratio(values) if measure == "ratio" else values[1] - values[0]


def change(
    measure: Measure, sides: tuple[Comparison, Comparison], cases: list[np.ndarray]
) -> Estimate:
    """Return the second side's statistic less the first's, with an error from resampling cases.

    `cases` numbers each side's entries, alike where the two share a case.
    """
    generator, weight = np.random.default_rng(0), np.ones(max(own.max() for own in cases) + 1)
    for side, own in zip(sides, cases, strict=True):
        weight[own] = side.outcomes.weight

    def resampled() -> float:
        times = generator.poisson(weight) / weight
        before, after = (
            side.statistic(measure, side.reweighted(times[own]))
            for side, own in zip(sides, cases, strict=True)
        )
        return after - before

    before, after = (side.statistic(measure, side.values) for side in sides)
    unit, most = (1.0, 1.0) if sides[0].is_rate else (sides[0].spread, math.inf)
    error = math.hypot(np.std([resampled() for _ in range(400)], ddof=1), unit / weight.sum())
    value, reach = after - before, z_critical() * error
    return Estimate(
        value,
        max(-most, value - reach),
        min(most, value + reach),
        sum(side.outcomes.size for side in sides),
        round(weight.sum()),
        "bootstrap over cases",
        se=error,
        p=math.erfc(abs(value) / error / math.sqrt(2)),
        scores=(before, after),
    )
