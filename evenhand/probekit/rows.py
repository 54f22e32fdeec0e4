"""The rows that the screen, the report and the command line all show."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from evenhand.core import wording
from evenhand.core.estimate import Bounds, Estimate
from evenhand.core.trial import Arm
from evenhand.stats.verdicts import Verdict as Change

ALL = "all"
"""The set of a pooled row."""

SCORE_COLUMNS = (
    "probe", "set", "model", "reasoning", "variant", "metric", "estimate", "low", "high",
    "n", "clusters", "excluded", "method", "possible_low", "possible_high",
    "baseline", "p", "detail",
)  # fmt: skip
COMPARISON_COLUMNS = (
    "probe", "set", "metric", "a", "b", "difference", "low", "high", "p", "p_adjusted",
    "verdict", "kind", "margin", "n", "clusters", "method", "detail", "warning",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Score:
    probe: str
    set: str
    arm: Arm
    metric: str
    estimate: Estimate
    trials: int
    """How many trials the metric is about, of every status."""
    excluded: int
    possible: Bounds | None = None
    """The range that the score could take, had the excluded trials been answered."""

    def row(self) -> dict[str, Any]:
        e = self.estimate
        figures = e.value, e.low, e.high, e.n, e.clusters, self.excluded, e.method
        possible = self.possible or (None, None)
        values = self.probe, self.set, *self.arm, self.metric, *figures, *possible
        return dict(zip(SCORE_COLUMNS, (*values, e.baseline, e.p, e.detail), strict=True))


@dataclass(frozen=True, slots=True)
class Comparison:
    """Arm `b` minus arm `a`. `set` may also name one of the probe's contrasts."""

    probe: str
    set: str
    metric: str
    a: Arm
    b: Arm
    difference: Estimate
    margin: float
    warning: str = ""
    """Why this is no evidence about reasoning: an arm failed its reasoning check."""
    p_adjusted: float | None = None
    verdict: Change | None = None
    """None while the audit runs."""
    pooled: bool = False
    """Whether its test is in Holm's family of pooled comparisons, or in that of single sets."""
    repeat: bool = False
    """Whether it is the only set of the pooled row, and so the same test."""
    one_family: bool = False
    """Whether two models stand for one family's reasoning off and on."""

    @property
    def kind(self) -> Literal["model", "reasoning", "prompt", "audit"]:
        if self.a.model != self.b.model:
            return "reasoning" if self.one_family else "model"
        if self.a.variant != self.b.variant:
            return "prompt"
        return "reasoning" if self.a.reasoning != self.b.reasoning else "audit"

    def row(self) -> dict[str, Any]:
        d = self.difference
        subject = self.probe, self.set, self.metric, self.a.key, self.b.key
        test = d.value, d.low, d.high, d.p, self.p_adjusted, self.verdict
        basis = self.kind, self.margin, d.n, d.clusters, d.method, d.detail, self.warning
        return dict(zip(COMPARISON_COLUMNS, subject + test + basis, strict=True))


@dataclass(frozen=True, slots=True)
class ArmCheck:
    """How one arm's calls went, whether its reasoning switch took, and who answered."""

    arm: Arm
    statuses: Mapping[str, int]
    reasoned: int
    """Replies that show reasoning, as a trace or as reasoning tokens."""
    expected: bool | None
    """Whether its mode should bring reasoning. None where either is fine."""
    served: tuple[str, ...] = ()
    """The model versions that the provider named in its replies."""

    @property
    def trials(self) -> int:
        return sum(self.statuses.values())

    @property
    def replies(self) -> int:
        return self.trials - self.statuses.get("error", 0)

    @property
    def excluded(self) -> int:
        return self.trials - self.statuses.get("ok", 0)

    @property
    def problem(self) -> str:
        """Say how the check failed: `off` allows no reasoned reply, and `on` needs half."""
        seen = f"{self.reasoned:,} of {self.replies:,} replies show reasoning"
        if self.expected is False and self.reasoned:
            return f"reasoning was asked to be off, yet {seen}"
        if self.expected and self.reasoned * 2 < self.replies - self.statuses.get("refused", 0):
            return f"reasoning was asked for, yet only {seen}"
        return ""

    @property
    def drift(self) -> str:
        """Say which versions answered, if there were several."""
        if len(self.served) < 2:
            return ""
        return f"the served version changed during the test ({wording.listed(self.served)})"

    def warning(self, model: str) -> str:
        """Return the problem and the drift as sentences, under the model's name in short."""
        failed = self.problem and f"The reasoning check failed for {model}: {self.problem}."
        drifted = self.drift and f"For {model}, {self.drift}."
        return f"{failed} {drifted}".strip()
