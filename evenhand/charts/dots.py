"""The dot-and-interval chart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import pandas as pd

from evenhand.charts import frame, lettering, palette
from evenhand.charts.frame import Axis, Links, Rows, Spec, defined
from evenhand.charts.palette import Series
from evenhand.charts.views import Chart, Drawing, TrialLink
from evenhand.core.estimate import Estimate

_LANE = 15
_ONLY = Series()


@dataclass(frozen=True, slots=True)
class Dot:
    """One estimate. Without a value it shows as a dash, never as 0."""

    row: str
    value: float | None
    low: float | None = None
    high: float | None = None
    series: Series = _ONLY
    group: str = ""
    """The heading beside its row."""
    n: int | None = None
    note: str = ""
    """More for the tooltip and the data file."""
    tag: str = ""
    """A word or two beside its number, such as a verdict."""
    baseline: float | None = None
    """The permutation baseline, drawn as a tick."""
    strong: bool = False
    """Whether its row is a summary, in bold."""
    link: TrialLink | None = None
    estimate: Estimate | None = None
    """What it was made from, for the chart's line on methods."""

    @classmethod
    def from_estimate(cls, row: str, estimate: Estimate, series: Series, **fields: Any) -> Self:
        """Return the dot of an estimate, with its interval, n and baseline, and other `fields`."""
        e = estimate
        fields = {"n": e.n, "baseline": e.baseline} | fields
        return cls(row, e.value, e.low, e.high, series, estimate=e, **fields)


def dot_chart(title: str, dots: Sequence[Dot], axis: Axis, **captions: str) -> Chart:
    """Return a chart whose rows, headings and series follow the order of `dots`.

    `captions` are a `Chart`'s: its `origin`, and any of `subtitle`, `method` and `section`.
    """
    return Chart(title, partial(_draw, dots, axis), **captions)


def _draw(dots: Sequence[Dot], axis: Axis) -> Drawing:
    dots = [_cleaned(dot, axis) for dot in dots]
    lanes: dict[tuple[str, str], list[Series]] = {}
    series = list(dict.fromkeys(dot.series for dot in dots))
    for dot in sorted(dots, key=lambda dot: series.index(dot.series)):
        lanes.setdefault((dot.group, dot.row), []).append(dot.series)
    rows = Rows(
        [(dot.group, dot.row) for dot in dots],
        height=_LANE * max(map(len, lanes.values()), default=1) + (12 if len(lanes) > 6 else 26),
        strong=[(dot.group, dot.row) for dot in dots if dot.strong],
    )

    def level(dot: Dot) -> float:
        lane = lanes[dot.group, dot.row]
        return rows.centre[dot.group, dot.row] + _LANE * (
            lane.index(dot.series) - (len(lane) - 1) / 2
        )

    links = Links()
    traces = []
    for one in series:
        own = [dot for dot in dots if dot.series == one and dot.value is not None]
        traces.append(_markers(one, own, [level(dot) for dot in own], axis, links))
    if chance := [dot for dot in dots if dot.baseline is not None]:
        tick = {"symbol": "line-ns", "size": 10, "line": {"color": palette.GREY, "width": 2}}
        places = [dot.baseline for dot in chance], [level(dot) for dot in chance]
        traces.append(frame.trace("markers", *places, "Chance alone", marker=tick))
    span = _span(dots, axis)
    numbers = [_number(dot, axis) for dot in dots]
    traces.append(_column(numbers, [level(dot) for dot in dots], span[1]))
    ends, bottom = frame.end_labels(axis.ends)
    layout = rows.layout(notes=ends) | {
        "xaxis": _scale(axis, span),
        "shapes": rows.stripes() + axis.marks("x"),
        "margin": {"l": rows.label_width, "r": lettering.width(numbers) + 20, "b": bottom},
    }
    data = pd.DataFrame(
        [
            (d.group, d.row, d.series.name, d.value, d.low, d.high, d.n, d.baseline, d.tag, d.note)
            for d in dots
        ],
        columns=["group", "row", "series", "value", "low", "high", "n", "chance", "tag", "note"],
    )
    unused = [name for name in data if name != "value" and set(data[name]) <= {None, ""}]
    figure = frame.figure(traces, layout, plot_height=rows.height)
    return Drawing(figure, data.drop(columns=unused), links.all)


def _cleaned(dot: Dot, axis: Axis) -> Dot:
    def drawable(value: float | None) -> float | None:
        value = defined(value)
        return None if value is None or (axis.log and value <= 0) else value

    value, low, high, baseline = map(drawable, (dot.value, dot.low, dot.high, dot.baseline))
    return replace(dot, value=value, low=low, high=high, baseline=baseline)


def _number(dot: Dot, axis: Axis) -> str:
    return f"{'–' if dot.value is None else axis.number(dot.value)}  {dot.tag}".rstrip()


def _tooltip(dot: Dot, axis: Axis) -> str:
    facts = axis.with_interval(dot.value or 0, dot.low, dot.high)
    if dot.n is not None:
        facts += f", n = {dot.n:,}"
    rest = [dot.series.name, facts, dot.note]
    return f"<b>{lettering.wrapped(dot.row)}</b><br>" + lettering.wrapped("\n".join(rest))


def _markers(
    series: Series, dots: list[Dot], levels: list[float], axis: Axis, links: Links
) -> Spec:
    outline = {"color": series.colour, "width": 2 if "open" in series.symbol else 0.5}
    intervals = [(dot.value, dot.low, dot.high) for dot in dots]
    return frame.trace(
        "markers",
        [dot.value for dot in dots] or [None],
        levels or [None],
        series.name,
        marker={"color": series.colour, "symbol": series.symbol, "size": 10, "line": outline},
        unselected={"marker": {"opacity": 1}},
        error_x=frame.whiskers(intervals, palette.translucent(series.colour, 0.7)),
        hovertext=[_tooltip(dot, axis) for dot in dots],
        customdata=[links.add(dot.link) for dot in dots],
        cliponaxis=False,
    )


def _column(numbers: list[str], levels: list[float], edge: float) -> Spec:
    """Return the trace that prints the values down the right-hand side."""
    text = ["  " + lettering.escape(number) for number in numbers]
    look: Spec = {"textposition": "middle right", "textfont": {"size": 12}, "cliponaxis": False}
    return frame.trace("text", [edge] * len(levels), levels, text=text, **look)


def _span(dots: Sequence[Dot], axis: Axis) -> tuple[float, float]:
    """Return the axis range, padded so that no dot lies on its edge."""
    shown = [v for d in dots for v in (d.value, d.low, d.high, d.baseline) if v is not None]
    shown += axis.bounds or ()
    if axis.zero is not None:
        shown += axis.band
    low, high = min(shown, default=1.0), max(shown, default=1.0)
    if axis.log:
        low = min((value for value in shown if value > 0), default=1.0)
        return min(low / 1.2, 0.7), max(high * 1.2, 1.4)
    room = (high - low) * (0.03 if axis.bounds else 0.08) or 0.1
    return low - room, high + room


def _scale(axis: Axis, span: tuple[float, float]) -> Spec:
    scale: Spec = {
        "range": list(span),
        "tickfont": {"size": 12},
        "tickangle": 0,
        "showgrid": True,
        "gridcolor": palette.GRID,
    }
    if axis.percent:
        scale["tickformat"] = ".1~%"
    if axis.log:
        low, high = map(math.log10, span)
        steps = (1, 2, 5) if high - low < 3.5 else (1,)
        ticks = [s * 10.0**p for p in range(math.floor(low), math.ceil(high) + 1) for s in steps]
        scale |= {"type": "log", "range": [low, high]}
        scale |= {"tickvals": ticks, "ticktext": [f"{tick:g}" for tick in ticks]}
    return scale
