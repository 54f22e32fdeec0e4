"""The statistics behind a metric.

`trials` is always a frame of scored rows without their texts: `trial_id, set, model, reasoning,
variant, stage, item, unit, cluster, sample, status, answer, outcome, flagged, words`, then a
column for each condition and each value. It holds trials of every status. The conditions, the
outcome and the columns that name a set, arm, stage, unit, cluster or status are categorical, to
keep a million trials in memory.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Protocol

import pandas as pd

from evenhand.core.estimate import Bounds, Estimate
from evenhand.core.trial import Case


class Quantity(Protocol):
    """What an estimator needs to know of a `Metric`."""

    @property
    def name(self) -> str: ...
    @property
    def bounds(self) -> Bounds: ...
    @property
    def where(self) -> Mapping[str, str]: ...


class Estimator(ABC):
    @abstractmethod
    def estimate(self, metric: Quantity, trials: pd.DataFrame) -> Estimate:
        """Return the score and 95% interval of one arm's `trials`, on one set or several pooled."""

    @abstractmethod
    def difference(self, metric: Quantity, a: pd.DataFrame, b: pd.DataFrame) -> Estimate:
        """Return the score of the trials `b` minus that of the trials `a`, with its p."""

    def applies(self, metric: Quantity, trials: pd.DataFrame) -> bool:
        """Return whether an arm's `trials` could have this score. If not, it gets no row."""
        return True

    def possible(self, metric: Quantity, trials: pd.DataFrame) -> Bounds | None:
        """Return the score's range had the unscored `trials` been answered, or None if unknown."""
        return None

    def detectable(self, metric: Quantity, cases: Sequence[Case]) -> float | None:
        """Return the smallest difference between two arms that one set's `cases` would show."""
        return None
