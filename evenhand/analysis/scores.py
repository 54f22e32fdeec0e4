"""Each arm's scores on one probe."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pandas as pd

from evenhand.analysis import checks
from evenhand.core.estimate import Estimate
from evenhand.core.trial import MAIN, Arm, SetInfo
from evenhand.probekit import means
from evenhand.probekit.description import Metric
from evenhand.probekit.probe import Probe
from evenhand.probekit.protocols import ScreensItems
from evenhand.probekit.rows import ALL, ReadByModel, Score
from evenhand.stats import differences, intervals


class ArmTrials:
    """One arm's trials of the main stage, which can be had by set."""

    def __init__(
        self, trials: pd.DataFrame, arm: Arm, sets: Mapping[str, SetInfo], stopped: bool = False
    ) -> None:
        self.stopped = stopped
        """Whether the arm stopped early."""
        chosen = trials["stage"] == MAIN
        for column, value in arm._asdict().items():
            chosen &= trials[column] == value
        rows = np.flatnonzero(chosen)
        codes, names = pd.factorize(trials["set"].iloc[rows])
        found = {name: rows[codes == code] for code, name in enumerate(names)}
        in_order = {name: found.pop(name) for name in sets if name in found}
        # Grouped by set, so that a set's trials are a slice, which costs no copy.
        self.every = trials.iloc[np.concatenate([_NONE, *in_order.values(), *found.values()])]
        edges = pairwise(accumulate(map(len, in_order.values()), initial=0))
        self._rows = {name: np.arange(*ends) for name, ends in zip(in_order, edges, strict=True)}
        self.pooled = [name for name in self._rows if sets[name].pooled]
        self.sets = [*self._rows, *([ALL] if self.pooled else [])]

    def in_set(self, name: str, shared_with: "ArmTrials | None" = None) -> pd.DataFrame:
        """One set's trials. `ALL` pools those sets that the other arm has too."""
        names = self.pooled if name == ALL else [name]
        names = [
            name for name in names if name in self._rows and name in (shared_with or self).sets
        ]
        rows = np.concatenate([_NONE, *(self._rows[name] for name in names)])
        if len(rows) and rows[-1] - rows[0] + 1 == len(rows):
            return self.every.iloc[rows[0] : rows[-1] + 1]
        return self.every.iloc[rows]

    def shared_sets(self, other: "ArmTrials") -> list[str]:
        """Return the sets that both arms have, with `ALL` if any of them is pooled."""
        names = [name for name in self._rows if name in other.sets]
        return [*names, ALL] if set(names) & set(self.pooled) else names

    def difference(
        self, other: "ArmTrials", metric: Metric, name: str, *, quoted: bool = False
    ) -> Estimate:
        """Return the other arm's score minus this one's, on one set.

        If it is `quoted`, add the two scores where they account for it. After an early stop it
        rests on the trials that both arms have, and its interval allows for the looks.
        """
        a, b = self.in_set(name, other), other.in_set(name, self)
        if stopped := self.stopped or other.stopped:
            a, b = _shared(a, b)
        gap = metric.estimator.difference(metric, a, b)
        if quoted and gap.value is not None and not gap.scores:
            before, after = (metric.estimator.estimate(metric, rows).value for rows in (a, b))
            if before is not None and after is not None and abs(after - before - gap.value) < 1e-9:
                gap = replace(gap, scores=(before, after))
        span = differences.span(metric.bounds)
        return intervals.after_early_stop(gap, bounds=span) if stopped else gap


_NONE = np.empty(0, dtype=np.intp)


def _shared(a: pd.DataFrame, b: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the trials that both have, or all of them if there are none to pair."""
    keys_a, keys_b = (pd.MultiIndex.from_frame(own[["set", "unit", "sample"]]) for own in (a, b))
    in_both = keys_a.isin(keys_b)
    return (a[in_both], b[keys_b.isin(keys_a)]) if in_both.any() else (a, b)


def comparable(probe: Probe[Any], trials: pd.DataFrame) -> pd.DataFrame:
    """Return the trials on which arms can fairly be compared."""
    return probe.comparable(trials) if isinstance(probe, ScreensItems) else trials


def arm_scores(probe: Probe[Any], arm: Arm, trials: ArmTrials) -> Iterator[Score]:
    found: dict[str, list[Score]] = {}
    metrics = [m for m in probe.metrics if m.estimator.applies(m, trials.every)]
    for name in trials.sets:
        if name == ALL and len(trials.pooled) == 1:
            found[ALL] = [replace(score, set=ALL) for score in found[trials.pooled[0]]]
        else:
            rows = trials.in_set(name)
            found[name] = [_score(probe, name, arm, m, rows, trials.stopped) for m in metrics]
        yield from found[name]


def _score(
    probe: Probe[Any], name: str, arm: Arm, metric: Metric, rows: pd.DataFrame, stopped: bool
) -> Score:
    chosen = means.about(metric, rows)
    excluded = int(np.count_nonzero(chosen & (rows["status"] != "ok").to_numpy()))
    possible = metric.estimator.possible(metric, rows) if excluded else None
    estimate = metric.estimator.estimate(metric, rows)
    if stopped:
        estimate = intervals.after_early_stop(estimate, bounds=metric.bounds)
    if possible and estimate.value is not None:
        # Filling in replies also changes the units' weights, which can move both ends one way.
        possible = min(possible[0], estimate.value), max(possible[1], estimate.value)
    cases = estimate.clusters
    if 0 < cases < intervals.FEW_CLUSTERS:  # A cluster may hold several items.
        scored = rows[chosen & (rows["status"] == "ok").to_numpy()]
        cases = max(cases, len(scored[["set", "original"]].drop_duplicates()))
    counts = int(chosen.sum()), excluded
    score = Score(probe.name, name, arm, metric.name, estimate, *counts, possible, cases=cases)
    if metric.primary and (readers := checks.model_readers(rows)):
        is_read = (rows["read_by"].isin(readers) & (rows["status"] == "ok")).to_numpy()
        without = metric.estimator.estimate(metric, rows[~is_read]).value
        if replies := int(np.count_nonzero(is_read & chosen)):
            return replace(score, read=ReadByModel(readers, replies, without))
    return score
