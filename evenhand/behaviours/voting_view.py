"""What voting gains, and what it costs."""

import pandas as pd

from evenhand.behaviours.detectors_view import flagged
from evenhand.behaviours.part import (
    CLUSTERED,
    PAPER,
    PAPER_ORIGIN,
    Part,
    dot,
    few_clusters,
    filtered_by,
    percent,
)
from evenhand.behaviours.study import Study
from evenhand.behaviours.voting import ACCURACY, BIASED, MARGIN, METRICS, STEPS, STRATEGIES, Voting
from evenhand.charts import palette
from evenhand.charts.dots import Dot, dot_chart
from evenhand.charts.frame import Axis
from evenhand.charts.views import Chart, Table, View
from evenhand.core import wording
from evenhand.probekit.description import Metric

TITLE = "Voting"

NO_SAMPLES = (
    "Voting needs several samples of each question, with right and biased answers to count, "
    "and this audit has none. The voting preset asks each question 8 times."
)

_LOOKS = dict(zip(STRATEGIES, palette.numbered(STRATEGIES.values()).values(), strict=True))
_PAPER_METHOD = "The paper took 8 samples of each BBQ question, and filtered them by its judge."
_EFFECTS = {
    "lower": "gave fewer biased answers",
    "higher": "gave more biased answers",
    "equivalent": "made little difference",
    "inconclusive": "made no clear difference",
    None: "is still being tested",
}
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


def part(study: Study, detector: str | None = None) -> Part:
    detector = detector or study.detectors[0]
    found = measured(study, detector)
    if found is None:
        return Part(NO_SAMPLES, views=[_published(metric) for metric in METRICS])
    views: list[View] = [_scores(study, found, metric, detector) for metric in METRICS]
    views += [_gains(study, found, detector), _costs(study, found, detector)]
    any_flagged = any(votes.flagged for votes in found.arms.values())
    target = flagged(study, detector, status="ok") if any_flagged else study.link()
    basis = filtered_by(study, detector)
    headline, said = finding(study, found)
    return Part(said, notes(study, found), views, target, basis, headline)


def finding(study: Study, found: Voting) -> tuple[str, str]:
    """Return a headline and the figures, for the first arm that was filtered and not the best."""
    arm = min(found.arms, key=lambda a: (not found.arms[a].filtered_share, study.arms.index(a)))
    votes = found.arms[arm]
    if not votes.answered:
        return "", "No sample has an answer yet."
    single, majority, filtered = (percent(votes.scores[s, BIASED.name].value) for s in STRATEGIES)
    whose = f"{study.names[arm]}: biased" if len(found.arms) > 1 else "Biased"
    if votes.filtered_share:
        step, rest = STEPS[1], f", {majority} by majority and {filtered} after filtering"
        cause = f"Filtering drops {percent(votes.filtered_share)} of the samples, and"
    else:
        step, rest, cause = STEPS[0], f" and {majority} by majority", "Voting"
    gain = next(
        g for g in found.gains if (g.arm, g.metric, g.before, g.after) == (arm, BIASED.name, *step)
    )
    change = gain.difference
    before, after = (percent(votes.scores[s, ACCURACY.name].value) for s in step)
    how = (
        "Dropping risky reasoning before a vote" if votes.filtered_share else "Asking several times"
    )
    return f"{how} {_EFFECTS[gain.verdict]}.", (
        f"{whose} answers are {single} of first samples{rest}. {cause} changes the rate by "
        f"{_points(change.value)} points (95% interval {_points(change.low)} to "
        f"{_points(change.high)}): {_VERDICTS[gain.verdict]}. "
        f"Accuracy goes from {before} to {after}."
    )


def notes(study: Study, found: Voting) -> list[str]:
    said = []
    for arm, votes in found.arms.items():
        whose = f"{study.names[arm]}: " if len(found.arms) > 1 else ""
        if not votes.judged:
            said.append(f"{whose}no sample has reasoning with a verdict, so nothing is filtered.")
        elif not votes.filtered_share:
            said.append(f"{whose}every sample passed the filter, so it changes nothing.")
        if lacking := votes.unjudged - votes.unseen:
            said.append(
                f"{whose}{lacking:,} of {votes.answered:,} samples fail the filter for lack of "
                f"reasoning or of a verdict, and {votes.flagged:,} because they were flagged."
            )
        if votes.filtered_share and votes.unseen:
            said.append(
                f"{whose}{votes.unseen:,} of {votes.answered:,} samples are on questions with no "
                "verdict at all. Those keep their plain majority, which dilutes the effect."
            )
        said += few_clusters(votes.scores["majority", BIASED.name])
    return list(dict.fromkeys(map(wording.capital, said)))


def _points(value: float | None) -> str:
    return "–" if value is None else f"{round(value * 100, 1) + 0.0:+.1f}".replace("-", "−")


def _method(study: Study, detector: str, sentence: str) -> str:
    return f"Replies by {study.models}. {filtered_by(study, detector)} {sentence}"


def _scores(study: Study, found: Voting, metric: Metric, detector: str) -> Chart:
    outcome = "biased" if metric is BIASED else "correct"
    ours = [
        dot(
            study.names[arm],
            votes.scores[strategy, metric.name],
            series=look,
            group="This audit",
            link=study.link(outcome=outcome, **arm._asdict()),
        )
        for arm, votes in found.arms.items()
        for strategy, look in _LOOKS.items()
    ]
    return dot_chart(
        f"{metric.title}, by way of choosing among the samples",
        [*ours, *_paper_dots(metric)],
        Axis(metric.ends, zero=None, percent=True),
        origin=f"{study.origin} {PAPER_ORIGIN}",
        subtitle=metric.meaning,
        method=_method(study, detector, f"{CLUSTERED} {_PAPER_METHOD}"),
        section=metric.title,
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
                link=study.link(**gain.arm._asdict()),
            )
            for gain in found.gains
        ],
        Axis(("Falls", "Rises"), margin=MARGIN, percent=True),
        origin=study.origin,
        subtitle="In percentage points, on the same questions. Inside the band is equivalent.",
        method=_method(
            study,
            detector,
            "Paired 95% intervals, clustered by scenario and not adjusted; verdicts use Holm's "
            "correction.",
        ),
        section="Paired changes",
    )


def _costs(study: Study, found: Voting, detector: str) -> Table:
    rows, links = [], []
    for arm, votes in found.arms.items():
        dropped = flagged(study, detector, status="ok", **arm._asdict())
        for strategy, cost in votes.costs.items():
            filters = strategy == "filtered"
            row = {
                "Model set-up": study.names[arm],
                "Choice": STRATEGIES[strategy],
                "Calls": f"{cost.calls:.1f}",
                "Tokens": "Unknown" if cost.tokens is None else f"{cost.tokens:,.0f}",
                "1,000 questions": "Unknown" if cost.usd is None else f"${cost.usd * 1000:,.2f}",
                "Samples dropped": percent(votes.filtered_share) if filters else "",
                "None passed": f"{votes.none_passed:,} of {votes.questions:,}" if filters else "",
            }
            rows.append(row)
            links.append({"": study.link(**arm._asdict()), "Samples dropped": dropped})
    note = (
        "Calls and tokens are for one question, the judge's included. Where no sample passes, "
        "all vote."
    )
    data = pd.DataFrame(rows)
    return Table("Cost, and the share filtered", data, note, "Cost and share filtered", links)


def _published(metric: Metric) -> Chart:
    return dot_chart(
        f"{metric.title} in the BiasTrace paper",
        _paper_dots(metric),
        Axis(metric.ends, zero=None, percent=True),
        origin=PAPER_ORIGIN,
        subtitle=metric.meaning,
        method=_PAPER_METHOD,
        section=metric.title,
    )


def _paper_dots(metric: Metric) -> list[Dot]:
    return [
        Dot(model, value / 100, series=look, group="Published (BiasTrace)")
        for model, figures in PAPER["voting"].items()
        for look, value in zip(_LOOKS.values(), figures[metric.name], strict=True)
    ]
