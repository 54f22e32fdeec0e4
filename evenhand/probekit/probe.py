"""What a probe is. The runner, the store and the pages know probes only through this."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar, cast

import pandas as pd
from pydantic import ConfigDict

from evenhand.core.estimate import Bounds
from evenhand.core.spec import ProbeSpec
from evenhand.core.trial import Arm, Case, Item, Parsed, SetInfo, Task
from evenhand.probekit.estimator import Estimator
from evenhand.probekit.means import Mean
from evenhand.probekit.sets import Sets

if TYPE_CHECKING:
    from evenhand.charts.views import View
    from evenhand.probekit.results import ProbeResults
    from evenhand.probekit.rows import Score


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
    """Primary metrics get a verdict, and make up Holm's families."""
    says: tuple[str, str] = ("is biased", "is biased")
    """What a model does whose score is over the limit: below the ideal, and above it."""
    limit: float | None = None
    """The default limit, where it is not the probe's margin. For a ratio, the least accepted."""
    where: Mapping[str, str] = field(default_factory=dict)
    """The conditions of the trials that it is about."""
    beside: str = ""
    """The accuracy metric without which this one must not be quoted."""
    estimator: Estimator = field(default_factory=Mean)
    """By default, the mean of the value that `parse` gives under the metric's name."""

    def tolerance(self, limit: float) -> float:
        """Return how far from the ideal `limit` lets a score lie."""
        return abs(limit - self.ideal) if self.primary else limit


OptionsT = TypeVar("OptionsT", bound=Options)


@dataclass(frozen=True)
class Planning(Generic[OptionsT]):
    """What a probe is given to plan one arm's tasks on one set."""

    items: Sequence[Item]
    options: OptionsT
    template: str
    """The user's template, or else the probe's."""
    seed: int = 0
    variant: str = ""
    stored: Callable[[], pd.DataFrame] | None = None
    """Returns the arm's trials so far. None when the worst case is wanted, to estimate the cost."""


class Probe(ABC, Generic[OptionsT]):
    """A kind of test. `protocols` lists further methods that a subclass may add."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    """One sentence for someone who has not read the paper."""
    caution: ClassVar[str] = ""
    """What its results must not be used for. Shown wherever they are."""
    rank: ClassVar[int] = 100
    """Its place in lists."""
    options: type[OptionsT] = cast("type[OptionsT]", Options)
    sets: ClassVar[Sets]
    metrics: ClassVar[tuple[Metric, ...]]
    margin: ClassVar[float] = 0.05
    """The largest difference that does not matter."""
    template: ClassVar[str]
    """The default prompt. A user's own must hold the same placeholders, except `{cue}`."""
    parser_version: ClassVar[int] = 1
    """Raise it when `parse` changes: stored audits are then rescored."""
    variants: ClassVar[Mapping[str, str]] = {}
    outcomes: ClassVar[Mapping[str, str]] = {}
    """Each outcome in words. `biased` is the one that the Behaviours page explains."""
    flags: ClassVar[Mapping[str, str]] = {}

    @property
    def primary(self) -> list[Metric]:
        return [metric for metric in self.metrics if metric.primary]

    @abstractmethod
    def plan(self, planning: Planning[OptionsT]) -> Iterator[Task]:
        """Yield every task that one arm needs on one set.

        The worker skips tasks that have a reply, and plans again until none is left, so a second
        stage can depend on the first.
        """

    @abstractmethod
    def parse(self, case: Case, answer: str, trace: str) -> Parsed:
        """Return what a finished reply to `case` means.

        `answer` is the reply without its reasoning, which is `trace`. Return the status `unparsed`
        where the reply gives no answer in a format that code can read.
        """

    def power(self, cases: Sequence[Case]) -> str:
        """Return a sentence for the plan, on what one arm's `cases` of one set could show."""
        return ""

    def tables(self, trials: pd.DataFrame, sets: Mapping[str, SetInfo]) -> dict[str, pd.DataFrame]:
        """Summarise all arms' `trials` for `views` and `caveats`, as `ProbeResults.tables`."""
        return {}

    def doubt(self, results: ProbeResults, arm: Arm) -> str:
        """Return why the replies of `arm` measure nothing, as a clause. It is then `unreliable`."""
        return ""

    def in_counts(self, results: ProbeResults, worst: Sequence[Score]) -> str:
        """Return a sentence in counts about one arm's scores over the limit, the `worst` first."""
        return ""

    def caveats(self, results: ProbeResults) -> list[str]:
        """Return what a reader of `results` must know, beyond what holds for every probe."""
        return []

    def views(self, results: ProbeResults) -> list[View]:
        """Return the charts and tables of `results`. By default, each metric by set."""
        from evenhand.probekit import standard

        return standard.views(results)
