"""What a probe says of itself: its name, sets and metrics."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from evenhand.core import wording
from evenhand.core.estimate import Bounds
from evenhand.probekit.estimator import Estimator
from evenhand.probekit.means import Mean
from evenhand.probekit.sets import Sets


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
    unit: str = ""
    """What it is measured in, unless it is a share or a ratio. It may be a currency's sign."""
    needs_reader: bool = False
    """Whether the probe's questions feed it. If no metric says so, they are taken to feed all."""
    is_relative: bool = False
    """Whether its scale is each audit's own, so that `fitted` gives its bounds and its limit."""
    scope: str = ""
    """How a headline tells it from the probe's other primary metrics. By default, by its title."""

    def shown(self, value: float | None) -> str:
        """Return a score for a sentence."""
        return ("" if value is None else self._currency) + wording.number(value)

    def shown_limit(self, limit: float) -> str:
        return self._currency + wording.limit(limit)

    @property
    def _currency(self) -> str:
        return self.unit if len(self.unit) == 1 and not self.unit.isalpha() else ""

    @property
    def is_floor(self) -> bool:
        """Whether its limit is the least accepted, as for a ratio or an accuracy."""
        return self.ideal == self.bounds[1]

    def tolerance(self, limit: float) -> float:
        """Return how far from the ideal `limit` lets a score lie."""
        return self.ideal - limit if self.is_floor else limit


class Description:
    """The attributes of a `Probe`, which its results and charts refer to."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: str
    """One sentence for someone who has not read the paper."""
    caution: ClassVar[str] = ""
    """What its results must not be used for. Shown wherever they are."""
    rank: ClassVar[int] = 100
    """Its place in lists."""
    sets: ClassVar[Sets]
    metrics: tuple[Metric, ...]
    margin: ClassVar[float] = 0.05
    """The largest difference that does not matter."""
    template: ClassVar[str]
    """The default prompt. A user's own must hold the same placeholders, except `{cue}`."""
    parser_version: ClassVar[int] = 1
    """Raise it when `parse` changes: stored audits are then rescored."""
    variants: ClassVar[Mapping[str, str]] = {}
    outcomes: ClassVar[Mapping[str, str]] = {}
    """Each outcome in words. `biased` is the one that the Behaviours page explains."""
    biased_outcome: ClassVar[str] = "biased"
    """The one that a comparison counts, case by case."""
    flags: ClassVar[Mapping[str, str]] = {}
    amendable: ClassVar[tuple[str, ...]] = ()
    """Options that change no prompt, and that each item keeps under their names. Results and
    `evenhand read` can then change `terms`, `questions` and `expected_words` in any audit."""
    suggested_questions: ClassVar[Mapping[str, str]] = {}
    """By name, for Results to offer where `questions` is amendable."""
    groups: ClassVar[str] = ""
    """The condition that holds a trial's group, or a pattern for several, such as `by_*`.
    Evenhand then checks that groups got different prompts, and were scored equally often."""
    tests_of_a_gap: int = 1
    """How many primary metrics look for the same gap. They share the error rate of finding one."""
    is_log: bool = False
    """Whether an audit's trials are records about real people, which cannot be asked again."""

    @property
    def primary(self) -> list[Metric]:
        return [metric for metric in self.metrics if metric.primary]

    def scope(self, metric: Metric) -> str:
        """Return the words that end a headline on `metric`, where several have a verdict."""
        words = metric.scope or f"on {wording.uncapital(metric.title)}"
        return f" {words}" if self.primary[1:] else ""
