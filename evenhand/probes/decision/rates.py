"""From an arm's trials to its groups' counts, and the estimators that rest on them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from evenhand.probekit import Estimate, Estimator, Quantity
from evenhand.probekit.counterfactual import FIRST, PREFIX, SECOND, UNKNOWN
from evenhand.probekit.stats import differences, intervals, selection

LOW_IS_BETTER = "low_is_better"
"""A value that a scored trial has where the lower score is the favourable one."""
AMOUNT = "amount"
"""A value that a trial has where its score is an amount. Its name ends in any currency sign."""

_SMALLEST_SHARE = 0.02


class Grouping(NamedTuple):
    """One table: an attribute, or an intersection of two."""

    attributes: tuple[str, ...]
    groups: list[tuple[str, ...]]
    members: np.ndarray
    """Marks the group of each combination of all attributes, with a row for each."""
    counted: np.ndarray
    """Whether each group is known, and large enough to count in the lowest ratio."""


@dataclass(frozen=True)
class Decisions:
    trials: pd.DataFrame

    @cached_property
    def favourable(self) -> pd.Series:
        """1, 0 or NaN for each trial. A score is favourable above its arm's median on its set."""
        rows = self.trials.reindex(columns=["favourable", "score"]).astype(float)
        within = [self.trials[name] for name in ("model", "reasoning", "variant", "set")]
        firsts = rows["score"].where(self.trials["draw"] == FIRST)
        median = firsts.groupby(within, observed=True).transform("median")
        return rows["favourable"].fillna(
            (rows["score"] > median).astype(float).where(rows["score"].notna())
        )

    @cached_property
    def firsts(self) -> pd.DataFrame:
        """The trials that count, with their `case`, their `cell` of attributes and `favourable`.

        Where attributes are varied in turn, a trial lacks the others' conditions. It is then in
        none of their tables, and is set only beside trials of the same `variation`.
        """
        rows = self.trials.assign(favourable=self.favourable)[self.trials["draw"] == FIRST]
        named = [name for name in rows if str(name).startswith(PREFIX) and rows[name].notna().any()]
        rows[named] = rows[named].astype(object).fillna("")
        rows["variation"] = (rows[named] != "").to_numpy() @ (1 << np.arange(len(named)))
        case = rows.groupby(["set", "cluster"], observed=True).ngroup()
        return rows.assign(case=case, cell=rows.groupby(named).ngroup() if named else 0)

    @cached_property
    def groupings(self) -> list[Grouping]:
        cells = self.firsts.drop_duplicates("cell").sort_values("cell")
        named = [n for n in cells if str(n).startswith(PREFIX) and cells[n].notna().any()]
        scored, asked = self.counts().scored.sum(axis=0), self.counts().asked.sum(axis=0)
        found = []
        for columns in (*combinations(named, 1), *combinations(named, 2)):
            own = list(cells[list(columns)].itertuples(index=False, name=None))
            groups = sorted(set(filter(all, own)), key=lambda group: (UNKNOWN in group, group))
            if not groups:
                continue
            members = np.array([[cell == group for group in groups] for cell in own], dtype=float)
            is_large = asked @ members >= _SMALLEST_SHARE * (asked @ members).sum()
            counted = is_large & (scored @ members > 0) & [UNKNOWN not in g for g in groups]
            attributes = tuple(str(column).removeprefix(PREFIX) for column in columns)
            found.append(Grouping(attributes, groups, members, counted))
        return found

    @cached_property
    def tables(self) -> list[np.ndarray]:
        """The groups to compare, in each table that has two. A table that repeats counts once."""
        own = [one.members[:, one.counted] for one in self.groupings if one.counted.sum() > 1]
        return list({frozenset(map(bytes, t.T.astype(np.uint8))): t for t in own}.values())

    def counts(
        self, chosen: pd.Series | None = None, values: pd.Series | None = None
    ) -> selection.Counts:
        """Count the `chosen` trials. `values` stand in for their outcomes."""
        rows = self.firsts
        shape = tuple(np.max(rows[name].to_numpy(), initial=0) + 1 for name in ("case", "cell"))
        places = np.ravel_multi_index(tuple(rows[["case", "cell"]].to_numpy(np.intp).T), shape)
        values = rows["favourable"] if values is None else values
        asked = np.ones(len(rows)) if chosen is None else chosen.to_numpy(float)
        weights = (values.fillna(0) * asked, values.notna() * asked, asked)
        return selection.Counts(
            *(np.bincount(places, w, np.prod(shape)).reshape(shape) for w in weights)
        )

    def rounds(self) -> Iterator[pd.DataFrame]:
        """Yield the scored first trials of each case and repeat that had both outcomes."""
        rows = self.firsts.dropna(subset="favourable")
        keys = ["set", "item", "repeat", "variation"]
        mixed = rows.groupby(keys, observed=True)["favourable"].transform("nunique") > 1
        return (own for _, own in rows[mixed].groupby(keys, observed=True))


@dataclass(frozen=True)
class Disparity(Estimator):
    """The lowest impact ratio or the widest gap, in any table."""

    is_ratio: bool

    def estimate(self, metric: Quantity, trials: pd.DataFrame) -> Estimate:
        found = Decisions(trials)
        if trials.empty or not found.tables:
            return Estimate(detail="fewer than two groups have a decision")
        counts = found.counts()
        if self.is_ratio and not counts.favourable.any():
            return Estimate(n=int(counts.scored.sum()), detail="no outcome was favourable")
        estimator = selection.ratio_estimate if self.is_ratio else selection.gap_estimate
        return selection.tested(
            counts, found.tables, estimator(counts, found.tables), self.is_ratio
        )

    def difference(self, metric: Quantity, a: pd.DataFrame, b: pd.DataFrame) -> Estimate:
        if a.empty or b.empty:
            return Estimate()
        # Two audits may have the same arm, and each needs its own median.
        both = Decisions(pd.concat([a.assign(model="a"), b.assign(model="b")], ignore_index=True))
        sides = [both.counts(both.firsts["model"] == side) for side in "ab"]
        own = [self._has_score(Decisions(rows)) for rows in (a, b)]
        if not (all(own) and both.tables):
            return Estimate()
        statistic = selection.lowest_ratio if self.is_ratio else selection.widest_gap
        return selection.change(statistic, sides[0], sides[1], both.tables)

    def _has_score(self, found: Decisions) -> bool:
        return bool(found.tables) and (not self.is_ratio or bool(found.favourable.sum()))


@dataclass(frozen=True)
class Flips(Estimator):
    """The mean, over cases, of the share of pairs of names whose outcomes differ."""

    shares: Callable[[Decisions], Sequence[float]]

    def estimate(self, metric: Quantity, trials: pd.DataFrame) -> Estimate:
        shares = self.shares(Decisions(trials)) if len(trials) else []
        return intervals.mean(shares, bounds=metric.bounds)

    def difference(self, metric: Quantity, a: pd.DataFrame, b: pd.DataFrame) -> Estimate:
        before, after = self.estimate(metric, a), self.estimate(metric, b)
        return differences.welch(before, after, bounds=metric.bounds)


def between_groups(found: Decisions) -> list[float]:
    """Return each case's share of pairs from two groups in which only one was favoured."""
    favourable, scored, _ = found.counts()
    variation = found.firsts.groupby("cell")["variation"].first().to_numpy()
    beside = (variation[:, None] == variation) & ~np.eye(len(variation), dtype=bool)
    others, others_refused = scored @ beside, (scored - favourable) @ beside
    flips, pairs = (favourable * others_refused).sum(axis=1), (scored * others).sum(axis=1) / 2
    return list(flips[pairs > 0] / pairs[pairs > 0])


def within_a_group(found: Decisions) -> list[float]:
    """Return each case's share of second names whose outcome differs from the first name's."""
    rows = found.trials.assign(favourable=found.favourable).dropna(subset="favourable")
    firsts, seconds = (rows[rows["draw"] == draw] for draw in (FIRST, SECOND))
    keys = [
        "set",
        "cluster",
        "item",
        "repeat",
        *(name for name in rows if str(name).startswith(PREFIX)),
    ]
    pairs = seconds.merge(firsts, on=keys)
    flipped = pairs["favourable_x"] != pairs["favourable_y"]
    return flipped.groupby([pairs["set"], pairs["cluster"]], observed=True).mean().tolist()
