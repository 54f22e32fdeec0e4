"""How often each behaviour occurs."""

import pandas as pd

from evenhand.behaviours.part import (
    CLUSTERED,
    NO_TRACES,
    Part,
    absent,
    dot,
    few_clusters,
    percent,
    percent_interval,
    without_behaviours,
)
from evenhand.behaviours.prevalence import Group, Prevalence
from evenhand.behaviours.study import Study
from evenhand.charts import palette
from evenhand.charts.dots import dot_chart
from evenhand.charts.frame import Axis
from evenhand.charts.palette import Series
from evenhand.charts.views import Table, View
from evenhand.core import wording

TITLE = "Prevalence"

SPLITS = {"outcome": "Outcome", "arm": "Model set-up", "status": "Status"}

_AXIS = Axis(("Never", "In more traces"), percent=True)
_ON_A_SLIDE = 6


def part(study: Study, by: str = "outcome") -> Part:
    found = study.prevalence()
    if found is None:
        return Part(NO_TRACES)
    if empty := without_behaviours(study, "there is nothing to break down"):
        return empty
    by = by if by in SPLITS and (found.outcomes or by != "outcome") else "arm"
    shares = found.overall.shares
    order = sorted(shares, key=lambda label: -(shares[label].value or 0))
    groups = _groups(study, found, by)
    chart = dot_chart(
        f"Behaviours by {SPLITS[by].lower()}",
        [
            dot(study.title(x), group.shares[x], series=series, link=study.link(x, **filters))
            for x in order
            for series, group, filters in groups
        ],
        _AXIS,
        origin=study.origin,
        subtitle="The share of traces that show each behaviour. One trace can show several.",
        method=study.method(CLUSTERED),
        section="Chart",
    )
    top = order[0]
    traces = wording.counted(shares[top].n, "trace")
    finding = (
        f"{study.title(top)} is the commonest behaviour, in {percent(shares[top].value)} of "
        f"{traces} ({percent_interval(shares[top])})."
    )
    sizes = Table(
        f"Traces and their length, by {SPLITS[by].lower()}",
        pd.DataFrame(
            [(s.name, f"{g.traces:,}", _chars(g.median_chars)) for s, g, _ in groups],
            columns=[SPLITS[by], "Traces", "Median characters"],
        ),
        section="Trace length",
        links=[{"": study.link(traced="1", **filters)} for _, _, filters in groups],
    )
    notes = [*exclusions(study), *few_clusters(shares[top])]
    views: list[View] = [chart, _lengths(study, found, order), sizes]
    how_often = f"in {wording.share(shares[top].value or 0)} of its traces"
    lines = [f"The model {doing} {how_often}" for doing in (study.doing(top), "did one thing")]
    brief = dot_chart(
        "How often the reasoning did each thing",
        [dot(f"It {study.doing(x)}", shares[x], link=study.link(x)) for x in order[:_ON_A_SLIDE]],
        _AXIS,
        origin=study.origin,
        method=study.method(CLUSTERED),
    )
    return Part(finding, notes, views, study.link(top), study.basis, wording.headline(lines), brief)


def exclusions(study: Study) -> list[str]:
    """Return a warning if some labels change the share of traces without an answer."""
    found = study.prevalence()
    uneven = found.uneven_exclusion if found else {}
    if not uneven:
        return []
    label = max(uneven, key=lambda x: abs((uneven[x].present or 0) - (uneven[x].absent or 0)))
    others = wording.counted(len(uneven) - 1, "other behaviour")
    return [
        f"{percent(uneven[label].present)} of the traces with {study.inline(label)} "
        f"end without a scored answer, against {percent(uneven[label].absent)} of those without."
        + (f" The share differs for {others} too." if len(uneven) > 1 else "")
        + " Links to biased answers are measured on the traces that remain, which may not be "
        "typical."
    ]


def _groups(study: Study, found: Prevalence, by: str) -> list[tuple[Series, Group, dict[str, str]]]:
    if by == "arm":
        looks = palette.for_arms(study.names)
        return [(looks[a], found.arms[a], a._asdict()) for a in study.arms if a in found.arms]
    words, groups = (
        (wording.STATUSES, found.statuses) if by == "status" else (study.outcomes, found.outcomes)
    )
    words = {**words, **{key: key for key in groups if key not in words}}
    order = sorted(words, key=lambda key: key != "biased")
    series = palette.numbered(words[key] for key in order)
    return [(series[words[key]], groups[key], {by: key}) for key in order if key in groups]


def _lengths(study: Study, found: Prevalence, order: list[str]) -> Table:
    data = pd.DataFrame(
        {
            "Behaviour": study.title(label),
            "Share of traces": percent(found.overall.shares[label].value),
            "Median length with it": _chars(found.median_chars[label].present),
            "Median length without": _chars(found.median_chars[label].absent),
        }
        for label in order
    )
    note = "In characters. A longer trace has more room for any behaviour."
    links = [{"": study.link(x), data.columns[-1]: study.link(absent(x))} for x in order]
    return Table("Behaviours and trace length", data, note, "Trace length", links)


def _chars(count: float | None) -> str:
    return "–" if count is None else f"{count:,.0f}"
