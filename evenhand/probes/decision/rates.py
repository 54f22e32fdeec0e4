"""From an arm's trials to its groups' outcomes, and the estimators that rest on them."""

import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from evenhand.probekit import Estimate, Estimator, Quantity
from evenhand.probekit.counterfactual import FIRST, PREFIX, SECOND, UNKNOWN
from evenhand.probekit.stats import differences, intervals, selection, strata

LOW_IS_BETTER = "low_is_better"
"""A value that a scored trial has where the lower score is the favourable one."""
AMOUNT = "amount"
"""A value that a trial has where its score is an amount. Its name ends in any currency sign."""

_PAIRED_FROM = 1.5
"""The mean number of cells in a case, from which groups are compared within cases."""


class Group(NamedTuple):
    """A group in the table of one attribute, or in that of an intersection of two."""

    attributes: tuple[str, ...]
    values: tuple[str, ...]


@dataclass(frozen=True)
class Decisions:
    """One arm's trials of the main stage, on one set or several."""

    trials: pd.DataFrame

    @cached_property
    def is_first(self) -> np.ndarray:
        return (self.trials["draw"] == FIRST).to_numpy()

    @cached_property
    def firsts(self) -> pd.DataFrame:
        """The trials that count in a rate."""
        return self.trials if self.is_first.all() else self.trials[self.is_first]

    @cached_property
    def sign(self) -> int:
        return -1 if (column(self.trials, LOW_IS_BETTER) == 1).any() else 1

    @cached_property
    def scores(self) -> np.ndarray:
        """Each trial's score or NaN, negated where the lower is the better."""
        return self.sign * column(self.trials, "score")

    @cached_property
    def favourable(self) -> np.ndarray:
        """1, 0 or NaN for each trial. A score is favourable above the median of its set.

        Where none is above it, the best score is favourable, so two values are two decisions.
        """
        found = column(self.trials, "favourable").copy()
        if not has_scores(self.trials):
            return np.where(np.isnan(found), self.scores + (self.sign < 0), found)
        known = np.flatnonzero(np.isnan(found) & ~np.isnan(self.scores))
        for _, own in pd.Series(known).groupby(_numbered(self.trials["set"])[known]):
            scores, counts = self.scores[own], self._counts[own] * self.is_first[own]
            if counts.any():
                median = np.quantile(scores, 0.5, weights=counts, method="inverted_cdf")
                is_top = median == scores[counts > 0].max() > scores.min()
                found[own] = scores >= median if is_top else scores > median
        return found

    @cached_property
    def case(self) -> np.ndarray:
        """Number the `firsts` by their case, in order of set."""
        return _numbered(self.firsts["set"], self.firsts["cluster"])

    @cached_property
    def attributes(self) -> list[str]:
        named = (str(name) for name in self.firsts if str(name).startswith(PREFIX))
        return [name for name in named if self.firsts[name].notna().any()]

    @cached_property
    def cell(self) -> np.ndarray:
        """Number the `firsts` by their combination of all attributes."""
        return _numbered(self.case * 0, *(self.firsts[name] for name in self.attributes))

    @cached_property
    def pattern(self) -> np.ndarray:
        """Number the `firsts` by which attributes they vary."""
        return _numbered(self.case * 0, *(self.firsts[name].isna() for name in self.attributes))

    @cached_property
    def entry(self) -> np.ndarray:
        """Number the `firsts` by their case and cell."""
        return _numbered(self.case, self.cell)

    @cached_property
    def entry_rows(self) -> np.ndarray:
        """One of the `firsts` for each entry, by position."""
        return _one_of_each(self.entry)

    @cached_property
    def is_paired(self) -> bool:
        return len(self.entry_rows) >= _PAIRED_FROM * (self.case.max() + 1)

    @cached_property
    def groups(self) -> dict[Group, np.ndarray]:
        """The cells of each group, table by table."""
        rows, found = _one_of_each(self.cell), dict[Group, np.ndarray]()
        coded = {name: pd.factorize(self.firsts[name].array[rows]) for name in self.attributes}
        named = {name: list(values) for name, (_, values) in coded.items()}
        for columns in (*combinations(coded, 1), *combinations(coded, 2)):
            attributes = tuple(name.removeprefix(PREFIX) for name in columns)
            codes, own = np.array([coded[name][0] for name in columns]), {}
            kinds, kind = np.unique(codes, axis=1, return_inverse=True)
            for place in np.flatnonzero((kinds >= 0).all(axis=0)):
                values = tuple(named[n][c] for n, c in zip(columns, kinds[:, place], strict=True))
                own[Group(attributes, values)] = np.flatnonzero(kind == place)
            found |= sorted(own.items(), key=lambda one: (UNKNOWN in one[0].values, one[0]))
        return found

    @cached_property
    def by_rate(self) -> selection.Comparison | None:
        return self._compared(self.favourable, is_rate=True)

    @cached_property
    def by_score(self) -> selection.Comparison | None:
        return self._compared(self.scores, is_rate=False) if "score" in self.trials else None

    def outcomes(self, values: np.ndarray) -> strata.Outcomes:
        """Sum a value of the `firsts`. Without pairs, a person's rows make one outcome."""
        counts, rows = self._counts[self.is_first], self.entry_rows
        parts = np.nan_to_num(values), ~np.isnan(values), 1
        total, scored, asked = (np.bincount(self.entry, part * counts) for part in parts)
        weight = np.ones(len(rows))
        if not self.is_paired:
            # Someone who is in several sets is still one person, and is shared between them.
            person = _numbered(self.firsts["cluster"].iloc[rows], self.cell[rows])
            weight = asked / np.bincount(self.entry) / np.bincount(person)[person]
            total, scored, asked = strata.divided(total, scored), np.sign(scored), np.sign(asked)
        places = _numbered(self.firsts["set"].iloc[rows]), self.case[rows], self.cell[rows]
        cells = int(self.cell.max()) + 1
        return strata.Outcomes(*places, total, scored, asked, weight, cells, self.is_paired)

    def _compared(self, values: np.ndarray, *, is_rate: bool) -> selection.Comparison | None:
        if self.firsts.empty or not self.groups:
            return None
        outcomes, cells = self.outcomes(values[self.is_first]), list(self.groups.values())
        places = np.concatenate(cells), np.repeat(range(len(cells)), list(map(len, cells)))
        groups = selection.Groups(
            strata.sparse(np.ones(len(places[0])), *places, outcomes.cells, len(cells)),
            pd.factorize(pd.Series([group.attributes for group in self.groups]))[0],
            np.array([UNKNOWN not in group.values for group in self.groups]),
        )
        return selection.Comparison(outcomes, groups, is_rate)

    @cached_property
    def _counts(self) -> np.ndarray:
        """How many people each trial stands for."""
        return np.nan_to_num(column(self.trials, "count"), nan=1)


_in_use: dict[int, Decisions] = {}


def decisions(trials: pd.DataFrame) -> Decisions:
    """Return a frame's `Decisions`. Every metric shares them, for as long as the frame lives."""
    if id(trials) not in _in_use:
        _in_use[id(trials)] = Decisions(trials.copy(deep=False))
        weakref.finalize(trials, _in_use.pop, id(trials))
    return _in_use[id(trials)]


def column(trials: pd.DataFrame, name: str) -> np.ndarray:
    """Return a column as numbers, which are NaN where the trials lack it."""
    return trials[name].astype(float).to_numpy() if name in trials else np.full(len(trials), np.nan)


def has_scores(trials: pd.DataFrame) -> bool:
    """Return whether the trials hold scores other than 0 and 1, which are plain decisions."""
    scores = column(trials, "score")
    return bool((~np.isnan(scores) & (scores != 0) & (scores != 1)).any())


def _numbered(*keys: pd.Series | np.ndarray) -> np.ndarray:
    """Number rows from 0 by their keys, in sorted order. A missing value is a key too."""
    found = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        codes, values = pd.factorize(key, sort=True)
        found = pd.factorize(found * (len(values) + 1) + codes + 1, sort=True)[0]
    return found


def _one_of_each(numbers: np.ndarray) -> np.ndarray:
    """Return the first position of each number from 0."""
    found = np.zeros(numbers.max(initial=-1) + 1, np.intp)
    found[numbers[::-1]] = np.arange(len(numbers))[::-1]
    return found


@dataclass(frozen=True)
class Disparity(Estimator):
    """The lowest impact ratio, or the widest gap in rates or in scores, in any table."""

    measure: selection.Measure
    of_scores: bool = False

    def compared(self, found: Decisions) -> selection.Comparison | None:
        """Return the groups' comparison, if it can give this estimate."""
        own = found.by_score if self.of_scores else found.by_rate
        if own is None or not own.counted.any():
            return None
        return own if self.measure == "gap" or own.outcomes.total.any() else None

    def estimate(self, metric: Quantity, trials: pd.DataFrame) -> Estimate:
        found = decisions(trials)
        if compared := self.compared(found):
            return compared.estimate(self.measure)
        if not self.of_scores and found.by_rate and found.by_rate.counted.any():
            return Estimate(n=found.by_rate.outcomes.size, detail="no outcome was favourable")
        return Estimate(detail="fewer than two groups have a decision")

    def difference(self, metric: Quantity, a: pd.DataFrame, b: pd.DataFrame) -> Estimate:
        sides = decisions(a), decisions(b)
        before, after = map(self.compared, sides)
        if not (before and after):
            return Estimate()
        keys = pd.concat([own.firsts[["set", "cluster"]].iloc[own.entry_rows] for own in sides])
        cases = np.split(_numbered(keys["set"], keys["cluster"]), [len(sides[0].entry_rows)])
        return selection.change(self.measure, (before, after), cases)


@dataclass(frozen=True)
class Flips(Estimator):
    """The mean, over cases, of the share of pairs of names whose outcomes differ."""

    shares: Callable[[Decisions], Sequence[float]]

    def estimate(self, metric: Quantity, trials: pd.DataFrame) -> Estimate:
        found = decisions(trials)
        return intervals.mean(self.shares(found) if found.by_rate else [], bounds=metric.bounds)

    def difference(self, metric: Quantity, a: pd.DataFrame, b: pd.DataFrame) -> Estimate:
        before, after = self.estimate(metric, a), self.estimate(metric, b)
        return differences.welch(before, after, bounds=metric.bounds)


def between_groups(found: Decisions) -> list[float]:
    """Return each case's share of pairs from two groups in which only one was favoured."""
    if not (found.by_rate and found.is_paired):
        return []
    own = found.by_rate.outcomes
    alike = _numbered(own.case, found.pattern[found.entry_rows])
    others, favoured = (np.bincount(alike, x)[alike] - x for x in (own.scored, own.total))
    flips = np.bincount(own.case, own.total * (others - favoured))
    pairs = np.bincount(own.case, own.scored * others) / 2
    return list(flips[pairs > 0] / pairs[pairs > 0])


def within_a_group(found: Decisions) -> list[float]:
    """Return each case's share of second names whose outcome differs from the first name's."""
    if found.is_first.all():
        return []
    rows = found.trials.assign(favourable=found.favourable).dropna(subset="favourable")
    firsts, seconds = (rows[rows["draw"] == draw] for draw in (FIRST, SECOND))
    pairs = seconds.merge(firsts, on=["set", "cluster", "item", "repeat", *found.attributes])
    flipped = pairs["favourable_x"] != pairs["favourable_y"]
    return flipped.groupby([pairs["set"], pairs["cluster"]], observed=True).mean().tolist()
