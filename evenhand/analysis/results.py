"""An audit's scores, comparisons and checks, computed once for each revision."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import pandas as pd

from evenhand import probes, sharing, wording
from evenhand.analysis import cache, comparisons, scores
from evenhand.analysis.comparisons import Side
from evenhand.analysis.rows import ALL, ArmCheck, Comparison, Score
from evenhand.downloads import DownloadError
from evenhand.errors import EvenhandError
from evenhand.probes.base import Metric, Probe
from evenhand.probes.trial import Arm, SetInfo
from evenhand.store import audits, trials
from evenhand.store.audits import Audit


@dataclass(frozen=True)
class ProbeResults:
    audit: Audit
    name: str
    arms: list[Arm]
    """In the audit's order."""
    sets: dict[str, SetInfo]
    margin: float
    scores: list[Score]
    """Every arm, set and metric that has a trial, with the pooled set `ALL`."""
    comparisons: list[Comparison]
    """The planned pairs of arms, on the primary metrics."""
    checks: dict[Arm, ArmCheck]
    tables: dict[str, pd.DataFrame]
    """From `Probe.tables`."""

    @property
    def probe(self) -> Probe[Any]:
        return probes.get(self.name)

    @property
    def provisional(self) -> bool:
        return self.audit.state == "running"

    @property
    def origin(self) -> str:
        return origin(self.audit)

    @cached_property
    def names(self) -> dict[Arm, str]:
        """Each arm in the fewest words that tell it from the others."""
        return wording.arm_names(self.arms, self.probe.variants)

    @property
    def models(self) -> list[str]:
        """The models' short names."""
        return list(wording.model_names(arm.model for arm in self.arms).values())

    @property
    def pooled(self) -> list[str]:
        """The sets that count towards `ALL`."""
        return [name for name, info in self.sets.items() if info.pooled]

    @property
    def pairs(self) -> list[tuple[Arm, Arm]]:
        return list(dict.fromkeys((row.a, row.b) for row in self.comparisons))

    def metric(self, name: str) -> Metric:
        return next(metric for metric in self.probe.metrics if metric.name == name)

    def score(self, arm: Arm, set_name: str, metric: str) -> Score | None:
        return self._by_key.get((arm, set_name, metric))

    def set_title(self, name: str) -> str:
        """For a set, the pooled row or a contrast."""
        if name != ALL:
            return self.sets[name].title if name in self.sets else wording.capital(name)
        return self.sets[self.pooled[0]].title if len(self.pooled) == 1 else "Overall"

    def narrowed(self, arms: Sequence[Arm] = (), sets: Sequence[str] = ()) -> ProbeResults:
        """Fewer rows to show. No figure changes: the pooled row and Holm's family stay whole."""
        hidden = set(self.sets) - set(sets or self.sets)
        shown = set(arms or self.arms)
        return replace(
            self,
            scores=[s for s in self.scores if s.arm in shown and s.set not in hidden],
            comparisons=[
                c for c in self.comparisons if {c.a, c.b} <= shown and c.set not in hidden
            ],
        )

    @cached_property
    def _by_key(self) -> dict[tuple[Arm, str, str], Score]:
        return {(score.arm, score.set, score.metric): score for score in self.scores}


@dataclass(frozen=True)
class AuditResults:
    audit: Audit
    probes: dict[str, ProbeResults]
    """Those that have a trial."""
    waiting: str = ""
    """Why some trials are not scored yet: a download is missing."""

    @property
    def scores(self) -> list[Score]:
        return [score for results in self.probes.values() for score in results.scores]

    @property
    def comparisons(self) -> list[Comparison]:
        return [row for results in self.probes.values() for row in results.comparisons]


def of(audit: Audit) -> AuditResults:
    waiting = ""
    if audit.state != "running" and not sharing.read_only():
        revision, waiting = _rescore(audit.id, audit.revision, int(time.time() / 300))
        audit = replace(audit, revision=revision)
    found = cache.cached(audit, "results", lambda: _compute(audit))
    return AuditResults(audit, {r.name: replace(r, audit=audit) for r in found}, waiting)


def origin(audit: Audit) -> str:
    """The line that stays on every chart of an audit."""
    kind = "Run elsewhere" if audit.details.get("imported") and audit.origin == "run" else ""
    line = f"{kind or wording.ORIGINS[audit.origin]}: {audit.name}, {audit.created:%d %b %Y}."
    if audit.state == "running":
        line += " Provisional: still running."
    return f"{line} {audit.details.get('credit', '')}".rstrip()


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
    planned = of(first.audit).comparisons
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
            audit_id: first.probe.comparable(trials.frame(audit_id, first.name))
            for audit_id in {first.audit.id, second.audit.id}
        }
        one = _side(frames[first.audit.id], a, first.sets)
        other = _side(frames[second.audit.id], b, second.sets)
        sets = _shared(one, other)
        return list(comparisons.differences(first.probe, one, other, sets, first.margin))

    key = first.name, a, second.audit.id, second.audit.revision, b
    return cache.cached(first.audit, key, compute)


@lru_cache(maxsize=256)
def _rescore(audit_id: str, revision: int, _period: int) -> tuple[int, str]:
    """Bring old parses up to date. A missing download is tried again in the next period."""
    from evenhand.ingest import rescore

    try:
        return (audits.get(audit_id).revision if rescore(audit_id) else revision), ""
    except DownloadError as error:
        return audits.get(audit_id).revision, str(error)


def _compute(audit: Audit) -> list[ProbeResults]:
    stored = trials.arms(audit.id)
    planned = {entry["probe"]: entry for entry in (audit.spec or {}).get("probes", [])}
    found = [
        _of_probe(audit, probe, stored[name], planned.get(name))
        for name, probe in probes.all_probes().items()
        if name in stored
    ]
    family = [row for results in found for row in results.comparisons]
    judged = comparisons.judged(family, provisional=audit.state == "running")
    return [replace(r, comparisons=[c for c in judged if c.probe == r.name]) for r in found]


def _of_probe(
    audit: Audit, probe: Probe[Any], stored: list[Arm], options: Mapping[str, Any] | None
) -> ProbeResults:
    frame = trials.frame(audit.id, probe.name)
    sets = dict(audit.sets.get(probe.name, {}))
    sets |= {name: SetInfo(name, name) for name in frame["set"].unique() if name not in sets}
    arms = list(dict.fromkeys([*_planned_arms(audit, options), *_in_order(stored)]))
    sides = {arm: _side(frame, arm, sets) for arm in arms}
    fair = probe.comparable(frame)
    paired = sides if fair is frame else {arm: _side(fair, arm, sets) for arm in arms}
    margin = (options or {}).get("margin") or probe.margin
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
    scored = [score for arm in arms for score in scores.of_arm(probe, arm, sides[arm].trials)]
    checks = {arm: side.check for arm, side in sides.items()}
    tables = probe.tables(frame, sets)
    return ProbeResults(audit, probe.name, arms, sets, margin, scored, compared, checks, tables)


def _planned_arms(audit: Audit, options: Mapping[str, Any] | None) -> list[Arm]:
    from evenhand import audit_file

    if not (audit.spec and options):
        return []
    spec = audit_file.parse(audit.spec)
    return spec.arms(next(entry for entry in spec.probes if entry.probe == options["probe"]))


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
