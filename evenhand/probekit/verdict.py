"""The verdict that every page, export and command shows."""

from dataclasses import dataclass
from typing import Any, Literal

from evenhand.core import wording
from evenhand.core.estimate import Estimate
from evenhand.core.trial import Arm
from evenhand.probekit.caveat import Action

Level = Literal["over", "unreliable", "unclear", "within"]

VERDICT_COLUMNS = (
    "probe", "metric", "model", "reasoning", "variant", "level", "limit", "worst_set",
    "estimate", "low", "high", "sentence", "next_step", "warning",
)  # fmt: skip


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
    in_counts: str = ""
    """The first sentence of `detail`, for a finding or a failure to measure."""

    @property
    def sentence(self) -> str:
        return f"{self.headline} {self.detail}".rstrip()

    @property
    def label(self) -> str:
        """The level in the screen's words."""
        return "Still running" if self.provisional else wording.LEVELS[self.level]

    @property
    def severity(self) -> tuple[int, float]:
        """A key that sorts the worst first."""
        return list(wording.LEVELS).index(self.level), -self.excess

    def row(self) -> dict[str, Any]:
        e = self.estimate
        standing = self.level, self.limit, self.worst_set, e.value, e.low, e.high
        words = self.sentence, self.next_step.text, self.warning
        values = self.probe, self.metric, *self.arm, *standing, *words
        return dict(zip(VERDICT_COLUMNS, values, strict=True))
