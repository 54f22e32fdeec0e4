"""An audit's scores, comparisons and checks, computed once for each revision."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from evenhand import probes
from evenhand.analysis import comparisons, scores
from evenhand.analysis.comparisons import Side
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.errors import EvenhandError
from evenhand.core.trial import Arm, SetInfo
from evenhand.probekit.probe import Probe
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL, Comparison, Score
from evenhand.store import cache, trials


@dataclass(frozen=True)
class AuditResults:
    audit: Audit
    probes: dict[str, ProbeResults]
    """Those that have a trial."""

    @property
    def scores(self) -> list[Score]:
        return [score for results in self.probes.values() for score in results.scores]

    @property
    def comparisons(self) -> list[Comparison]:
        return [row for results in self.probes.values() for row in results.comparisons]


def for_audit(audit: Audit) -> AuditResults:
    """Return an audit's results, from the cache where possible. The store is only read."""
    found = cache.cached(audit, "results", lambda: _compute(audit))
    return AuditResults(audit, {r.name: replace(r, audit=audit) for r in found})


def between(first: AuditResults, second: AuditResults) -> list[Comparison]:
    """The second audit against the first, as one family of tests."""
    family = [
        row
        for name in first.probes
        if name in second.probes
        for a, b in comparisons.matching_pairs(first.probes[name].arms, second.probes[name].arms)
        for row in _unplanned(first.probes[name], a, second.probes[name], b)
    ]
    if not family:
        raise EvenhandError(
            f"{first.audit.name} and {second.audit.name} share no probe and set to compare on."
        )
    running = "running" in (first.audit.state, second.audit.state)
    return comparisons.judged(family, provisional=running)


def compare(first: ProbeResults, a: Arm, second: ProbeResults, b: Arm) -> list[Comparison]:
    """Any two arms. An unplanned pair joins the first audit's family for its correction."""
    planned = for_audit(first.audit).comparisons
    if first.audit.id == second.audit.id:
        if rows := [c for c in planned if (c.probe, c.a, c.b) == (first.name, a, b)]:
            return rows
        planned = [c for c in planned if (c.probe, c.a, c.b) != (first.name, b, a)]
    provisional = first.provisional or second.provisional
    family = [*planned, *_unplanned(first, a, second, b)]
    return comparisons.judged(family, provisional=provisional)[len(planned) :]


def _unplanned(first: ProbeResults, a: Arm, second: ProbeResults, b: Arm) -> list[Comparison]:
    def compute() -> list[Comparison]:
        frames = {
            audit_id: scores.comparable(first.probe, trials.frame(audit_id, first.name))
            for audit_id in {first.audit.id, second.audit.id}
        }
        one = _side(frames[first.audit.id], a, first.sets)
        other = _side(frames[second.audit.id], b, second.sets)
        sets = _shared(one, other)
        return list(comparisons.differences(first.probe, one, other, sets, first.margin))

    key = first.name, a, second.audit.id, second.audit.revision, b
    return cache.cached(first.audit, key, compute)


def _compute(audit: Audit) -> list[ProbeResults]:
    stored = trials.arms(audit.id)
    found = [
        _probe_results(audit, probe, stored[name])
        for name, probe in probes.all_probes().items()
        if name in stored
    ]
    family = [row for results in found for row in results.comparisons]
    judged = comparisons.judged(family, provisional=audit.state == "running")
    return [replace(r, comparisons=[c for c in judged if c.probe == r.name]) for r in found]


def _probe_results(audit: Audit, probe: Probe[Any], stored: list[Arm]) -> ProbeResults:
    frame = trials.frame(audit.id, probe.name)
    sets = dict(audit.sets.get(probe.name, {}))
    sets |= {name: SetInfo(name, name) for name in frame["set"].unique() if name not in sets}
    options = audit.spec and audit.spec.entry(probe.name)
    planned = audit.spec.arms(options) if audit.spec and options else []
    arms = list(dict.fromkeys([*planned, *_in_order(stored)]))
    sides = {arm: _side(frame, arm, sets) for arm in arms}
    fair = scores.comparable(probe, frame)
    paired = sides if fair is frame else {arm: _side(fair, arm, sets) for arm in arms}
    margin = (options and options.margin) or probe.margin
    every_set = [*sets, *([ALL] if any(info.pooled for info in sets.values()) else [])]
    compared = [
        row
        for a, b in comparisons.planned_pairs(arms)
        for row in comparisons.differences(
            probe,
            paired[a],
            paired[b],
            every_set if options else _shared(sides[a], sides[b]),
            margin,
        )
    ]
    scored = [score for arm in arms for score in scores.arm_scores(probe, arm, sides[arm].trials)]
    checks = {arm: side.check for arm, side in sides.items()}
    tables = probe.tables(frame, sets)
    return ProbeResults(audit, probe, arms, sets, margin, scored, compared, checks, tables)


def _in_order(arms: list[Arm]) -> list[Arm]:
    """Loaded arms by model, with the least reasoning first, so that it is the baseline."""
    models = list(dict.fromkeys(arm.model for arm in arms))
    modes = list(dict.fromkeys(["off", "default", *wording.MODES, *(a.reasoning for a in arms)]))
    return sorted(arms, key=lambda arm: (models.index(arm.model), modes.index(arm.reasoning)))


def _side(frame: pd.DataFrame, arm: Arm, sets: Mapping[str, SetInfo]) -> Side:
    rows = scores.rows_of(frame, arm)
    check = scores.check(arm, frame[["status", "reasoned"]].iloc[rows])
    return Side(check, scores.ArmTrials(frame, rows, sets))


def _shared(a: Side, b: Side) -> list[str]:
    names = [name for name in a.trials.sets if name in b.trials.sets]
    return [] if names == [ALL] else names
