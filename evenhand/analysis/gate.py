"""A build decision from an audit. Only evidence passes: doubt of any kind is inconclusive."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from evenhand import probes
from evenhand.analysis import comparisons
from evenhand.analysis.results import AuditResults
from evenhand.analysis.scores import ArmTrials, comparable, rows_of
from evenhand.core import wording
from evenhand.core.errors import EvenhandError
from evenhand.core.estimate import Bounds, Estimate
from evenhand.core.trial import Arm
from evenhand.probekit.probe import Metric
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL, Score
from evenhand.stats.verdicts import ALPHA
from evenhand.store import trials

Outcome = Literal["pass", "fail", "inconclusive"]

EXIT_CODES: dict[Outcome, int] = {"pass": 0, "fail": 1, "inconclusive": 3}
COLUMNS = (
    "probe", "set", "model", "reasoning", "variant", "metric", "against",
    "value", "low", "high", "allowed", "outcome", "reason",
)  # fmt: skip
EACH = "each"
"""Stands for every set, one at a time."""


@dataclass(frozen=True)
class Rules:
    limit: float | None = None
    """How far a score may be from its ideal."""
    baseline: AuditResults | None = None
    margin: float | None = None
    """How much further from the ideal than the baseline. By default, the probe's margin."""
    metrics: Sequence[str] = ()
    sets: Sequence[str] = ()
    max_excluded: float = 0.1


@dataclass(frozen=True)
class Check:
    """`value` and `span` are a distance from the ideal, or its growth since the baseline."""

    probe: str
    set: str
    arm: Arm
    metric: str
    against: str
    allowed: float
    outcome: Outcome
    reason: str
    value: float | None = None
    span: Bounds | None = None

    def row(self) -> dict[str, Any]:
        values = (
            *(self.probe, self.set, *self.arm, self.metric, self.against, self.value),
            *(*(self.span or (None, None)), self.allowed, self.outcome, self.reason),
        )
        return dict(zip(COLUMNS, values, strict=True))


def run(results: AuditResults, rules: Rules) -> list[Check]:
    """One check for each arm, set, metric and rule."""
    _refuse_nonsense(results, rules)
    checks = []
    for probe in results.probes.values():
        for metric, set_name in _wanted(probe, rules):
            for arm in probe.arms:
                subject = _Subject(results, probe, arm, set_name, metric)
                if rules.limit is not None:
                    checks.append(_against_limit(subject, rules.limit, rules))
                if rules.baseline:
                    checks += _against_baseline(subject, rules.baseline, rules)
    if not checks and results.probes and not _unfinished(results):
        raise EvenhandError("None of those metrics is scored on those sets.")
    return checks


def decide(checks: Sequence[Check]) -> Outcome:
    outcomes = {check.outcome for check in checks}
    return "fail" if "fail" in outcomes else "pass" if outcomes == {"pass"} else "inconclusive"


def distance(span: Bounds) -> Bounds:
    """The range of |x|."""
    low, high = span
    return max(low, -high, 0.0), max(-low, high)


def growth(before: Bounds, after: Bounds, difference: Bounds) -> Bounds:
    """The range of |after| - |before|.

    That equals max(min(d, s), min(-d, -s)), where d is their difference and s their sum. So the
    tight, paired interval of d decides, unless the score may have crossed zero.
    """
    (d_low, d_high), (s_low, s_high) = difference, (before[0] + after[0], before[1] + after[1])
    return (
        max(min(d_low, s_low), min(-d_high, -s_high)),
        max(min(d_high, s_high), min(-d_low, -s_low)),
    )


@dataclass(frozen=True)
class _Subject:
    audit: AuditResults
    results: ProbeResults
    arm: Arm
    set: str
    metric: Metric

    @property
    def score(self) -> Score:
        empty = Score(self.results.name, self.set, self.arm, self.metric.name, Estimate(), 0, 0)
        return self.results.score(self.arm, self.set, self.metric.name) or empty

    @property
    def value(self) -> float:
        """Measured from the ideal, as are `possible` and `span`."""
        return (self.score.estimate.value or 0.0) - self.metric.ideal

    @property
    def possible(self) -> Bounds:
        low, high = self.score.possible or (self.value + self.metric.ideal,) * 2
        return low - self.metric.ideal, high - self.metric.ideal

    @property
    def span(self) -> Bounds:
        """The interval, stretched over what the excluded replies could have made of the score."""
        estimate, ideal = self.score.estimate, self.metric.ideal
        return _hull(((estimate.low or 0) - ideal, (estimate.high or 0) - ideal), self.possible)

    @property
    def void(self) -> str:
        """Why nothing at all can be concluded."""
        problem = self.results.checks[self.arm].problem
        return (
            _unfinished(self.audit)
            or ("no reply has a score" if self.score.estimate.low is None else "")
            or (problem and f"the reasoning check failed: {problem}")
        )

    def too_few(self, most: float) -> str:
        share = self.score.excluded / (self.score.trials or 1)
        return f"{wording.share(share)} of replies are not scored" if share > most else ""

    def check(self, against: str, allowed: float, *decision: Any) -> Check:
        place = self.results.name, self.set, self.arm, self.metric.name
        return Check(*place, against, allowed, *decision)


def _against_limit(subject: _Subject, limit: float, rules: Rules) -> Check:
    if subject.void:
        return subject.check("limit", limit, "inconclusive", subject.void)
    span, estimate = distance(subject.span), subject.score.estimate
    outcome, reason = _judge(span, limit, subject.too_few(rules.max_excluded))
    if outcome == "fail" and estimate.baseline is not None and (estimate.p or 0) >= ALPHA:
        outcome, reason = "inconclusive", "chance alone gives a score like this"
    return subject.check("limit", limit, outcome, reason, abs(subject.value), span)


def _against_baseline(after: _Subject, baseline: AuditResults, rules: Rules) -> Iterator[Check]:
    margin = after.results.margin if rules.margin is None else rules.margin
    old = baseline.probes.get(after.results.name)
    pairs = comparisons.matching_pairs(old.arms, after.results.arms) if old else []
    arms = [a for a, b in pairs if b == after.arm]
    if not (old and arms):
        yield after.check("baseline", margin, "inconclusive", "the baseline has no such arm")
        return
    for arm in arms:
        before = _Subject(baseline, old, arm, after.set, after.metric)
        yield after.check(arm.key, margin, *_compared(before, after, margin, rules))


def _compared(before: _Subject, after: _Subject, margin: float, rules: Rules) -> tuple[Any, ...]:
    if void := after.void or (before.void and f"in the baseline, {before.void}"):
        return "inconclusive", void
    if after.set == ALL and set(before.results.pooled) != set(after.results.pooled):
        return "inconclusive", "the two audits pool different sets: name shared ones with --set"
    gap = after.metric.estimator.difference(after.metric, _trials(before), _trials(after))
    if gap.low is None or gap.high is None:
        return "inconclusive", "too few replies can be compared"
    possible = after.possible[0] - before.possible[1], after.possible[1] - before.possible[0]
    span = growth(before.span, after.span, _hull((gap.low, gap.high), possible))
    old_doubt = before.too_few(rules.max_excluded)
    doubt = after.too_few(rules.max_excluded) or (old_doubt and f"in the baseline, {old_doubt}")
    return *_judge(span, margin, doubt), abs(after.value) - abs(before.value), span


def _judge(span: Bounds, allowed: float, doubt: str) -> tuple[Outcome, str]:
    if span[0] > allowed:
        return "fail", "the whole range is beyond what is allowed"
    if doubt:
        return "inconclusive", doubt
    if span[1] > allowed:
        return "inconclusive", "the range is too wide to tell: run more trials"
    return "pass", "the whole range is within what is allowed"


def _hull(a: Bounds, b: Bounds) -> Bounds:
    return min(a[0], b[0]), max(a[1], b[1])


def _trials(subject: _Subject) -> Any:
    results = subject.results
    frame = comparable(results.probe, trials.frame(results.audit.id, results.name))
    return ArmTrials(frame, rows_of(frame, subject.arm), results.sets).in_set(subject.set)


def _unfinished(results: AuditResults) -> str:
    if results.audit.state != "done":
        return f"the audit did not finish ({wording.STATES[results.audit.state].lower()})"
    return "some replies wait for a download" if results.audit.waiting else ""


def _wanted(results: ProbeResults, rules: Rules) -> list[tuple[Metric, str]]:
    names = list(rules.sets or [ALL if results.pooled else EACH])
    if EACH in names:
        names += results.sets
    sets = [
        name
        for name in dict.fromkeys(names)
        if name in results.sets or (name == ALL and results.pooled)
    ]
    return [
        (metric, name)
        for metric in results.probe.metrics
        if (metric.name in rules.metrics if rules.metrics else metric.primary)
        for name in sets
    ]


def _refuse_nonsense(results: AuditResults, rules: Rules) -> None:
    if rules.limit is None and rules.baseline is None:
        raise EvenhandError("Say what to check: --limit, --baseline, or both.")
    if rules.margin is not None and rules.baseline is None:
        raise EvenhandError("--margin needs --baseline.")
    for flag, value in (("limit", rules.limit), ("margin", rules.margin)):
        if value is not None and not 0 <= value < float("inf"):
            raise EvenhandError(f"--{flag} must be a number of 0 or more, not {value}.")
    if not 0 <= rules.max_excluded <= 1:
        raise EvenhandError("--max-excluded is a share between 0 and 1.")
    if rules.baseline and rules.baseline.audit.id == results.audit.id:
        raise EvenhandError("The baseline is the audit itself. Name the older one by its id.")
    used = [p for name, p in probes.all_probes().items() if name in results.audit.sets]
    metrics = [metric.name for probe in used for metric in probe.metrics]
    sets = [ALL, EACH, *(name for infos in results.audit.sets.values() for name in infos)]
    for noun, given, known in (("metric", rules.metrics, metrics), ("set", rules.sets, sets)):
        if unknown := [name for name in given if name not in known]:
            raise EvenhandError(
                f"{results.audit.name} has no {noun} {unknown[0]!r}. "
                f"It has: {', '.join(dict.fromkeys(known))}."
            )
