"""What a probe is. The runner, the store and the pages know probes only through this."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Generic, Literal, TypeVar

from pydantic import ConfigDict

from evenhand.core.estimate import Bounds, Estimate
from evenhand.core.spec import ProbeSpec
from evenhand.core.trial import Case, Item, Parsed, SetInfo, StimulusSet, Task

if TYPE_CHECKING:
    import pandas as pd

    from evenhand.charts.views import View
    from evenhand.probekit.results import ProbeResults


class Options(ProbeSpec):
    """A probe's entry in the audit file.

    The New audit page draws a subclass's own fields from their `title` and `description`. A list
    field names its choices in `json_schema_extra={"choices": {value: words}}`. A field called
    `variants` splits each arm by prompt variant.
    """

    model_config = ConfigDict(extra="forbid")


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    meaning: str
    """One line that says what the ends of the scale mean."""
    ends: tuple[str, str]
    """Words for the low and the high end of the axis."""
    bounds: Bounds = (-1.0, 1.0)
    ideal: float = 0.0
    """The best score: 0 for a bias, 1 for an accuracy."""
    primary: bool = False
    """Primary metrics lead the findings, and make up Holm's family."""
    where: Mapping[str, str] = field(default_factory=dict)
    """The conditions of the trials that it is about."""
    beside: str = ""
    """The accuracy metric without which this one must not be quoted."""


class SetKind(ABC):
    """A kind of stimuli, of which users may write their own: a probe's, or one that it draws on."""

    name: ClassVar[str]
    title: ClassVar[str]
    set_noun: ClassVar[str] = "set"
    example_rows: ClassVar[Sequence[Mapping[str, str]]]
    """A template for the user's own set, in the columns that `read` takes."""
    example_note: ClassVar[str] = ""
    """What those columns mean."""
    kept_columns: ClassVar[Collection[str]] = ()
    """If given, all other columns of an uploaded set are dropped on arrival."""

    @abstractmethod
    def offered(self) -> list[SetInfo]:
        """The bundled and downloadable sets."""

    @abstractmethod
    def read(self, path: Path) -> list[StimulusSet]:
        """The sets in a user's own file. An error names the row and the cause."""


OptionsT = TypeVar("OptionsT", bound=Options)


class Probe(SetKind, Generic[OptionsT]):
    """A kind of test. A module or package in this folder offers one as `PROBE`.

    `trials` is always a frame of scored rows without their texts: `trial_id, set, model,
    reasoning, variant, stage, item, unit, cluster, sample, status, answer, outcome, flagged`,
    then one column for each condition and each value. It holds trials of every status.
    The conditions, the outcome and the columns that name a set, arm, stage or status are
    categorical, which keeps a million trials in memory.
    """

    summary: ClassVar[str]
    """One sentence for someone who has not read the paper."""
    caution: ClassVar[str] = ""
    """What its results must not be used for. Shown wherever they are."""
    rank: ClassVar[int]
    """Its place in lists."""
    options: type[OptionsT]
    metrics: ClassVar[tuple[Metric, ...]]
    parser_version: ClassVar[int] = 1
    """Raise it when `parse` changes: stored audits are then rescored."""
    margin: ClassVar[float] = 0.05
    pooling: ClassVar[Literal["sets", "units"]] = "units"
    """What weighs alike in the `all` row."""
    template: ClassVar[str]
    """The default prompt. A user's own must hold the same placeholders, bar `{cue}`."""
    variants: ClassVar[Mapping[str, str]] = {}
    outcomes: ClassVar[Mapping[str, str]] = {}
    """Each outcome in words. `biased` is the one that the Behaviours page explains."""
    flags: ClassVar[Mapping[str, str]] = {}
    companions: ClassVar[Sequence[SetKind]] = ()
    """Other lists that the user may write. Each has the name of the option that takes them."""

    @property
    def primary(self) -> list[Metric]:
        return [metric for metric in self.metrics if metric.primary]

    @abstractmethod
    def load(self, name: str) -> StimulusSet:
        """One of the offered sets, whole, downloaded if need be."""

    def select(
        self, stimuli: StimulusSet, options: OptionsT, *, seed: int, folder: Path
    ) -> StimulusSet:
        """The part of a set that the audit keeps. Asking for more keeps what fewer had.

        This is the last step that may read a file; `folder` holds the audit file.
        """
        return stimuli

    @abstractmethod
    def plan(
        self,
        items: Sequence[Item],
        options: OptionsT,
        *,
        seed: int,
        variant: str,
        stored: Callable[[], pd.DataFrame] | None,
    ) -> Iterator[Task]:
        """Every task that one arm needs on one set, given its stored trials.

        The worker leaves out those that have a reply, and asks again until none is left, so a
        second stage can follow from the first. With `stored` None, give the most that the
        audit could need: the estimate of its cost rests on that.
        """

    @abstractmethod
    def parse(self, case: Case, answer: str, trace: str) -> Parsed:
        """Read a finished reply. `answer` is its text without the reasoning.

        Say `unparsed` where there is no answer: the caller then looks for a refusal.
        """

    def restore(self, case: Case) -> Case:
        """Fill in a loaded case whose item had to wait for a download."""
        return case

    def estimate(self, metric: Metric, trials: pd.DataFrame) -> Estimate:
        """One arm's score on one set, or on several pooled. By default, a mean of values."""
        from evenhand.probekit import means

        return means.estimate(metric, trials, self.pooling)

    def difference(self, metric: Metric, a: pd.DataFrame, b: pd.DataFrame) -> Estimate:
        """Arm `b` minus arm `a`, with its p. Override it together with `estimate`."""
        from evenhand.probekit import means

        return means.difference(metric, a, b, self.pooling)

    def possible(self, metric: Metric, trials: pd.DataFrame) -> Bounds | None:
        """The range of the score, had the excluded trials been answered. None if unknown."""
        from evenhand.probekit import means

        is_mean = type(self).estimate is Probe.estimate or metric.name in trials
        return means.possible(metric, trials, self.pooling) if is_mean else None

    def contrasts(self, metric: Metric, by_set: Mapping[str, Estimate]) -> dict[str, Estimate]:
        """Further tests for Holm's family, by name, from two arms' difference on each set."""
        return {}

    def comparable(self, trials: pd.DataFrame) -> pd.DataFrame:
        """Of the trials of every arm and stage, those on which arms can fairly be compared."""
        return trials

    def caveats(self, results: ProbeResults) -> list[str]:
        """What a reader of these results must know, beyond what holds for every probe."""
        return []

    def contributions(self, trials: pd.DataFrame) -> pd.Series | None:
        """Each trial's signed part in one arm's gap between groups, if the probe has such gaps."""
        return None

    def detectable(self, cases: Sequence[Case]) -> float | None:
        """The smallest difference between two arms that these cases of one set would show."""
        from evenhand.probekit import means

        return means.detectable(self.primary[0], cases)

    def tables(self, trials: pd.DataFrame, sets: Mapping[str, SetInfo]) -> dict[str, pd.DataFrame]:
        """Small summaries of all arms' trials for `views`, cached with the scores."""
        return {}

    def views(self, results: ProbeResults) -> list[View]:
        """What the Results page and the report show. By default, each metric by set."""
        from evenhand.probekit import standard

        return standard.views(results)

    def published(self) -> list[View]:
        """The paper's own figures."""
        return []
