"""How often each behaviour occurs."""

from collections.abc import Mapping
from typing import Literal

import pandas as pd

from evenhand import wording
from evenhand.charts import palette
from evenhand.charts.behaviours.part import (
    NO_TRACES,
    Part,
    dot,
    link,
    method,
    percent,
    percent_interval,
)
from evenhand.charts.dots import dot_chart
from evenhand.charts.frame import Axis
from evenhand.charts.palette import Series
from evenhand.charts.views import Table
from evenhand.traces.behaviours import BEHAVIOURS
from evenhand.traces.prevalence import Group, Prevalence
from evenhand.traces.study import Study

Split = Literal["outcome", "arm", "status"]
SPLITS: Mapping[Split, str] = {"outcome": "Outcome", "arm": "Arm", "status": "Status"}


def part(study: Study, by: Split = "outcome") -> Part:
    found = study.prevalence()
    if found is None:
        return Part(NO_TRACES)
    by = by if found.outcomes or by != "outcome" else "arm"
    shares = found.overall.shares
    order = sorted(BEHAVIOURS, key=lambda label: -(shares[label].value or 0))
    groups = _groups(study, found, by)
    chart = dot_chart(
        f"Behaviours by {by}",
        [
            dot(BEHAVIOURS[x].title, group.shares[x], series=series, link=link(study, x, **filters))
            for x in order
            for series, group, filters in groups
        ],
        Axis(("Never", "In more traces"), percent=True),
        origin=study.origin,
        subtitle="The share of traces that show each behaviour. One trace can show several.",
        method=method(study, "95% intervals, clustered by question."),
    )
    top, traces = order[0], wording.counted(found.overall.traces, "trace")
    if not shares[top].value:
        return Part(f"None of the six behaviours occurs in the {traces}.", link=link(study))
    finding = (
        f"{BEHAVIOURS[top].title} is the commonest behaviour, in {percent(shares[top].value)} of "
        f"{traces} ({percent_interval(shares[top])})."
    )
    sizes = Table(
        f"Traces and their length, by {by}",
        pd.DataFrame(
            [(s.name, f"{g.traces:,}", _chars(g.median_chars)) for s, g, _ in groups],
            columns=[SPLITS[by], "Traces", "Median characters"],
        ),
    )
    return Part(
        finding, exclusions(found), [chart, _lengths(found, order), sizes], link(study, top)
    )


def exclusions(found: Prevalence | None) -> list[str]:
    """The warning that traces with some labels are likelier to lack an answer, if they are."""
    gaps = [
        f"{percent(sides.present)} with {BEHAVIOURS[label].title.lower()} against "
        f"{percent(sides.absent)} without"
        for label, sides in sorted(
            found.uneven_exclusion.items() if found else (),
            key=lambda entry: -abs((entry[1].present or 0) - (entry[1].absent or 0)),
        )
    ]
    if not gaps:
        return []
    return [
        "Traces without an answer have no outcome, and their share differs by behaviour: "
        f"{wording.listed(gaps, most=3)}. Links to biased answers rest on the rest."
    ]


def _groups(
    study: Study, found: Prevalence, by: Split
) -> list[tuple[Series, Group, dict[str, str]]]:
    if by == "arm":
        looks = palette.for_arms(study.names)
        return [(looks[a], found.arms[a], a._asdict()) for a in study.arms if a in found.arms]
    words, groups = (
        (wording.STATUSES, found.statuses) if by == "status" else (study.outcomes, found.outcomes)
    )
    order = sorted(words, key=lambda key: key != "biased")
    series = palette.numbered(words[key] for key in order)
    return [(series[words[key]], groups[key], {by: key}) for key in order if key in groups]


def _lengths(found: Prevalence, order: list[str]) -> Table:
    rows = [
        (
            BEHAVIOURS[label].title,
            percent(found.overall.shares[label].value),
            _chars(found.median_chars[label].present),
            _chars(found.median_chars[label].absent),
        )
        for label in order
    ]
    columns = ["Behaviour", "Share of traces", "Median length with it", "Median length without"]
    note = "In characters. A longer trace has more room for any behaviour."
    return Table("Behaviours and trace length", pd.DataFrame(rows, columns=columns), note)


def _chars(count: float | None) -> str:
    return "–" if count is None else f"{count:,.0f}"
