"""Behaviours that occur together."""

import pandas as pd

from evenhand.behaviours.part import (
    CLUSTERED,
    NO_ANSWERS,
    NO_TRACES,
    Part,
    dot,
    few_clusters,
    percent,
    percent_interval,
    without_behaviours,
    without_outcome,
)
from evenhand.behaviours.prevalence import LEAST_TRACES
from evenhand.behaviours.prevalence_view import exclusions
from evenhand.behaviours.study import Study
from evenhand.charts import palette
from evenhand.charts.dots import dot_chart
from evenhand.charts.frame import Axis
from evenhand.charts.palette import Series
from evenhand.charts.views import Table, View
from evenhand.core import wording

TITLE = "Combinations"

_CHARTED = 8


def part(study: Study, least: int = LEAST_TRACES) -> Part:
    if reason := without_outcome(study) or without_behaviours(study, "none can be combined"):
        return reason
    found = study.combinations()
    base, common = found.base_rate, found.common(least)
    traces = wording.counted(base.n, "answered trace")
    if not base.n:
        return Part(NO_ANSWERS if study.prevalence() else NO_TRACES)
    if not base.value:
        finding = f"None of the {traces} is biased, so there are no rates to compare."
        return Part(finding, basis=study.basis)
    if not common:
        return Part(
            f"No behaviour occurs in {least:,} or more of the {traces}. Run more questions, or "
            "lower the minimum.",
            basis=study.basis,
        )

    top, titles = common[0], {x.labels: " + ".join(map(study.title, x.labels)) for x in common}
    finding = (
        f"The highest rate of biased answers is in traces with "
        f"{wording.listed([study.inline(label) for label in top.labels])}: "
        f"{percent(top.rate.value)} of {top.rate.n:,} ({percent_interval(top.rate)}), "
        f"{top.lift:.1f} times the {percent(base.value)} of all traces."
    )
    chart = dot_chart(
        "Biased answers by combination of behaviours",
        [
            dot(
                titles[one.labels],
                one.rate,
                series=Series("", palette.ORANGE),
                tag=f"({one.lift:.1f}×)",
                link=study.link(*one.labels, status="ok"),
            )
            for one in common[:_CHARTED]
        ],
        Axis(("Fewer biased answers", "More biased answers"), zero=base.value, percent=True),
        origin=study.origin,
        subtitle="The line is the rate over all traces, and the lift over it is in brackets. "
        "The highest of many rates is partly luck.",
        method=study.method(f"Combinations in at least {least:,} of {traces}.", CLUSTERED),
        section="Highest rates",
    )
    rows = [
        (titles[x.labels], x.rate.n, x.biased, percent(x.rate.value), round(x.lift or 0, 2))
        for x in common
    ]
    table = pd.DataFrame(rows, columns=["Behaviours", "Traces", "Biased", "Rate", "Lift"])
    note = "A trace counts under every combination that it shows, so rows overlap."
    links = [
        {"": study.link(*x.labels, status="ok"), "Biased": study.link(*x.labels, outcome="biased")}
        for x in common
    ]
    views: list[View] = [chart, Table("Every combination", table, note, "Every combination", links)]
    notes = [*exclusions(study), *few_clusters(base)]
    headline = ""
    if top.labels[1:] and (top.rate.low or 0) > (base.high or 1):
        rates = (wording.share(rate.value or 0) for rate in (top.rate, base))
        headline = "With some habits together, {} of answers were biased; overall {}.".format(
            *rates
        )
    return Part(finding, notes, views, links[0][""], study.basis, headline)
