"""An audit's findings with the views that back them: a chapter for each probe and analysis."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from evenhand.analysis import caveats, checks, findings
from evenhand.analysis.results import AuditResults
from evenhand.behaviours import views as behaviour_views
from evenhand.charts.views import Chart, View


@dataclass(frozen=True)
class Chapter:
    title: str
    about: str
    findings: Sequence[str]
    notes: Sequence[str]
    """Caveats on its findings."""
    views: Sequence[View]

    def name(self, view: View) -> str:
        """Return a view's name in the list of views that the user can omit."""
        return f"{self.title}: {view.title}"

    def without(self, names: Collection[str]) -> "Chapter":
        return replace(self, views=[view for view in self.views if self.name(view) not in names])


def build(results: AuditResults) -> list[Chapter]:
    chapters = [
        Chapter(
            probe.probe.title,
            probe.probe.summary,
            findings.sentences(probe),
            caveats.for_probe(probe),
            [*probe.probe.views(probe), *checks.views(probe)],
        )
        for probe in results.probes.values()
    ]
    return chapters + [
        Chapter(title, part.basis, [part.finding], part.notes, part.views)
        for title, part in behaviour_views.parts(results.audit).items()
    ]


def charts(results: AuditResults) -> list[Chart]:
    return [view for chapter in build(results) for view in chapter.views if isinstance(view, Chart)]
