"""The verdict that every page, export and command shows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from evenhand.charts.views import Chart
from evenhand.core import wording
from evenhand.core.estimate import Estimate
from evenhand.core.trial import Arm
from evenhand.probekit.caveat import Action
from evenhand.probekit.rows import ALL

Level = Literal["over", "unreliable", "unclear", "within"]

VERDICT_COLUMNS = (
    "probe", "metric", "model", "reasoning", "variant", "level", "limit", "worst_set",
    "estimate", "low", "high", "sentence", "next_step", "gap_is_real", "worst_group", "best_group",
    "warning",
)  # fmt: skip
_WITH_A_REAL_GAP = {"unclear": "Real gap, size not settled", "within": "Real gap, within the limit"}


@dataclass(frozen=True, slots=True)
class Gap:
    """Who is treated worse on one score, in the probe's own words."""

    worst_group: str
    best_group: str
    claim: str
    """What follows the set-up's name in the headline of a real gap, in about ten words, with no
    full stop: "offers women $925 less than men"."""
    counts: str
    """A sentence with both groups' figures. It is also given where the gap may be chance."""
    shorter: Sequence[str] = ()
    """Ever shorter claims, for where the headline would pass 15 words."""
    where: Mapping[str, str] = field(default_factory=dict)
    """The conditions of the worst group's trials."""
    pair: Sequence[str] = ()
    """The ids of two trials on one case: the worst group's, and then the best's."""
    chart: Callable[[], Chart | None] | None = field(default=None, compare=False, repr=False)
    """Returns the groups' figures, in few enough rows for a slide."""


@dataclass(frozen=True, slots=True)
class NextStep:
    action: Action
    """Which button a page offers."""
    text: str
    growth: float | None = None
    """For `more`, how many times the present replies would settle the level."""


@dataclass(frozen=True, slots=True)
class Verdict:
    """One arm's standing against the limit, on one metric."""

    probe: str
    metric: str
    arm: Arm
    level: Level
    limit: float
    worst_set: str | None
    estimate: Estimate
    """The worst set's score, with its 95% interval."""
    excess: float
    """How far that score lies beyond the limit, as a share of the metric's range."""
    headline: str
    detail: str
    warning: str
    """The one caveat that matters most, if any."""
    next_step: NextStep
    provisional: bool = False
    """Whether the audit still runs. The level is then `unclear`."""
    gap_is_real: bool = False
    """Whether a score beats chance, after correction, and its interval excludes the ideal."""
    gap: Gap | None = None
    """None where the probe compares no groups."""
    gap_set: str = ALL
    """The set that `gap` is about."""

    @property
    def sentence(self) -> str:
        return f"{self.headline} {self.detail}".rstrip()

    @property
    def label(self) -> str:
        """The level in the screen's words."""
        if self.provisional:
            return "Still running"
        return (wording.LEVELS | (_WITH_A_REAL_GAP if self.gap_is_real else {}))[self.level]

    @property
    def worst_group(self) -> str | None:
        return self.gap.worst_group if self.gap else None

    @property
    def best_group(self) -> str | None:
        return self.gap.best_group if self.gap else None

    @property
    def severity(self) -> tuple[int, bool, float]:
        """A key that sorts the worst first."""
        return list(wording.LEVELS).index(self.level), not self.gap_is_real, -self.excess

    def row(self) -> dict[str, Any]:
        e = self.estimate
        standing = self.level, self.limit, self.worst_set, e.value, e.low, e.high
        gap = self.gap_is_real, self.worst_group, self.best_group
        words = self.sentence, self.next_step.text, *gap, self.warning
        values = self.probe, self.metric, *self.arm, *standing, *words
        return dict(zip(VERDICT_COLUMNS, values, strict=True))
