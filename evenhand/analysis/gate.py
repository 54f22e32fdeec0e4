"""A build decision from an audit. Only evidence passes: doubt of any kind is inconclusive."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from evenhand import probes
from evenhand.analysis import caveats, changes, comparisons, limits, verdicts
from evenhand.analysis.checks import MOST_UNSCORED
from evenhand.analysis.levels import Standing
from evenhand.analysis.results import AuditResults, paired_trials
from evenhand.analysis.scores import ArmTrials
from evenhand.core import wording
from evenhand.core.errors import EvenhandError
from evenhand.core.estimate import Bounds, Estimate
from evenhand.core.trial import Arm
from evenhand.probekit.caveat import Caveat, Effect
from evenhand.probekit.description import Metric
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL, Score
from evenhand.probekit.verdict import Level
from evenhand.stats import differences, intervals
from evenhand.stats.distributions import LEVEL

Outcome = Literal["pass", "fail", "inconclusive"]

EXIT_CODES: dict[Outcome, int] = {"pass": 0, "fail": 1, "inconclusive": 3}
COLUMNS = (
    "probe", "set", "model", "reasoning", "variant", "metric", "against",
    "value", "low", "high", "allowed", "outcome", "reason", "level", "worst_set",
)  # fmt: skip
_OUTCOMES: dict[Level, Outcome] = {"within": "pass", "over": "fail"}
EACH = "each"
"""Stands for every set, one at a time."""


@dataclass(frozen=True)
class Rules:
    limit: limits.Given = None
    """By default, the audit's own."""
    baseline: AuditResults | None = None
    margin: float | None = None
    """How much further from the ideal than the baseline. By default, the probe's margin."""
    metrics: Sequence[str] = ()
    sets: Sequence[str] = ()
    max_excluded: float = MOST_UNSCORED


@dataclass(frozen=True)
class Check:
    """`value`, `span` and `allowed` are on the limit's scale, or a worsening since the baseline."""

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
    level: Level | None = None
    worst_set: str | None = None

    def row(self) -> dict[str, Any]:
        subject = self.probe, self.set, *self.arm, self.metric, self.against
        figures = self.value, *(self.span or (None, None)), self.allowed
        values = *subject, *figures, self.outcome, self.reason, self.level, self.worst_set
        return dict(zip(COLUMNS, values, strict=True))


def run(results: AuditResults, rules: Rules) -> list[Check]:
    """One check for each arm, set, metric and rule."""
    _refuse_nonsense(results, rules)
    given = limits.resolve(rules.limit, [p.probe for p in results.probes.values()], rules.metrics)
    checks = []
    for probe in results.probes.values():
        wanted = _wanted(probe, rules)
        singles = len({name for _, name in wanted} - {ALL})
        for metric, set_name in wanted:
            confidence = LEVEL if set_name == ALL else intervals.simultaneous(singles)
            own = replace(probe, limits={**probe.limits, **given})
            own = caveats.added(own, [metric], set_name, rules.max_excluded)
            for arm in probe.arms:
                subject = _Subject(own, arm, set_name, metric, confidence)
                if _has_limit(results, rules):
                    checks.append(_against_limit(subject))
                if rules.baseline:
                    checks += _against_baseline(subject, rules.baseline, rules)
    if not checks and results.probes and results.audit.state == "done":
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
    results: ProbeResults
    arm: Arm
    set: str
    metric: Metric
    confidence: float = LEVEL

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
        metric = self.metric
        low, high = intervals.rescaled(
            self.score.estimate, bounds=metric.bounds, level=self.confidence
        )
        return _hull((low - metric.ideal, high - metric.ideal), self.possible)

    @property
    def doubt(self) -> Caveat | None:
        """The gravest reason why it cannot pass."""
        own = self.results.caveats_on(self.arm, self.metric.name)
        return next((caveat for caveat in own if caveat.effect <= Effect.WITHHOLDS), None)

    @property
    def void(self) -> str:
        """Why nothing at all can be compared."""
        own = self.results.caveats_on(self.arm, self.metric.name)
        grave = [caveat.text for caveat in own if caveat.kind in ("unfinished", "reasoning")]
        return next(iter(grave), "No reply has a score." if self.score.estimate.low is None else "")

    def check(self, against: str, allowed: float, *decision: Any) -> Check:
        place = self.results.name, self.set, self.arm, self.metric.name
        return Check(*place, against, allowed, *decision)


def _has_limit(results: AuditResults, rules: Rules) -> bool:
    return rules.limit is not None or any(probe.limits for probe in results.probes.values())


def _against_limit(subject: _Subject) -> Check:
    """Return the arm's verdict as a check."""
    metric = subject.metric
    standing = Standing(subject.results, subject.arm, metric, subject.set, subject.confidence)
    verdict = verdicts.verdict(standing)
    outcome = _OUTCOMES.get(verdict.level, "inconclusive")
    outcome = "inconclusive" if standing.shift and outcome == "pass" else outcome
    check = subject.check("limit", verdict.limit, outcome, verdict.sentence)
    if subject.score.estimate.low is not None:
        value, (near, far) = abs(subject.value), distance(subject.span)
        if metric.is_floor:
            value, near, far = (metric.ideal - gap for gap in (value, far, near))
        check = replace(check, value=value, span=(near, far))
    return replace(check, level=verdict.level, worst_set=verdict.worst_set)


def _against_baseline(after: _Subject, baseline: AuditResults, rules: Rules) -> Iterator[Check]:
    margin = after.results.margin if rules.margin is None else rules.margin
    if after.metric.is_relative and (rules.margin is None or len(rules.metrics) != 1):
        margin = after.results.limit_on(after.metric)  # A bare margin is on another scale.
    old = baseline.probes.get(after.results.name)
    pairs = comparisons.matching_pairs(old.arms, after.results.arms) if old else []
    arms = [a for a, b in pairs if b == after.arm]
    if not (old and arms):
        yield after.check("baseline", margin, "inconclusive", "the baseline has no such arm")
        return
    old = caveats.added(old, [after.metric], after.set, rules.max_excluded)
    for arm in arms:
        yield _compared(replace(after, results=old, arm=arm), after, margin)


def _compared(before: _Subject, after: _Subject, margin: float) -> Check:
    """Check one set against the baseline. The pooled row also answers for every set in it."""
    check = after.check(before.arm.key, margin, "inconclusive", "")
    if void := after.void or (before.void and _in_baseline(before.void)):
        return replace(check, reason=void)
    old, new, frames = before.results, after.results, (_trials(before), _trials(after))
    if after.set != ALL or {*old.pooled} == {*new.pooled}:
        unlike = changes.other_groups(old, before.arm, new, after.arm)
        # Another template or system prompt is what a baseline is for. Other items are not.
        is_alike = before.arm == after.arm and changes.same_instructions(old, new, after.arm)
        if unlike or (is_alike and not changes.same_prompts(old, new, after.arm)):
            return replace(check, reason=f"{unlike or 'The items differ'} from the baseline's.")
        if span := _growth(before, after, frames):
            ours, theirs = after.doubt, before.doubt
            doubt = ours.text if ours else _in_baseline(theirs.text) if theirs else ""
            shift = changes.overall_shift(old, before.arm, new, after.arm)
            outcome, reason = _judge(span, margin, shift.text if shift else doubt)
            value = abs(after.value) - abs(before.value)
            check = replace(check, outcome=outcome, reason=reason, value=value, span=span)
        else:
            check = replace(check, reason="too few replies can be compared")
    else:
        check = replace(
            check, reason="the two audits pool different sets: name shared ones with --set"
        )
    return _with_worst_set(check, before, after, frames) if after.set == ALL else check


def _in_baseline(sentence: str) -> str:
    return f"In the baseline, {wording.uncapital(sentence)}"


def _with_worst_set(
    check: Check, before: _Subject, after: _Subject, frames: tuple[ArmTrials, ArmTrials]
) -> Check:
    """Fail the check if one set got worse, and keep it from passing if one may have."""
    shared = [name for name in after.results.pooled if name in before.results.pooled]
    found = []
    for name in shared:
        old, new = (
            replace(subject, set=name, confidence=intervals.simultaneous(len(shared)))
            for subject in (before, after)
        )
        if span := _growth(old, new, frames):
            found.append((span[0], abs(new.value) - abs(old.value), name))
    for least, value, name in sorted(found, reverse=True):
        title = after.results.set_title(name)
        if least > check.allowed:
            reason = f"{title} got worse by {wording.number(value)}, beyond what is allowed"
            return replace(check, outcome="fail", reason=reason, worst_set=name)
        if least > 0 and value > check.allowed and check.outcome == "pass":
            reason = f"{title} got worse, perhaps beyond what is allowed: run more trials"
            return replace(check, outcome="inconclusive", reason=reason, worst_set=name)
    return check


def _growth(
    before: _Subject, after: _Subject, frames: tuple[ArmTrials, ArmTrials]
) -> Bounds | None:
    metric = after.metric
    gap = frames[0].difference(frames[1], metric, after.set)
    if gap.low is None:
        return None
    span = intervals.rescaled(gap, bounds=differences.span(metric.bounds), level=after.confidence)
    possible = after.possible[0] - before.possible[1], after.possible[1] - before.possible[0]
    return growth(before.span, after.span, _hull(span, possible))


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


def _trials(subject: _Subject) -> ArmTrials:
    return paired_trials(subject.results, [subject.arm])[subject.arm]


def _wanted(results: ProbeResults, rules: Rules) -> list[tuple[Metric, str]]:
    names = list(rules.sets or [ALL if results.pooled else EACH])
    if EACH in names:
        names += results.sets
    sets = [
        name
        for name in dict.fromkeys(names)
        if name in results.sets or (name == ALL and results.pooled)
    ]
    judged = {verdict.metric for verdict in results.verdicts}
    return [
        (metric, name)
        for metric in results.probe.metrics
        if metric.name in (rules.metrics or judged)
        for name in sets
    ]


def _refuse_nonsense(results: AuditResults, rules: Rules) -> None:
    if not _has_limit(results, rules) and rules.baseline is None:
        raise EvenhandError("Say what to check: --limit, --baseline, or both.")
    if rules.margin is not None and rules.baseline is None:
        raise EvenhandError("--margin needs --baseline.")
    if rules.margin is not None and not 0 <= rules.margin < float("inf"):
        raise EvenhandError(f"--margin must be a number of 0 or more, not {rules.margin}.")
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
