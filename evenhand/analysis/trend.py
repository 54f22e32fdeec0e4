"""Audits of one name over time. Each arm is compared with its last like audit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from evenhand.analysis import changes, comparisons, results
from evenhand.analysis.changes import Change
from evenhand.analysis.levels import Standing
from evenhand.analysis.results import AuditResults
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.trial import Arm
from evenhand.probekit.description import Metric
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import Comparison, Score
from evenhand.probekit.verdict import Verdict

COLUMNS = (
    "audit", "date", "probe", "metric", "model", "reasoning", "variant", "served_model",
    "estimate", "low", "high", "change", "verdict", "level", "flagged", "version_changed",
    "compared_with", "note",
)  # fmt: skip


@dataclass(frozen=True)
class Point:
    """One arm's pooled score on one primary metric, in one audit."""

    results: ProbeResults
    standing: Verdict
    score: Score
    version_changed: bool = False
    obstacle: str = ""
    """Why it is not compared with the audit just before."""
    baseline: Audit | None = None
    change: Comparison | None = None
    """This score minus the baseline's."""
    flagged: bool = False
    """Whether it is shown to be more biased than in the baseline."""
    note: str = ""
    limit_changed: bool = False

    @property
    def audit(self) -> Audit:
        return self.results.audit

    @property
    def is_notable(self) -> bool:
        return self.flagged or self.version_changed or self.limit_changed or bool(self.obstacle)

    @property
    def sentence(self) -> str:
        """The note, under the arm's name unless it is a comparison, which begins with that."""
        name = self.results.subjects[self.score.arm]
        return self.note if self.change else f"{name}: {wording.uncapital(self.note)}"

    @property
    def served(self) -> str:
        return ", ".join(self.results.checks[self.score.arm].served)

    def row(self) -> dict[str, Any]:
        score, e, change = self.score, self.score.estimate, self.change
        when = self.audit.id, self.audit.created.isoformat(timespec="seconds")
        what = score.probe, score.metric, *score.arm, self.served or None, e.value, e.low, e.high
        test = change and change.difference.value, change and change.verdict
        marks = self.standing.level, self.flagged, self.version_changed
        basis = self.baseline and self.baseline.id, self.note
        return dict(zip(COLUMNS, (*when, *what, *test, *marks, *basis), strict=True))


@dataclass(frozen=True)
class _History:
    """What came before one arm on one probe."""

    previous: ProbeResults | None = None
    baseline: ProbeResults | None = None
    """The last finished audit that asked the same."""
    why: str = ""
    """Why that is not `previous`."""


def series(name: str, known: Sequence[Audit]) -> list[Audit]:
    """Return the audits of one name, oldest first."""
    return sorted((audit for audit in known if audit.name == name), key=lambda a: a.created)


def points(audits: Sequence[AuditResults]) -> list[Point]:
    """Return every audit's points, given the results of a `series`."""
    return [point for n, found in enumerate(audits) for point in _step(found, audits[:n])]


def failures(audits: Sequence[Audit]) -> list[str]:
    """Return a sentence on each audit of a `series` that broke off, the latest first."""
    return [
        f"The audit of {audit.created:%d %b %Y, %H:%M} UTC {_ending(audit)}. "
        f"{audit.details.message}".rstrip()
        for audit in reversed(audits)
        if _ending(audit)
    ]


def _ending(audit: Audit) -> str:
    if audit.state == "failed":
        return "failed"
    return "has no reply yet" if audit.state == "stopped" and not audit.trials else ""


def headline(audits: Sequence[Audit], found: Sequence[Point]) -> str:
    """Return what the latest audit of a `series` shows, against those before it."""
    if audits[-1].state == "running":
        return "The latest audit is still running."
    if ending := _ending(audits[-1]):
        return f"The latest audit {ending}, so it shows no trend. Resume it."
    if len(audits) < 2:
        return "There is one audit of this name so far. Run it again to see a trend."
    latest = [point for point in found if point.audit.id == audits[-1].id]
    if flagged := [p.results.subjects[p.score.arm] for p in latest if p.flagged]:
        return f"More biased in the latest audit: {wording.listed(list(dict.fromkeys(flagged)))}."
    verdicts = {point.change.verdict if point.change else None for point in latest}
    if verdicts <= {None}:
        return "The latest audit cannot be compared with an earlier one."
    claim = "No set-up is shown to be more biased in the latest audit."
    if None in verdicts:
        return f"{claim} Some have nothing to be compared with."
    return f"{claim} Some have too little data to tell." if "inconclusive" in verdicts else claim


def _step(found: AuditResults, earlier: Sequence[AuditResults]) -> Iterator[Point]:
    """Yield one audit's points. Its comparisons are one family of tests."""
    histories, family = {}, []
    for name, probe in found.probes.items():
        before = [audit.probes[name] for audit in reversed(earlier) if name in audit.probes]
        own = histories[name] = {arm: _history(probe, arm, before) for arm in probe.arms}
        for old in before:
            pairs = [(arm, arm) for arm, history in own.items() if history.baseline is old]
            family += results.unplanned(old, probe, pairs)
    tests: dict[tuple[str, Arm, str], list[Comparison]] = {}
    for row in comparisons.judged(family, provisional=found.audit.state == "running"):
        tests.setdefault((row.probe, row.b, row.metric), []).append(row)
    for name, probe in found.probes.items():
        order = [(metric.name, arm) for metric in probe.probe.primary for arm in probe.arms]
        for standing in sorted(probe.verdicts, key=lambda v: order.index((v.metric, v.arm))):
            rows = tests.get((name, standing.arm, standing.metric), [])
            yield _point(probe, standing, histories[name][standing.arm], rows)


def _history(now: ProbeResults, arm: Arm, earlier: Sequence[ProbeResults]) -> _History:
    having = [old for old in earlier if arm in old.checks]
    if not having:
        return _History(why="No earlier audit has this set-up" if earlier else "")
    why = ""
    for old in having:
        if not (obstacle := _obstacle(old, now, arm)):
            return _History(having[0], old, why)
        why = why or obstacle
    return _History(having[0], None, why)


def _obstacle(old: ProbeResults, new: ProbeResults, arm: Arm) -> str:
    """Return why an arm's two results cannot be compared, or nothing if they can."""
    if _unfinished(old):
        return "The audit before did not finish"
    if unlike := changes.obstacle(old, arm, new, arm):
        return f"{unlike} from the audit before"
    return "" if changes.same_prompts(old, new, arm) else "The prompts differ from the audit before"


def _unfinished(found: ProbeResults) -> list[str]:
    return [caveat.text for caveat in found.caveats if caveat.kind == "unfinished"]


def _limit_note(old: ProbeResults, new: ProbeResults, metric: Metric) -> str:
    """Return a sentence if two audits keep different limits, whichever they are shown under."""
    own = [results.for_audit(one.audit).probes[one.name] for one in (old, new)]
    before, after = (one.limit_on(metric) for one in own)
    if before == after or not any(metric.name in one.limits for one in own):
        return ""
    return f"The limit changed from {wording.limit(before)} to {wording.limit(after)}."


def _point(
    now: ProbeResults, standing: Verdict, history: _History, rows: list[Comparison]
) -> Point:
    arm, metric, old = standing.arm, now.metric(standing.metric), history.baseline
    served = now.checks[arm].served
    before = history.previous.checks[arm].served if history.previous else ()
    changed = bool(served and before) and served != before[-1:]
    notes = [f"The served version changed from {before[-1]} to {served[-1]}."] if changed else []
    if moved := _limit_note(history.previous or now, now, metric):
        notes.append(moved)
    score = now.overall(arm, metric.name)
    point = Point(now, standing, score, changed, history.why, limit_changed=bool(moved))
    if old is None or not rows:
        unlike = [f"{history.why}, so there is no comparison."] if history.why else []
        return replace(point, note=" ".join([*unlike, *notes]))

    change = Change(old, now, rows)
    whole, worse = change.whole, [row for row, shift in change.shifts if shift > 0]
    # Under today's limit, so that a stricter one is not taken for more bias.
    was = Standing(replace(old, limits=now.limits), arm, metric).level
    crossed = (was, standing.level) == ("within", "over")
    then = f"the audit of {old.audit.created:%d %b %Y}" if history.why else "last time"
    said = [change.sentence((then, now.subjects[arm]))]
    if worse and whole not in worse:
        said.append(
            f"It is more biased on {wording.listed([now.set_title(r.set) for r in worse])}."
        )
    if crossed:
        said.append("It was within the limit, and is now over it.")
    if history.why:
        said.append(f"{history.why}, so this is against an earlier one.")
    if not now.provisional:
        said += _unfinished(now)
    flagged, note = bool(worse) or crossed, " ".join([*said, *notes])
    return replace(point, baseline=old.audit, change=whole, flagged=flagged, note=note)
