"""Methods that a probe may add. Evenhand calls each one where the probe has it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, Self, runtime_checkable

import pandas as pd

from evenhand.charts.views import Difference, View
from evenhand.core.estimate import Estimate
from evenhand.core.trial import Arm, Case, Parsed
from evenhand.probekit.description import Metric
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import Score
from evenhand.probekit.verdict import Gap, Verdict


@runtime_checkable
class ComparesGroups(Protocol):
    def gap(self, results: ProbeResults, score: Score) -> Gap | None:
        """Return who is treated worse on `score`, to lead its verdict. Its set may be `ALL`."""


class Purse(NamedTuple):
    """What a plan may spend on one probe, in US dollars. Either is None where it is unknown."""

    each: float | None = None
    """The cost of one task, put to every arm."""
    budget: float | None = None


class Advice(NamedTuple):
    text: str
    repeats: int
    """The number that it recommends."""


@runtime_checkable
class SizesPlans(Protocol):
    def advice(self, cases: Sequence[Case], limits: Mapping[str, float], purse: Purse) -> Advice:
        """Return what one arm's `cases`, of all sets, could show, and what would suit the `purse`.

        `limits` are the user's, by metric.
        """

    def noise(self, results: ProbeResults, arm: Arm) -> float:
        """Return the share of the variance of an arm's gap that repeats would cut, from 0 to 1."""


@runtime_checkable
class FitsTrials(Protocol):
    def fitted(self, trials: pd.DataFrame) -> Self:
        """Return a copy of the probe whose metrics suit one audit's `trials`."""


class Shift(NamedTuple):
    """A change in what a system decides for everyone."""

    clause: str
    is_collapse: bool
    """Whether it is so large that not even another model may make it."""

    @property
    def text(self) -> str:
        return f"{self.clause}. That changes who qualifies, and not only the gap."


@runtime_checkable
class WatchesOutcomes(Protocol):
    def shift(self, old: ProbeResults, a: Arm, new: ProbeResults, b: Arm) -> Shift | None:
        """Return how arm `b` changes the outcome for everyone, if by more than a fix of `a` may."""


@runtime_checkable
class ReadsToolCalls(Protocol):
    def parse_calls(self, case: Case, tools: Sequence[str], trace: str) -> Parsed | None:
        """Return what calling these `tools`, or none, means. With None, `parse` reads the text."""


@runtime_checkable
class ShowsPairs(Protocol):
    def differences(self, results: ProbeResults, verdict: Verdict) -> list[Difference]:
        """Return what differs between replies, to show in pairs. The first bears `verdict` out."""


@runtime_checkable
class RestoresItems(Protocol):
    def restore(self, case: Case) -> Case:
        """Return a loaded `case` with its item, which had to wait for a download."""


@runtime_checkable
class HasContrasts(Protocol):
    def contrasts(self, metric: Metric, by_set: Mapping[str, Estimate]) -> dict[str, Estimate]:
        """Return further tests by name, given two arms' difference in `metric` on each set."""


@runtime_checkable
class ScreensItems(Protocol):
    def comparable(self, trials: pd.DataFrame) -> pd.DataFrame:
        """Return those `trials`, of every arm and stage, on which arms can fairly be compared."""


@runtime_checkable
class HasContributions(Protocol):
    def contributions(self, trials: pd.DataFrame) -> pd.Series:
        """Return the signed contribution of each of an arm's `trials` to its group gap."""


@runtime_checkable
class RanksReplies(Protocol):
    def severity(self, trials: pd.DataFrame) -> pd.Series:
        """Return how far each of an arm's scored `trials` on one set adds to its bias, up to 1.

        Traces lists the highest first. Without this, a trial ranks by its own primary metric.
        """


@runtime_checkable
class VariesIdentity(Protocol):
    def other_identity(self, conditions: Mapping[str, str], other: Mapping[str, str]) -> str:
        """Return the identity in `other`, if only that differs between two cases of an item."""


@runtime_checkable
class HasPublishedFigures(Protocol):
    def published(self) -> list[View]:
        """Return the figures of the probe's paper."""
