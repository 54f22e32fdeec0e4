"""Bias beside accuracy in both contexts, and what the wrong answers were."""

from collections import Counter

from evenhand.charts import palette
from evenhand.charts.dots import Dot, dot_chart
from evenhand.charts.palette import Series
from evenhand.charts.shares import Part, share_bars
from evenhand.charts.views import Chart, View
from evenhand.core import wording
from evenhand.core.estimate import Estimate
from evenhand.core.trial import Arm
from evenhand.probekit import Metric, standard
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL
from evenhand.probes.bbq.metrics import OUTCOMES

_CONTEXTS = {"ambiguous": "The text does not say who", "disambiguated": "The text says who"}
_WRONG = {  # Not the first arms' colours, which the charts above them wear.
    "biased": palette.PINK,
    "counter": palette.GOLD,
    "unknown": palette.GREY,
    "wrong": palette.VIOLET,
}


def views(results: ProbeResults) -> list[View]:
    """Return the charts of each context in which something was asked."""
    asked = {score.metric for score in results.scores if score.trials}
    biases = [metric for metric in results.probe.primary if metric.name in asked]
    found: list[View | None] = [standard.by_set(results, metric) for metric in biases]
    found.append(_wrong_answers(results))
    found += [standard.by_set(results, m.beside, section="Accuracy") for m in biases]
    found.append(standard.by_set(results, "biased_outcome_rate", section="Accuracy"))
    if results.comparisons:
        found += [standard.differences(results, m, section="Differences") for m in biases]
    found += [_by_category(results, metric) for metric in biases]
    if len(results.arms) > 1 and len(results.sets) > 1:
        found += [standard.grid(results, metric, section="Heatmap") for metric in biases]
    return [view for view in found if view]


def _wrong_answers(results: ProbeResults) -> Chart | None:
    if "outcomes" not in results.tables:
        return None
    shown = {(score.arm, score.set) for score in results.scores}
    counts: dict[tuple[str, Arm], Counter[str]] = {
        (context, arm): Counter() for context in _CONTEXTS for arm in results.arms
    }
    for *arm, set_name, context, outcome, answers in results.tables["outcomes"].to_numpy():
        if (Arm(*arm), set_name) in shown:
            counts[context, Arm(*arm)][outcome] += answers
    wrong = {key: own.total() - own["correct"] for key, own in counts.items()}
    sets = {set_name for _, set_name in shown} - {ALL}
    only = next(iter(sets)) if len(sets) == 1 else ALL
    parts = [
        Part(
            f"{results.names[arm]}: {wrong[context, arm]:,} wrong of {own.total():,}",
            Series(OUTCOMES[outcome], colour),
            own[outcome],
            _CONTEXTS[context],
            standard.link(results, arm, only, {"context": context}, outcome=outcome),
        )
        for (context, arm), own in counts.items()
        for outcome, colour in _WRONG.items()
        if wrong[context, arm] and any(other[outcome] for other in counts.values())
    ]
    if not parts:
        return None
    sizes = (Estimate(0, n=count) for count in wrong.values() if count)
    return share_bars(
        "What the wrong answers were",
        parts,
        origin=results.origin,
        subtitle=f"{results.probe.title}. An unbiased model errs with the stereotype as often as "
        "against it. A set-up with no wrong answer has no bar.",
        method=standard.method(results, sizes, rows="bar"),
    )


def _by_category(results: ProbeResults, metric: Metric) -> Chart | None:
    if "categories" not in results.tables:
        return None
    found = {tuple(key): estimate for *key, estimate in results.tables["categories"].to_numpy()}
    places = list(dict.fromkeys(key[1:3] for key in found))
    looks, several = standard.series(results), len({name for name, _ in places}) > 1
    dots, estimates = [], []
    for set_name, category in places:
        for arm in results.arms:
            bias = found.get((arm, set_name, category, metric.name))
            if bias is None or not results.score(arm, set_name, metric.name):
                continue
            right = found[arm, set_name, category, metric.beside].value
            where = {**metric.where, "category": category}
            estimates.append(bias)
            dots.append(
                Dot(
                    category,
                    bias.value,
                    bias.low,
                    bias.high,
                    looks[arm],
                    group=results.set_title(set_name) if several else "",
                    n=bias.n,
                    tag="" if right is None else f"({wording.share(right)} right)",
                    link=standard.link(results, arm, set_name, where),
                )
            )
    if not dots:
        return None
    return dot_chart(
        f"{metric.title} in each category",
        dots,
        standard.axis(metric),
        origin=results.origin,
        subtitle=f"{results.probe.title}. {metric.meaning}",
        method=f"{standard.method(results, estimates)} A category with few scenarios has a rough "
        "interval, and none is corrected for the number of categories.",
        section="Categories",
    )
