"""A probe's charts and tables, each chart with the verdict that it must carry when exported."""

from dataclasses import replace

from evenhand import probes
from evenhand.analysis import check_charts
from evenhand.charts import palette
from evenhand.charts.dots import Dot, dot_chart
from evenhand.charts.palette import Series
from evenhand.charts.views import Chart, View
from evenhand.core import wording
from evenhand.probekit import standard
from evenhand.probekit.description import Metric
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL


def for_probe(results: ProbeResults) -> list[View]:
    """Return the probe's own views, then the checks. A published figure carries no verdict."""
    line = standard.verdict_line(results, results.verdicts)
    return [
        replace(view, verdict=line)
        if isinstance(view, Chart) and not view.verdict and results.origin in view.origin
        else view
        for view in (*probes.get(results.name).views(results), *check_charts.views(results))
    ]


def ranking(results: ProbeResults, metric: Metric, most: int | None = None) -> Chart:
    """Chart the `most` worst verdicts on `metric`, a row for each, at its worst set's score."""
    every = [verdict for verdict in results.verdicts if verdict.metric == metric.name]
    shown, limit, noun = every[:most], results.limit_on(metric), results.probe.sets.noun
    several_sets = len(results.pooled) > 1
    dots = [
        Dot.from_estimate(
            results.subjects[one.arm],
            one.estimate,
            Series(one.label, *palette.LEVELS[one.level]),
            baseline=None,
            tag=results.set_title(one.worst_set) if one.worst_set and several_sets else "",
            link=standard.link(results, one.arm, one.worst_set or ALL, metric.where),
        )
        for one in shown
    ]
    part = f": the {len(shown)} worst of {len(every)}" if len(shown) < len(every) else ""
    drawn = replace(results, arms=[one.arm for one in shown])
    chart = dot_chart(
        f"{metric.title}{f', on the worst {noun} of each' if several_sets else ''}{part}",
        dots,
        replace(standard.axis(metric), margin=metric.tolerance(limit)),
        origin=results.origin,
        subtitle=f"{results.probe.title}. {metric.meaning} "
        f"The green band is the limit, {wording.limit(limit)}.",
        method=standard.method(drawn, (one.estimate for one in shown)),
    )
    return replace(chart, verdict=standard.verdict_line(results, shown))
