"""An audit's scores, comparisons and checks, computed once for each revision, and its verdicts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, cast

import pandas as pd

from evenhand import probes
from evenhand.analysis import caveats, changes, checks, comparisons, limits, scores, verdicts
from evenhand.analysis.changes import Change
from evenhand.analysis.comparisons import Side
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.errors import EvenhandError
from evenhand.core.trial import Arm, SetInfo
from evenhand.probekit.probe import Probe
from evenhand.probekit.protocols import FitsTrials
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL, Comparison, Score
from evenhand.probekit.verdict import Verdict
from evenhand.store import cache, items, provenance, trials
from evenhand.store.connection import connect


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


def for_audit(audit: Audit, limit: limits.Given = None) -> AuditResults:
    """Return an audit's results, from the cache where possible. The store is only read.

    `limit` replaces those that the audit keeps, and those of its file.
    """
    found = cache.cached(audit, "results", lambda: _compute(audit))
    given = limits.resolve(limit, [results.probe for results in found])
    return AuditResults(audit, {r.name: _judged(replace(r, audit=audit), given) for r in found})


def for_arm(audit: Audit, probe: Probe[Any], arm: Arm, frame: pd.DataFrame) -> ProbeResults:
    """Return one arm's results on the trials in `frame`."""
    frame = _without_copies(frame, items.copies(audit.id, probe.name))
    cached = provenance.cached(audit.id)
    return _judged(_probe_results(audit, probe, [arm], frame, {}, cached), {})


def _judged(results: ProbeResults, given: Mapping[str, float]) -> ProbeResults:
    """Return results with their limits, caveats and verdicts."""
    audit, primary = results.audit, results.probe.primary
    entry = audit.spec and audit.spec.entry(results.name)
    own: dict[str, float] = {}
    for source in (entry.limit if entry else None, audit.details.limits, given):
        own |= limits.stored(source, primary)
    # A metric that no arm was asked about has no verdict.
    asked = {score.metric for score in results.scores if score.trials}
    metrics = [metric for metric in primary if metric.name in asked] or primary
    results = caveats.added(replace(results, limits=own), metrics)
    return replace(results, verdicts=verdicts.for_probe(results, metrics))


def paired_trials(results: ProbeResults, arms: Iterable[Arm]) -> dict[Arm, scores.ArmTrials]:
    """Read the trials on which these arms can be compared with others."""
    frame = scores.comparable(probes.get(results.name), _frame(results.audit, results.name))
    return _by_arm(results.audit, results.name, frame, arms, results.sets)


def between(first: AuditResults, second: AuditResults) -> list[Comparison]:
    """The second audit against the first, as one family of tests."""
    family = [
        row
        for name, one in first.probes.items()
        if (other := second.probes.get(name))
        for row in unplanned(one, other, comparisons.matching_pairs(one.arms, other.arms))
    ]
    if not family:
        raise EvenhandError(
            f"{first.audit.name} and {second.audit.name} share no probe and set to compare on."
        )
    running = "running" in (first.audit.state, second.audit.state)
    return comparisons.judged(family, provisional=running)


def compare(first: ProbeResults, a: Arm, second: ProbeResults, b: Arm) -> list[Change]:
    """Compare any two arms. An unplanned pair joins the first audit's family for its correction."""
    planned = for_audit(first.audit).comparisons
    if first.audit.id == second.audit.id:
        if rows := [c for c in planned if (c.probe, c.a, c.b) == (first.name, a, b)]:
            return changes.grouped(first, second, rows)
        planned = [c for c in planned if (c.probe, c.a, c.b) != (first.name, b, a)]
    provisional = first.provisional or second.provisional
    family = [*planned, *unplanned(first, second, [(a, b)])]
    rows = comparisons.judged(family, provisional=provisional)[len(planned) :]
    return changes.grouped(first, second, rows)


def unplanned(
    first: ProbeResults, second: ProbeResults, pairs: list[tuple[Arm, Arm]]
) -> list[Comparison]:
    """Return the differences between arms of `first` and arms of `second`, without verdicts."""
    probe = cast(Probe[Any], min(second.probe, first.probe, key=lambda one: len(one.metrics)))
    same_audit = first.audit.id == second.audit.id

    def compute() -> list[Comparison]:
        ours = _sides(first, [a for a, _ in pairs] + [b for _, b in pairs if same_audit])
        theirs = ours if same_audit else _sides(second, [b for _, b in pairs])
        found = []
        for a, b in pairs:
            names = ours[a].trials.shared_sets(theirs[b].trials)
            found += _differences(probe, ours[a], theirs[b], names, first.sets, first.margin)
        return found

    key = first.name, pairs, second.audit.id, second.audit.revision
    return cache.cached(first.audit, key, compute) if pairs else []


def _sides(results: ProbeResults, arms: list[Arm]) -> dict[Arm, Side]:
    families = _families(results.audit)
    return {
        arm: Side(results.checks[arm], own, families.get(arm.model))
        for arm, own in paired_trials(results, arms).items()
    }


def _by_arm(
    audit: Audit, probe: str, frame: pd.DataFrame, arms: Iterable[Arm], sets: Mapping[str, SetInfo]
) -> dict[Arm, scores.ArmTrials]:
    return {arm: scores.ArmTrials(frame, arm, sets, bool(audit.stop(probe, arm))) for arm in arms}


def _arms(audit: Audit, probe: str, stored: list[Arm]) -> list[Arm]:
    """Return the planned arms in the audit file's order, then any others."""
    options = audit.spec and audit.spec.entry(probe)
    planned = audit.spec.arms(options) if audit.spec and options else []
    return list(dict.fromkeys([*planned, *_in_order(stored)]))


def _frame(audit: Audit, probe: str) -> pd.DataFrame:
    with connect():
        return _without_copies(trials.frame(audit.id, probe), items.copies(audit.id, probe))


def _without_copies(frame: pd.DataFrame, copies: Mapping[tuple[str, str], str]) -> pd.DataFrame:
    """Give items that have the same words one cluster and one `original`, as they are one case."""
    if not copies:
        return frame.assign(original=frame["item"])
    places = zip(frame["set"], frame["item"], strict=True)
    frame = frame.assign(original=[copies.get(place, place[1]) for place in places])
    alike = frame.groupby(["set", "original"], observed=True)
    return frame.assign(cluster=alike["cluster"].transform("first"))


def _compute(audit: Audit) -> list[ProbeResults]:
    known = probes.all_probes()
    with connect():
        stored, served = trials.arms(audit.id), provenance.versions(audit.id)
        cached = provenance.cached(audit.id)
        is_routed = any(model.model.startswith("openrouter/") for model in audit.models)
        hosts = provenance.hosts(audit.id) if is_routed else {}
        frames = {name: _frame(audit, name) for name in known if name in stored}
    found = [
        _probe_results(audit, known[name], _arms(audit, name, stored[name]), frame, served, cached)
        for name, frame in frames.items()
    ]
    found = [replace(r, checks=checks.with_hosts(r.checks, hosts)) for r in found]
    family = [row for results in found for row in results.comparisons]
    judged = comparisons.judged(family, provisional=audit.state == "running")
    return [replace(r, comparisons=[c for c in judged if c.probe == r.name]) for r in found]


def _probe_results(
    audit: Audit,
    probe: Probe[Any],
    arms: list[Arm],
    frame: pd.DataFrame,
    served: Mapping[tuple[str, Arm], tuple[str, ...]],
    cached: Mapping[tuple[str, Arm], int],
) -> ProbeResults:
    probe = probe.fitted(frame) if isinstance(probe, FitsTrials) else probe
    sets = dict(audit.sets.get(probe.name, {}))
    sets |= {name: SetInfo(name, name) for name in frame["set"].unique() if name not in sets}
    options = audit.spec and audit.spec.entry(probe.name)
    own = _by_arm(audit, probe.name, frame, arms, sets)
    checked = {
        arm: checks.for_arm(probe, arm, own[arm].every, served.get(key, ()), cached.get(key, 0))
        for arm in arms
        for key in [(probe.name, arm)]
    }
    scored = [score for arm in arms for score in scores.arm_scores(probe, arm, own[arm])]

    fair, families = scores.comparable(probe, frame), _families(audit)
    paired = own if fair is frame else _by_arm(audit, probe.name, fair, arms, sets)
    sides = {arm: Side(checked[arm], paired[arm], families.get(arm.model)) for arm in arms}
    margin = (options and options.margin) or probe.margin
    every_set = [*sets, *([ALL] if any(info.pooled for info in sets.values()) else [])]
    compared = []
    for a, b in comparisons.planned_pairs(arms, families):
        names = every_set if options else own[a].shared_sets(own[b])
        compared += _differences(probe, sides[a], sides[b], names, sets, margin)
    tables = probe.tables(frame, sets)
    return ProbeResults(audit, probe, arms, sets, margin, scored, compared, checked, tables)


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
