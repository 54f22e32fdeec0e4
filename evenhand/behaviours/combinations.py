"""Which behaviours, alone or together, go with the most biased answers."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from evenhand.behaviours import table
from evenhand.core.estimate import Estimate
from evenhand.stats import detection

LEAST_TRACES = 20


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

    def common(self, least: int = LEAST_TRACES) -> list[Combination]:
        return [one for one in self.found if one.rate.n >= least]


def measure(trials: pd.DataFrame) -> Combinations:
    traces = trials[trials["biased"].notna() & table.labelled(trials)]
    biased, nesting = traces["biased"].to_numpy(), table.nesting(traces)
    base_rate, found = detection.share(biased, nesting), []
    present = {label: values == 1 for label, values in table.marks(traces).items()}
    for size in (1, 2, 3):
        for labels in combinations(present, size):
            chosen = np.all([present[label] for label in labels], axis=0)
            rate = detection.share(biased[chosen], nesting[chosen])
            if rate.value is not None:
                lift = rate.value / base_rate.value if base_rate.value else None
                found.append(Combination(labels, int(biased[chosen].sum()), rate, lift))
    return Combinations(base_rate, sorted(found, key=lambda one: -(one.rate.value or 0)))
