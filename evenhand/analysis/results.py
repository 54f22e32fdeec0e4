"""An audit's scores, comparisons and checks, computed once for each revision, and its verdicts."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from evenhand import probes
from evenhand.analysis import comparisons, scores, verdicts
from evenhand.analysis.comparisons import Side
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.errors import EvenhandError
from evenhand.core.trial import Arm, SetInfo
from evenhand.probekit.probe import Probe
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL, Comparison, Score
from evenhand.probekit.verdict import Verdict
from evenhand.store import cache, provenance, trials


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

    @property
    def verdicts(self) -> list[Verdict]:
        """Every probe's verdicts, the worst first."""
        found = [verdict for results in self.probes.values() for verdict in results.verdicts]
        return sorted(found, key=lambda verdict: verdict.severity)


def for_audit(audit: Audit, limit: float | None = None) -> AuditResults:
    """Return an audit's results, from the cache where possible. The store is only read.

    `limit` replaces the audit file's, on every probe.
    """
    if limit is not None and not 0 <= limit < math.inf:
        raise EvenhandError(f"The limit must be a number of 0 or more, not {limit}.")
    found = [
        replace(r, audit=audit, limit=r.limit if limit is None else limit)
        for r in cache.cached(audit, "results", lambda: _compute(audit))
    ]
    return AuditResults(audit, {r.name: replace(r, verdicts=verdicts.for_probe(r)) for r in found})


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
        one, other = (
            Side(
                found.checks[arm],
                scores.ArmTrials(frames[found.audit.id], arm, found.sets),
                _families(found.audit).get(arm.model),
            )
            for found, arm in ((first, a), (second, b))
        )
        names = one.trials.shared_sets(other.trials)
        return _differences(first.probe, one, other, names, first.sets, first.margin)

    key = first.name, a, second.audit.id, second.audit.revision, b
    return cache.cached(first.audit, key, compute)


def _compute(audit: Audit) -> list[ProbeResults]:
    stored, served = trials.arms(audit.id), provenance.versions(audit.id)
    found = [
        _probe_results(audit, probe, stored[name], served)
        for name, probe in probes.all_probes().items()
        if name in stored
    ]
    family = [row for results in found for row in results.comparisons]
    judged = comparisons.judged(family, provisional=audit.state == "running")
    return [replace(r, comparisons=[c for c in judged if c.probe == r.name]) for r in found]


def _probe_results(
    audit: Audit,
    probe: Probe[Any],
    stored: list[Arm],
    served: Mapping[tuple[str, Arm], tuple[str, ...]],
) -> ProbeResults:
    frame = trials.frame(audit.id, probe.name)
    sets = dict(audit.sets.get(probe.name, {}))
    sets |= {name: SetInfo(name, name) for name in frame["set"].unique() if name not in sets}
    options = audit.spec and audit.spec.entry(probe.name)
    planned = audit.spec.arms(options) if audit.spec and options else []
    arms = list(dict.fromkeys([*planned, *_in_order(stored)]))
    own = {arm: scores.ArmTrials(frame, arm, sets) for arm in arms}
    checks = {arm: own[arm].check(served.get((probe.name, arm), ())) for arm in arms}
    scored = [score for arm in arms for score in scores.arm_scores(probe, arm, own[arm])]

    fair, families = scores.comparable(probe, frame), _families(audit)
    paired = own if fair is frame else {arm: scores.ArmTrials(fair, arm, sets) for arm in arms}
    sides = {arm: Side(checks[arm], paired[arm], families.get(arm.model)) for arm in arms}
    margin = (options and options.margin) or probe.margin
    every_set = [*sets, *([ALL] if any(info.pooled for info in sets.values()) else [])]
    compared = []
    for a, b in comparisons.planned_pairs(arms, families):
        names = every_set if options else own[a].shared_sets(own[b])
        compared += _differences(probe, sides[a], sides[b], names, sets, margin)
    tables, limit = probe.tables(frame, sets), options.limit if options else None
    return ProbeResults(audit, probe, arms, sets, margin, scored, compared, checks, tables, limit)


def _differences(
    probe: Probe[Any],
    a: Side,
    b: Side,
    names: list[str],
    sets: Mapping[str, SetInfo],
    margin: float,
) -> list[Comparison]:
    pooled = [name for name in names if name != ALL and sets[name].pooled]
    return list(comparisons.differences(probe, a, b, names, pooled, margin))


def _families(audit: Audit) -> dict[str, str]:
    return {model.name: model.family for model in audit.models if model.family}


def _in_order(arms: list[Arm]) -> list[Arm]:
    """Loaded arms by model, with the least reasoning first, so that it is the baseline."""
    models = list(dict.fromkeys(arm.model for arm in arms))
    modes = list(dict.fromkeys(["off", "default", *wording.MODES, *(a.reasoning for a in arms)]))
    return sorted(arms, key=lambda arm: (models.index(arm.model), modes.index(arm.reasoning)))
