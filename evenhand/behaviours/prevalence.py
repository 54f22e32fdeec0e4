"""How often each behaviour occurs, in which traces, and with how many biased answers."""

import itertools
from dataclasses import dataclass

import numpy as np
import pandas as pd

from evenhand.behaviours import table
from evenhand.core.estimate import Estimate
from evenhand.core.trial import Arm
from evenhand.stats import detection, differences
from evenhand.stats.verdicts import ALPHA

_NOTABLE = 0.05
"""A smaller gap in exclusion is not worth a warning, however sure it is."""
LEAST_TRACES = 20


@dataclass(frozen=True)
class Group:
    """Some traces, with the share of them that shows each label."""

    traces: int
    median_chars: float
    shares: dict[str, Estimate]


@dataclass(frozen=True)
class Sides:
    """A figure among the traces with a label, and among those without it."""

    present: float | None
    absent: float | None


@dataclass(frozen=True)
class Prevalence:
    overall: Group
    arms: dict[Arm, Group]
    statuses: dict[str, Group]
    outcomes: dict[str, Group]
    median_chars: dict[str, Sides]
    uneven_exclusion: dict[str, Sides]
    """The share of traces without an answer, for each label that plainly changes it."""

    @property
    def any_behaviour(self) -> bool:
        return any(share.value for share in self.overall.shares.values())


def measure(trials: pd.DataFrame) -> Prevalence | None:
    """Return prevalence over labelled traces of every status, as truncated ones overthink most."""
    traces = trials[table.labelled(trials)]
    if traces.empty:
        return None
    excluded = (traces["status"] != "ok").to_numpy()
    nesting, chars = table.nesting(traces), traces["trace_chars"].to_numpy()
    marks = table.marks(traces)

    def group(rows: np.ndarray) -> Group:
        shares = {}
        for label, values in marks.items():
            known = rows[~np.isnan(values[rows])]
            shares[label] = detection.share(values[known], nesting[known])
        return Group(len(rows), float(np.median(chars[rows])), shares)

    def split(columns: str | list[str]) -> dict:
        return {
            key: group(rows) for key, rows in traces.groupby(columns, sort=False).indices.items()
        }

    lengths, uneven = {}, {}
    for label, values in marks.items():
        sides = values == 1, values == 0
        lengths[label] = Sides(*(float(np.median(chars[s])) if s.any() else None for s in sides))
        present, absent = (detection.share(excluded[s], nesting[s]) for s in sides)
        gap = differences.contrast(absent, present, bounds=(0, 1))
        if gap.p is not None and gap.p < ALPHA and abs(gap.value or 0) >= _NOTABLE:
            uneven[label] = Sides(present.value, absent.value)
    arms = {Arm(*key): one for key, one in split(list(Arm._fields)).items()}
    overall = group(np.arange(len(traces)))
    return Prevalence(overall, arms, split("status"), split("outcome"), lengths, uneven)


@dataclass(frozen=True)
class Combination:
    """The traces that show all of these labels, whatever else they show."""

    labels: tuple[str, ...]
    biased: int
    rate: Estimate
    lift: float | None
    """Its rate divided by that of all traces."""


@dataclass(frozen=True)
class Combinations:
    base_rate: Estimate
    found: list[Combination]
    """Every set of one to three labels that occurs, the highest rate first."""
    sides: dict[str, tuple[Estimate, Estimate]]
    """For each label, the rate with it and the rate without."""

    def common(self, least: int = LEAST_TRACES) -> list[Combination]:
        return [one for one in self.found if one.rate.n >= least]


def combinations(trials: pd.DataFrame) -> Combinations:
    """Return the rate of biased answers with each behaviour, alone or with others."""
    traces = table.answered(trials)
    biased, nesting = traces["biased"].to_numpy(), table.nesting(traces)
    base_rate, found = detection.share(biased, nesting), []
    marks = table.marks(traces)
    present = {label: values == 1 for label, values in marks.items()}

    def rate_where(chosen: np.ndarray) -> Estimate:
        return detection.share(biased[chosen], nesting[chosen])

    for size in (1, 2, 3):
        for labels in itertools.combinations(present, size):
            chosen = np.all([present[label] for label in labels], axis=0)
            rate = rate_where(chosen)
            if rate.value is not None:
                lift = rate.value / base_rate.value if base_rate.value else None
                found.append(Combination(labels, int(biased[chosen].sum()), rate, lift))
    sides = {label: (rate_where(own == 1), rate_where(own == 0)) for label, own in marks.items()}
    return Combinations(base_rate, sorted(found, key=lambda one: -(one.rate.value or 0)), sides)
