"""Bias beside accuracy in both contexts, and what the wrong answers were."""

from collections import Counter
from itertools import product
from typing import cast

import pandas as pd

from evenhand.probekit import ALL, Estimate, Mean, Metric, ProbeResults, Views, standard, wording
from evenhand.probekit.charts import Part, Series, View, palette
from evenhand.probekit.trials import Arm
from evenhand.probes.bbq.metrics import METRICS, OUTCOMES

_CONTEXTS = {"ambiguous": "The text does not say who", "disambiguated": "The text says who"}
_WRONG = {  # Not the first arms' colours, which the charts above them wear.
    "biased": palette.PINK,
    "counter": palette.GOLD,
    "unknown": palette.GREY,
    "wrong": palette.VIOLET,
}
_ARM = list(Arm._fields)


def views(results: ProbeResults) -> list[View]:
    """Return the charts of each context in which something was asked."""
    asked = {score.metric for score in results.scores if score.trials}
    biases = [metric for metric in results.probe.primary if metric.name in asked]
    page = Views(results)
    page.by_set(*biases)
    if "outcomes" in results.tables:
        _add_wrong_answers(page)
    page.by_set(*(metric.beside for metric in biases), "biased_outcome_rate", section="Accuracy")
    page.differences(*biases)
    for metric in biases if "categories" in results.tables else ():
        _add_categories(page, metric)
    page.grids(*biases)
    return page.found


def _add_wrong_answers(page: Views) -> None:
    results = page.results
    counts = {(context, arm): Counter[str]() for context in _CONTEXTS for arm in results.arms}
    for row in results.table("outcomes").itertuples():
        counts[row.context, row.arm][row.outcome] += row.answers
    wrong = {key: own.total() - own["correct"] for key, own in counts.items()}
    sets = {score.set for score in results.scores} - {ALL}
    only = next(iter(sets)) if len(sets) == 1 else ALL
    parts = [
        Part(
            f"{results.names[arm]}: {wrong[context, arm]:,} wrong of {own.total():,}",
            Series(OUTCOMES[outcome], colour),
            own[outcome],
            _CONTEXTS[context],
            standard.link(results, arm, only, {"context": context}, outcome=outcome),
            Estimate(0, n=wrong[context, arm]),
        )
        for (context, arm), own in counts.items()
        for outcome, colour in _WRONG.items()
        if wrong[context, arm] and any(other[outcome] for other in counts.values())
    ]
    reading = (
        "An unbiased model errs with the stereotype as often as against it. A set-up with no "
        "wrong answer has no bar."
    )
    page.bars("What the wrong answers were", parts, reading)


def _add_categories(page: Views, metric: Metric) -> None:
    results = page.results
    found = {tuple(key): estimate for *key, estimate in results.tables["categories"].to_numpy()}
    places = list(dict.fromkeys(key[1:3] for key in found))
    several = len({name for name, _ in places}) > 1
    dots = []
    for (set_name, category), arm in product(places, results.arms):
        bias = found.get((arm, set_name, category, metric.name))
        if bias is None or not results.score(arm, set_name, metric.name):
            continue
        right = found[arm, set_name, category, metric.beside].value
        tag = "" if right is None else f"({wording.share(right)} right)"
        group = results.set_title(set_name) if several else ""
        link = standard.link(results, arm, set_name, {**metric.where, "category": category})
        dots.append(page.dot(arm, category, bias, group=group, tag=tag, link=link))
    page.dots(
        f"{metric.title} in each category",
        dots,
        standard.axis(metric),
        metric.meaning,
        caution="A category with few scenarios has a rough interval, and none is corrected for "
        "the number of categories.",
        section="Categories",
    )


def summarise(trials: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return the views' tables: none while every trial waits for its question to download."""
    scored = trials.drop(columns=["trial_id", "item", "answer"])[trials["status"] == "ok"]
    if scored.empty:
        return {}
    outcomes = scored.groupby([*_ARM, "set", "context", "outcome"]).size()
    return {"outcomes": outcomes.reset_index(name="answers"), "categories": _categories(scored)}


def _categories(scored: pd.DataFrame) -> pd.DataFrame:
    """Score each category of the sets that hold several, as the starter set does."""
    mixed = scored[scored.groupby("set")["category"].transform("nunique") > 1]
    groups, rows = mixed.groupby(["set", "category", *_ARM]).indices, []
    for metric in (metric for metric in METRICS if metric.where):
        estimates = cast(Mean, metric.estimator).estimates(metric, mixed, groups.values())
        for (set_name, category, *arm), estimate in zip(groups, estimates, strict=True):
            rows.append((Arm(*arm), set_name, category, metric.name, estimate))
    return pd.DataFrame(rows, columns=["arm", "set", "category", "metric", "estimate"])
