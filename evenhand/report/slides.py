"""An audit as slides, each with one finding and its chart."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from evenhand.analysis.results import AuditResults
from evenhand.behaviours import views as behaviour_views
from evenhand.charts import frame, panels, standalone
from evenhand.charts.views import Chart, TrialLink
from evenhand.probekit import standard
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL
from evenhand.probekit.verdict import Verdict

WIDTHS = range(960, 1600, 40)
"""A slide is laid out at the least of these that holds its chart, then scaled to the screen."""
CHART_BOX = 0.92, 0.32
"""The width and height of its chart, as shares of that width."""


@dataclass(frozen=True)
class Slide:
    topic: str
    finding: str
    cautions: Sequence[str]
    link: TrialLink
    charts: Callable[[], Iterator[Chart]]
    """Candidate charts, the most detailed first."""

    def staged(self) -> tuple[Chart | None, int]:
        """Return the first chart that fits, in columns if needed, and the slide's width."""
        for chart in self.charts():
            for width in WIDTHS:
                across, down = (round(share * width) for share in CHART_BOX)
                if spec := _fitted(standalone.at_width(chart, across), down):
                    fitted = partial(chart.drawing._replace, spec=spec)
                    return replace(chart, draw=fitted), width
        return None, WIDTHS[0]


def deck(results: AuditResults) -> list[Slide]:
    slides = [
        Slide(
            probe.probe.title,
            verdict.sentence,
            [verdict.warning] if verdict.warning else [],
            standard.link(
                probe, verdict.arm, verdict.worst_set or ALL, probe.metric(verdict.metric).where
            ),
            partial(_backing, probe, verdict),
        )
        for probe in results.probes.values()
        for verdict in probe.verdicts
    ]
    for title, part in behaviour_views.parts(results.audit).items():
        charts = [view for view in part.views if isinstance(view, Chart)][:1]
        if charts and part.link:
            cautions = [*part.notes, part.basis]
            slides.append(Slide(title, part.finding, cautions, part.link, charts.__iter__))
    return slides


def _backing(results: ProbeResults, verdict: Verdict) -> Iterator[Chart]:
    own, metric = results.narrowed([verdict.arm]), results.metric(verdict.metric)
    yield standard.by_set(own, metric)
    yield standard.by_set(own, metric, [verdict.worst_set or ALL], metric.title)


def _fitted(whole: frame.Spec, height: int) -> frame.Spec | None:
    for count in (1, 2):
        spec = panels.side_by_side(whole, count)
        if spec and spec["layout"]["height"] <= height:
            roomy = min(height, spec["layout"]["height"] + panels.plot_height(spec))
            return spec | {"layout": spec["layout"] | {"height": round(roomy)}}
    return None
