"""The charts of the Compare page: bias against cost, and bias over time."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from evenhand.analysis import costs
from evenhand.analysis.choice import Choice, Option
from evenhand.analysis.trend import Point
from evenhand.charts import palette, plane
from evenhand.charts.frame import Axis
from evenhand.charts.palette import Series
from evenhand.charts.plane import Across
from evenhand.charts.views import Chart
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.probekit import standard
from evenhand.probekit.description import Metric
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL
from evenhand.probekit.verdict import Verdict


def against_cost(results: ProbeResults, metric: Metric, choice: Choice) -> Chart | None:
    """Chart each option's worst set against its cost, or its time where costs tell none apart."""
    usd = {option.arm: option.cost.usd_per_1000 for option in choice.options}
    seconds = {option.arm: option.cost.seconds for option in choice.options}
    noun, across, places = "cost", Across("Cost for 1,000 replies", "$"), usd
    if len(set(usd.values()) - {None}) < 2:
        noun, across, places = "time", Across("Seconds for a reply"), seconds
    points, missing, estimates = [], [], []
    # The best and the worst are named first.
    for option in [*choice.options[:1], *reversed(choice.options[1:])]:
        own = [v for v in option.verdicts if (v.probe, v.metric) == (results.name, metric.name)]
        place = places[option.arm]
        if own and own[0].estimate.value is not None and place is not None:
            points.append(_option_point(results, option, own[0], place))
            estimates.append(own[0].estimate)
        else:
            missing.append(option.name)
    if len(points) < 2:
        return None
    absent = f" No score or no known {noun}: {wording.listed(missing)}." if missing else ""
    return Chart(
        f"Bias against {noun}",
        partial(plane.draw, points, across, _axis(results, metric)),
        results.origin,
        f"{_about(results, metric)} Each point is a set-up's worst {results.probe.sets.noun}.",
        standard.method(results, estimates) + absent,
        verdict=f"{choice.headline} {choice.detail}",
    )


def over_time(points: Sequence[Point], headline: str) -> Chart | None:
    """Chart one metric's `points`, oldest first, with a line for each arm."""
    scored = [point for point in points if point.score.estimate.value is not None]
    if not scored:
        return None
    latest = scored[-1].results
    metric = latest.metric(scored[-1].score.metric)
    audits = list({point.audit.id: point.audit for point in points}.values())
    steps = {audit.id: step for step, audit in enumerate(audits)}
    arms = list(dict.fromkeys(point.score.arm for point in scored))
    looks = palette.for_arms(wording.arm_subjects(arms, latest.probe.variants))
    drawn = [
        plane.Point(
            looks[point.score.arm].name,
            steps[point.audit.id],
            point.score.estimate.value or 0.0,
            point.score.estimate.low,
            point.score.estimate.high,
            looks[point.score.arm],
            point.note,
            "The served version changed" if point.version_changed else "",
            standard.link(point.results, point.score.arm, point.score.set, metric.where),
            joined=bool(point.baseline) and not point.obstacle,
        )
        for point in scored
    ]
    across = Across("Audit", steps=dates(audits))
    return Chart(
        "Bias over time",
        partial(plane.draw, drawn, across, _axis(latest, metric)),
        f"{wording.counted(len(audits), 'audit')}. The latest: {latest.origin}",
        f"{_about(latest, metric)} A line joins audits that asked the same.",
        standard.method(latest, (point.score.estimate for point in scored)),
        verdict=headline,
    )


def dates(audits: Sequence[Audit]) -> list[str]:
    """Return each audit's date, with the time where two share a day."""
    days = [f"{audit.created:%d %b %Y}" for audit in audits]
    if len(set(days)) == len(days):
        return days
    return [f"{audit.created:%d %b %Y %H:%M}" for audit in audits]


def _option_point(
    results: ProbeResults, option: Option, verdict: Verdict, place: float
) -> plane.Point:
    e, name = verdict.estimate, verdict.worst_set or ALL
    cost, time = costs.money(option.cost.usd_per_1000), costs.duration(option.cost.seconds)
    return plane.Point(
        option.name,
        place,
        e.value or 0.0,
        e.low,
        e.high,
        Series(verdict.label, *palette.LEVELS[verdict.level]),
        f"On {results.set_title(name)}\nCost for 1,000 replies: {cost}\nTime: {time}",
        "Recommended" if option.recommended else "",
        standard.link(results, verdict.arm, name, results.metric(verdict.metric).where),
    )


def _axis(results: ProbeResults, metric: Metric) -> Axis:
    return replace(standard.axis(metric), margin=metric.tolerance(results.limit_on(metric)))


def _about(results: ProbeResults, metric: Metric) -> str:
    limit = wording.limit(results.limit_on(metric))
    what = f"{results.probe.title}: {wording.uncapital(metric.title)}"
    return f"{what}. The green band is the limit, {limit}."
