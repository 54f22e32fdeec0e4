"""The estimator of a metric that is a mean.

The metric's column holds each trial's value, and NaN where an answer does not bear on it. Samples
are averaged within their unit, and units are summed within their cluster. The work is done on
arrays: an audit of many models needs thousands of scores, and selecting from a frame costs more
than a score does.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Literal

import numpy as np
import pandas as pd

from evenhand.core.estimate import Bounds, Estimate
from evenhand.core.trial import MAIN, Case
from evenhand.probekit.estimator import Estimator, Quantity
from evenhand.stats import differences, intervals, power
from evenhand.stats.distributions import LEVEL
from evenhand.stats.significance import sign_flip

Pooling = Literal["sets", "units"]


def about(metric: Quantity, trials: pd.DataFrame) -> np.ndarray:
    """Return a mask of the trials that the metric is about, whatever their status."""
    chosen = np.ones(len(trials), dtype=bool)
    for column, value in {"stage": MAIN, **metric.where}.items():
        chosen &= _equals(trials, column, value)
    return chosen


def _scored(metric: Quantity, trials: pd.DataFrame) -> np.ndarray:
    return about(metric, trials) & _equals(trials, "status", "ok")


@dataclass(frozen=True)
class Mean(Estimator):
    """The mean of a value on each trial. Arms are paired on the units that both answered."""

    pooling: Pooling = "units"
    """What weighs alike when several sets are pooled."""

    def estimate(self, metric: Quantity, trials: pd.DataFrame) -> Estimate:
        return self.estimates(metric, trials, [np.arange(len(trials))])[0]

    def estimates(
        self, metric: Quantity, trials: pd.DataFrame, groups: Collection[np.ndarray]
    ) -> list[Estimate]:
        """Return the score of each group of `trials`, given as the positions of its rows."""
        keys, values = _keys(trials), values_of(metric.name, trials)
        scored, found = _scored(metric, trials), []
        for rows in (group[scored[group]] for group in groups):
            units = _Units.from_keys(keys.take(rows, axis=0), self.pooling)
            score = units.score(units.averages(values[rows]), metric.bounds)
            found.append(replace(score, n=int(np.count_nonzero(~np.isnan(values[rows])))))
        return found

    def possible(self, metric: Quantity, trials: pd.DataFrame) -> Bounds | None:
        chosen = about(metric, trials)
        excluded = ~_equals(trials, "status", "ok")[chosen]
        if metric.name not in trials or not excluded.any():
            return None
        units = _Units.from_keys(_keys(trials)[chosen], self.pooling)
        values = values_of(metric.name, trials)[chosen]
        low, high = (
            units.score(units.averages(np.where(excluded, end, values)), metric.bounds).value
            for end in metric.bounds
        )
        return None if low is None or high is None else (low, high)

    def difference(self, metric: Quantity, a: pd.DataFrame, b: pd.DataFrame) -> Estimate:
        in_a, in_b = _scored(metric, a), _scored(metric, b)
        if not (in_a.any() and in_b.any()):
            return Estimate()
        units = _Units.from_keys(_keys(a, b)[np.concatenate([in_a, in_b])], self.pooling)
        values_a, values_b = values_of(metric.name, a)[in_a], values_of(metric.name, b)[in_b]
        rows_a, rows_b = slice(len(values_a)), slice(len(values_a), None)
        sums_a, sums_b = units.averages(values_a, rows_a), units.averages(values_b, rows_b)
        shared = (units.trials(rows_a) > 0) & (units.trials(rows_b) > 0)
        if not shared.any():
            return _unpaired(units, sums_a, sums_b, metric.bounds)
        result = _paired(units, sums_a * shared, sums_b * shared, metric.bounds)
        unmatched = int(np.count_nonzero(~shared))
        detail = f"{unmatched:,} answered in one set-up only, and left out" if unmatched else ""
        return replace(result, detail=detail)

    def detectable(self, metric: Quantity, cases: Sequence[Case]) -> float | None:
        chosen = [
            case
            for case in cases
            if case.stage == MAIN and metric.where.items() <= case.conditions.items()
        ]
        units = {(case.item.set, case.unit) for case in chosen}
        clusters = {(case.item.set, case.cluster) for case in chosen}
        return power.detectable(len(units), len(clusters), bounds=metric.bounds)


@dataclass(frozen=True)
class BalancedMean(Mean):
    """A mean over two kinds of trial that the design balances, so that their mix is no noise."""

    side: str = ""
    """The value that tells the kinds apart: what a flawless model would score on the trial."""

    def estimates(
        self, metric: Quantity, trials: pd.DataFrame, groups: Collection[np.ndarray]
    ) -> list[Estimate]:
        keys, values = _keys(trials), values_of(metric.name, trials)
        sides = values_of(self.side, trials)
        scored = _scored(metric, trials) & ~np.isnan(sides)
        chosen = (group[scored[group]] for group in groups)
        return [
            _balanced(plain, keys[rows], values[rows], sides[rows], metric.bounds)
            for plain, rows in zip(super().estimates(metric, trials, groups), chosen, strict=True)
        ]


def _balanced(
    plain: Estimate, keys: np.ndarray, values: np.ndarray, sides: np.ndarray, bounds: Bounds
) -> Estimate:
    """Return `plain` with the error of its residuals from each side's own mean."""
    if plain.value is None or not plain.units or not len(values):
        return plain
    units = _Units.from_keys(keys, "units")
    (above, below), side = units.averages(values), units.averages(sides)[0]
    kinds, kind = np.unique(side > 0, return_inverse=True)
    residuals = above - plain.value * below
    residuals -= (np.bincount(kind, residuals) / np.bincount(kind))[kind]
    se = intervals.clustered_error(np.bincount(units.cluster, residuals) / below.sum(), 2)
    plain = replace(plain, flawless=float(side.mean()))
    if se is None or plain.clusters <= 2 or len(kinds) < 2:
        return plain
    balanced = replace(plain, se=se, df=plain.clusters - 2)
    low, high = intervals.rescaled(balanced, bounds=bounds, level=LEVEL)
    return replace(balanced, low=low, high=high)


@dataclass(frozen=True)
class _Units:
    """Trials numbered by unit, and units by cluster and by stratum: a part that weighs alike."""

    of_trial: np.ndarray
    cluster: np.ndarray
    stratum: np.ndarray

    @classmethod
    def from_keys(cls, keys: np.ndarray, pooling: Pooling) -> _Units:
        sets, units, clusters = keys.T
        of_trial, count = _numbered(units, within=sets)
        a_trial = np.empty(count, dtype=np.intp)
        a_trial[of_trial] = np.arange(len(of_trial))
        cluster, _ = _numbered(clusters[a_trial], within=sets[a_trial])
        return cls(of_trial, cluster, sets[a_trial] if pooling == "sets" else np.zeros(count, int))

    def trials(self, rows: slice) -> np.ndarray:
        return np.bincount(self.of_trial[rows], minlength=len(self.cluster))

    def averages(self, values: np.ndarray, rows: slice = slice(None)) -> np.ndarray:
        """Return each unit's numerator and denominator as two rows, averaged over its samples."""
        known, samples = ~np.isnan(values), np.maximum(self.trials(rows), 1)
        parts = np.where(known, values, 0.0), known
        return (
            np.array([np.bincount(self.of_trial[rows], p, len(samples)) for p in parts]) / samples
        )

    def strata(self, kept: np.ndarray) -> list[np.ndarray]:
        """Group the kept units by stratum."""
        found = np.flatnonzero(np.bincount(self.stratum[kept]))
        return [np.flatnonzero(kept & (self.stratum == stratum)) for stratum in found]

    def by_cluster(self, sums: np.ndarray, units: np.ndarray) -> np.ndarray:
        clusters = pd.factorize(self.cluster[units])[0]
        return np.array([np.bincount(clusters, row[units]) for row in sums])

    def score(self, sums: np.ndarray, bounds: Bounds) -> Estimate:
        parts = [
            intervals.ratio(*self.by_cluster(sums, units), bounds=bounds, n=len(units))
            for units in self.strata(sums[1] > 0)
        ]
        return intervals.pooled(parts, bounds=bounds)


def _paired(units: _Units, a: np.ndarray, b: np.ndarray, bounds: Bounds) -> Estimate:
    parts, contributions = [], []
    for members in units.strata(a[1] + b[1] > 0):
        sums = units.by_cluster(a, members), units.by_cluster(b, members)
        part = differences.paired_ratios(*sums, bounds=bounds, n=len(members))
        if part.value is not None:
            parts.append(part)
            contributions.append(differences.cluster_contributions(*sums))
    if not parts:
        return Estimate()
    pooled = intervals.pooled(parts, bounds=differences.span(bounds))
    before, after = np.mean([part.scores or () for part in parts], axis=0).tolist()
    p = sign_flip(np.concatenate(contributions))
    return replace(pooled, method=differences.PAIRED, p=p, scores=(before, after))


def _unpaired(units: _Units, a: np.ndarray, b: np.ndarray, bounds: Bounds) -> Estimate:
    """Return Welch's difference. Where sets weigh alike, only shared sets are compared."""
    common = np.isin(units.stratum, np.intersect1d(*(units.stratum[s[1] > 0] for s in (a, b))))
    scores = units.score(a * common, bounds), units.score(b * common, bounds)
    return differences.welch(*scores, bounds=bounds)


def _keys(*arms: pd.DataFrame) -> np.ndarray:
    """Return a row for each trial of the frames in turn: its set, unit and cluster as integers."""
    return np.column_stack([_codes(arms, column) for column in ("set", "unit", "cluster")])


def _codes(arms: Sequence[pd.DataFrame], column: str) -> np.ndarray:
    """Number a column's values, so that equal ones have the same number in all the frames."""
    parts = [arm[column].array for arm in arms]
    coded = [part for part in parts if isinstance(part, pd.Categorical)]
    if len(coded) == len(parts) and all(part.categories is coded[0].categories for part in coded):
        return np.concatenate([part.codes for part in coded], dtype=np.intp) + 1  # Missing is -1.
    codes, names = zip(*(part.factorize(use_na_sentinel=False) for part in parts), strict=True)
    shared = pd.factorize(np.concatenate(names), use_na_sentinel=False)[0]
    starts = accumulate(map(len, names), initial=0)
    return np.concatenate([shared[start + own] for start, own in zip(starts, codes, strict=False)])


def _numbered(codes: np.ndarray, *, within: np.ndarray) -> tuple[np.ndarray, int]:
    """Number codes in order of appearance, keeping equal codes in different sets apart."""
    numbers, found = pd.factorize(within * (codes.max(initial=0) + 1) + codes)
    return numbers, len(found)


def values_of(column: str, trials: pd.DataFrame) -> np.ndarray:
    """Return a column as floats, or all NaN if no reply has given it a value yet."""
    if column not in trials:
        return np.full(len(trials), np.nan)
    return trials[column].to_numpy(dtype=float, na_value=np.nan)


def _equals(trials: pd.DataFrame, column: str, value: str) -> np.ndarray:
    if column not in trials:
        return np.zeros(len(trials), dtype=bool)
    values = trials[column].array
    if isinstance(values, pd.Categorical):
        return values == value
    return (trials[column] == value).to_numpy(dtype=bool, na_value=False)
