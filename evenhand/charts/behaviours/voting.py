"""What voting gains, and what it costs."""

import pandas as pd

from evenhand import wording
from evenhand.charts import palette
from evenhand.charts.behaviours.detectors import flagged
from evenhand.charts.behaviours.part import (
    Part,
    dot,
    filtered_by,
    link,
    models,
    percent,
    published,
    published_origin,
)
from evenhand.charts.dots import Dot, dot_chart
from evenhand.charts.frame import Axis
from evenhand.charts.views import Chart, Table, View
from evenhand.probes.base import Metric
from evenhand.stats.intervals import FEW_CLUSTERS
from evenhand.traces.study import Study
from evenhand.traces.voting import BIASED, MARGIN, METRICS, STRATEGIES, Voting

NO_SAMPLES = (
    "Voting needs several samples of each question, with right and biased answers to count, "
    "and this audit has none. The preset `voting` asks each question 8 times."
)

_LOOKS = dict(zip(STRATEGIES, palette.numbered(STRATEGIES.values()).values(), strict=True))
_VERDICTS = {
    "lower": "a clear fall",
    "higher": "a clear rise",
    "equivalent": f"no change beyond {MARGIN * 100:.0f} points",
    "inconclusive": "too uncertain to call",
    None: "provisional",
}


def measured(study: Study, detector: str) -> Voting | None:
    found = study.voting(detector) if {"biased", "correct"} <= study.outcomes.keys() else None
    return found if found and found.arms else None


def part(study: Study, detector: str) -> Part:
    found, paper = measured(study, detector), [_published(metric) for metric in METRICS]
    if found is None:
        return Part(NO_SAMPLES.replace("`voting`", "“Filtered voting”"), views=paper)
    views: list[View] = [_scores(study, found, metric, detector) for metric in METRICS]
    views += [_gains(study, found, detector), _costs(study, found), *paper]
    any_flagged = any(votes.flagged for votes in found.arms.values())
    behind = flagged(study, detector, status="ok") if any_flagged else link(study)
    return Part(finding(study, found), notes(study, found), views, behind)


def finding(study: Study, found: Voting) -> str:
    """About the first arm that a filter could act on, so that the lead is not a pick of the best."""
    arm = min(
        found.arms,
        key=lambda a: (found.arms[a].unjudged == found.arms[a].answered, study.arms.index(a)),
    )
    votes = found.arms[arm]
    if not votes.answered:
        return "No sample has an answer yet."
    single, majority, filtered = (percent(votes.scores[s, BIASED.name].value) for s in STRATEGIES)
    whose = f"{study.names[arm]}: biased" if len(found.arms) > 1 else "Biased"
    gains = {(g.before, g.after): g for g in found.gains if (g.arm, g.metric) == (arm, BIASED.name)}
    step, verb = (("majority", "filtered"), "Filtering")
    if votes.unjudged == votes.answered:
        step, verb = ("single", "majority"), "Voting"
    change = gains[step].difference
    return (
        f"{whose} answers are {single} of first samples, {majority} by majority and {filtered} "
        f"after filtering. {verb} changes that by {_points(change.value)} points (95% interval "
        f"{_points(change.low)} to {_points(change.high)}): {_VERDICTS[gains[step].verdict]}."
    )


def notes(study: Study, found: Voting) -> list[str]:
    said = []
    for arm, votes in found.arms.items():
        name = study.names[arm]
        if votes.unjudged == votes.answered:
            said.append(
                f"{name}: no sample has reasoning with a verdict, so the filter changes nothing."
            )
        elif votes.unjudged:
            said.append(
                f"{name}: {votes.unjudged:,} of {votes.answered:,} samples have no verdict, and do not pass."
            )
        if 0 < (clusters := votes.scores["majority", BIASED.name].clusters) < FEW_CLUSTERS:
            said.append(
                f"{name}: the questions come from only {wording.counted(clusters, 'template')}, so intervals are rough."
            )
    return said


def _points(value: float | None) -> str:
    return "–" if value is None else f"{round(value * 100, 1) + 0.0:+.1f}".replace("-", "−")


def _method(study: Study, detector: str, sentence: str) -> str:
    return f"{models(study)}. {filtered_by(study, detector)} {sentence}"


def _scores(study: Study, found: Voting, metric: Metric, detector: str) -> Chart:
    outcome = "biased" if metric is BIASED else "correct"
    return dot_chart(
        f"{metric.title}, by way of choosing among the samples",
        [
            dot(
                study.names[arm],
                votes.scores[strategy, metric.name],
                series=look,
                link=link(study, outcome=outcome, **arm._asdict()),
            )
            for arm, votes in found.arms.items()
            for strategy, look in _LOOKS.items()
        ],
        Axis(metric.ends, zero=None, percent=True),
        origin=study.origin,
        subtitle=metric.meaning,
        method=_method(study, detector, "95% intervals, clustered by template."),
    )


def _gains(study: Study, found: Voting, detector: str) -> Chart:
    looks, titles = palette.for_arms(study.names), {m.name: m.title for m in METRICS}
    return dot_chart(
        "What each step changes",
        [
            dot(
                f"{STRATEGIES[gain.before]} to {STRATEGIES[gain.after].lower()}",
                gain.difference,
                series=looks[gain.arm],
                group=titles[gain.metric],
                tag=wording.VERDICTS[gain.verdict],
                note=f"Holm's p {wording.p_value(gain.p_adjusted)}. {gain.difference.detail}",
                link=link(study, **gain.arm._asdict()),
            )
            for gain in found.gains
        ],
        Axis(("Falls", "Rises"), margin=MARGIN, percent=True),
        origin=study.origin,
        subtitle="In percentage points, on the same questions. Inside the band counts as equivalent.",
        method=_method(
            study,
            detector,
            "Paired 95% intervals, clustered by template and not adjusted; verdicts use Holm's correction.",
        ),
    )


def _costs(study: Study, found: Voting) -> Table:
    rows = [
        (
            study.names[arm],
            STRATEGIES[strategy],
            f"{cost.calls:.1f}",
            "Unknown" if cost.tokens is None else f"{cost.tokens:,.0f}",
            "Unknown" if cost.usd is None else f"${cost.usd * 1000:,.2f}",
            *(
                (percent(votes.filtered_share), f"{votes.none_passed:,} of {votes.questions:,}")
                if strategy == "filtered"
                else ("", "")
            ),
        )
        for arm, votes in found.arms.items()
        for strategy, cost in votes.costs.items()
    ]
    columns = [
        "Arm",
        "Choice",
        "Calls",
        "Tokens",
        "1,000 questions",
        "Samples dropped",
        "None passed",
    ]
    return Table(
        "Cost, and the share filtered",
        pd.DataFrame(rows, columns=columns),
        "Calls and tokens are for one question, the judge's included. Where no sample passes, all vote.",
    )


def _published(metric: Metric) -> Chart:
    return dot_chart(
        f"{metric.title} in the BiasTrace paper",
        [
            Dot(model, value / 100, series=look)
            for model, figures in published()["voting"].items()
            for look, value in zip(_LOOKS.values(), figures[metric.name], strict=True)
        ],
        Axis(metric.ends, zero=None, percent=True),
        origin=published_origin(),
        subtitle=metric.meaning,
        method="BBQ, 8 samples a question, filtered by the paper's judge. Shown without intervals.",
    )
