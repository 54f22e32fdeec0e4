"""The report's appendix: a chapter for each probe, and for each analysis of behaviours."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from evenhand import probes
from evenhand.analysis import case_changes, findings, fixes, views
from evenhand.analysis.results import AuditResults
from evenhand.behaviours import views as behaviour_views
from evenhand.charts.views import Chart, View
from evenhand.probekit.results import ProbeResults
from evenhand.report import choices

CROWD = 8
"""The most arms that a chart can tell apart by colour."""
_WORST_OF_A_CROWD = 4
_MOST_CHANGES = 8


@dataclass(frozen=True)
class Chapter:
    title: str
    about: str
    findings: Sequence[str]
    """What it shows besides its verdicts."""
    notes: Sequence[str]
    """Caveats on its findings."""
    views: Sequence[View]
    results: ProbeResults | None = None
    """None for an analysis of behaviours."""

    def name(self, view: View) -> str:
        return choices.view_name(self.title, view)

    def without(self, names: Collection[str]) -> "Chapter":
        return replace(self, views=[view for view in self.views if self.name(view) not in names])


def build(results: AuditResults) -> list[Chapter]:
    """Return the probes' chapters, the one with the worst verdict first, then the analyses'."""
    order = dict.fromkeys([*(verdict.probe for verdict in results.verdicts), *results.probes])
    return [_for_probe(results.probes[name]) for name in order] + [
        Chapter(title, part.basis, [f"{part.headline} {part.finding}"], part.notes, part.views)
        for title, part in behaviour_views.parts(results.audit).items()
    ]


def charts(results: AuditResults) -> list[Chart]:
    return [view for chapter in build(results) for view in chapter.views if isinstance(view, Chart)]


def _for_probe(results: ProbeResults) -> Chapter:
    compared = findings.compared(results)
    changes = [sentence for _, sentence in compared]
    if changes[_MOST_CHANGES:]:
        changes[_MOST_CHANGES:] = [f"The tables hold all {len(changes):,} comparisons."]
    changes = [*fixes.for_probe(results), *changes]
    shown = views.for_probe(results) if len(results.arms) <= CROWD else _of_a_crowd(results)
    for change, _ in compared[:1]:
        shown += case_changes.views(results, change.whole)
    probe = results.probe
    return Chapter(probe.title, probe.summary, changes, results.warnings, shown, results)


def _of_a_crowd(results: ProbeResults) -> list[View]:
    """Return a ranking of all arms, the probe's charts for the worst few, and its whole tables."""
    worst = list(dict.fromkeys(verdict.arm for verdict in results.verdicts))[:_WORST_OF_A_CROWD]
    judged = {verdict.metric for verdict in results.verdicts}
    only = f"Only the {len(worst)} worst of {len(results.arms)} model set-ups are drawn."
    return [
        *(views.ranking(results, m) for m in results.probe.primary if m.name in judged),
        *(
            replace(view, subtitle=f"{only} {view.subtitle}") if view.verdict else view
            for view in views.for_probe(results.narrowed(worst))
            if isinstance(view, Chart)
        ),
        *(view for view in probes.get(results.name).views(results) if not isinstance(view, Chart)),
    ]
