"""The rows that the screen, the report and the command line all show."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from evenhand.core.estimate import Bounds, Estimate
from evenhand.core.trial import Arm
from evenhand.probekit.caveat import Caveat, Kind
from evenhand.stats.verdicts import Direction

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


class ReadByModel(NamedTuple):
    """The part of a score that rests on a model's reading of the replies."""

    readers: list[str]
    replies: int
    without: float | None
    """The score on the other replies."""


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
    read: ReadByModel | None = None
    cases: int = 0
    """How many distinct cases have a score."""

    def row(self) -> dict[str, Any]:
        e = self.estimate
        figures = e.value, e.low, e.high, e.n, e.clusters, self.excluded, e.method
        possible = self.possible or (None, None)
        values = self.probe, self.set, *self.arm, self.metric, *figures, *possible
        return dict(zip(SCORE_COLUMNS, (*values, e.baseline, e.p, e.detail), strict=True))


class ChangedCase(NamedTuple):
    name: str
    times: int
    before: str
    after: str
    """The ids of the two arms' trials, on one attempt that changed."""


class CaseChanges(NamedTuple):
    """How many attempts at a case stopped being biased under a second arm, and how many started."""

    attempts: int
    cases: int
    fixed: int
    broke: int
    noise: int
    """How many change each way between two samples of the first arm."""
    repeated: int
    """How many attempts have another sample."""
    reversed: tuple[int, int]
    """How many of each arm's attempts leaned the other way."""
    fixed_cases: list[ChangedCase]
    broken_cases: list[ChangedCase]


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
    caveats: tuple[Caveat, ...] = ()
    """Why this is no evidence about reasoning: a failed reasoning check, or a changed version."""
    p_adjusted: float | None = None
    verdict: Direction | None = None
    """None while the audit runs."""
    pooled: bool = False
    """Whether its test is in Holm's family of pooled comparisons, or in that of single sets."""
    repeat: bool = False
    """Whether it is the only set of the pooled row, and so the same test."""
    one_family: bool = False
    """Whether two models stand for one family's reasoning off and on."""
    cases: CaseChanges | None = None
    """On the pooled row of two arms of one model or family, where the probe can tell."""

    @property
    def warning(self) -> str:
        return " ".join(caveat.text for caveat in self.caveats)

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
    unread: int = 0
    """Replies that a reader could score, and none has looked at."""
    groups: frozenset[str] = frozenset()
    attributes: tuple[str, ...] = ()
    """What the groups are of, such as race, where the probe can vary several."""
    caveats: tuple[Caveat, ...] = ()
    """What the checks on its trials found."""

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
    def commonest_exclusion(self) -> str:
        """The status that most of the unscored replies have."""
        unscored = {status: count for status, count in self.statuses.items() if status != "ok"}
        return max(unscored, key=unscored.__getitem__, default="")

    def failed(self, kind: Kind) -> bool:
        return any(caveat.kind == kind for caveat in self.caveats)
