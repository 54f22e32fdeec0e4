"""Estimates with upright intervals, placed along a second quantity such as cost or time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import pandas as pd

from evenhand.charts import frame, lettering, palette
from evenhand.charts.frame import Axis, Links, Spec
from evenhand.charts.palette import Series
from evenhand.charts.views import Drawing, TrialLink

_HEIGHT = 300
_WIDTH = 700
"""The narrowest plot on which labels must not collide."""
_LOG_FROM = 30
"""The ratio of the largest place to the smallest, above which the axis is logarithmic."""
_SPREAD = 0.08
"""How far apart series stand, in steps, so that their intervals can be told apart."""


@dataclass(frozen=True, slots=True)
class Point:
    name: str
    place: float
    value: float
    low: float | None
    high: float | None
    series: Series
    note: str = ""
    mark: str = ""
    """Draws a ring around it, and names the ring in the legend."""
    link: TrialLink | None = None
    joined: bool = False
    """Whether a line leads to it from its series' point before."""


@dataclass(frozen=True)
class Across:
    """The horizontal axis."""

    title: str
    prefix: str = ""
    steps: Sequence[str] = ()
    """Labels for the places 0, 1, 2 and so on. Points then go unnamed."""


def draw(points: Sequence[Point], across: Across, axis: Axis) -> Drawing:
    """Return the figure. Where names would collide, the earlier point keeps its own."""
    links, series = Links(), list(dict.fromkeys(point.series for point in points))
    nudge = min(_SPREAD, 0.6 / len(series)) if across.steps else 0
    offsets = {one: nudge * (n - (len(series) - 1) / 2) for n, one in enumerate(series)}
    xaxis, span = _across(points, across), _span(points, axis)
    traces = []
    for one in series:
        own = [point for point in points if point.series == one]
        traces += [_lines(own, offsets[one]), _markers(own, offsets[one], axis, links)]
    for mark in dict.fromkeys(point.mark for point in points if point.mark):
        traces.append(_rings(mark, [p for p in points if p.mark == mark], offsets))
    if not across.steps:
        traces.append(_names(points, xaxis, span))
    ends = [
        {"text": lettering.escape(words), "showarrow": False, "font": {"size": 12}}
        | {"xref": "paper", "x": 0, "xanchor": "left", "yref": "paper", "y": y, "yanchor": edge}
        for words, y, edge in ((f"↓ {axis.ends[0]}", 0, "bottom"), (f"↑ {axis.ends[1]}", 1, "top"))
    ]
    yaxis = {"range": list(span), "gridcolor": palette.GRID, "zeroline": False, "fixedrange": True}
    layout = {"xaxis": xaxis, "yaxis": yaxis, "shapes": _band(axis), "annotations": ends}
    figure = frame.figure(traces, layout | {"margin": {"l": 48, "b": 60}}, plot_height=_HEIGHT)
    data = pd.DataFrame(
        {
            "name": p.name,
            across.title: across.steps[round(p.place)] if across.steps else p.place,
            "value": p.value,
            "low": p.low,
            "high": p.high,
            "note": p.note,
        }
        for p in points
    )
    return Drawing(figure, data, links.all)


def _across(points: Sequence[Point], across: Across) -> Spec:
    spec: Spec = {
        "title": {"text": lettering.escape(across.title), "standoff": 8, "font": {"size": 13}},
        "tickprefix": lettering.escape(across.prefix),
        "tickangle": 0,
        "showgrid": False,
        "zeroline": False,
        "fixedrange": True,
    }
    if count := len(across.steps):
        shown = list(range(count - 1, -1, -math.ceil(count / 6)))
        labels = [lettering.escape(across.steps[step]) for step in shown]
        return spec | {"range": [-0.5, count - 0.5], "tickvals": shown, "ticktext": labels}
    least, most = min(p.place for p in points), max(p.place for p in points)
    if least > 0 and most / least > _LOG_FROM:
        low, high = math.log10(least), math.log10(most)
        ticks = [s * 10.0**p for p in range(math.floor(low), math.ceil(high) + 1) for s in (1, 3)]
        labels = [lettering.escape(f"{across.prefix}{tick:g}") for tick in ticks]
        room = (high - low) * 0.08
        scale = {"type": "log", "range": [low - room, high + room]}
        return spec | scale | {"tickvals": ticks, "ticktext": labels, "tickprefix": ""}
    return spec | {"range": [-0.04 * (most or 1), 1.08 * (most or 1)]}


def _span(points: Sequence[Point], axis: Axis) -> tuple[float, float]:
    shown = [v for p in points for v in (p.value, p.low, p.high) if v is not None]
    shown += [(axis.zero or 0) + side * (axis.margin or 0) for side in (-1, 1)]
    room = (max(shown) - min(shown)) * 0.12 or 0.1
    return min(shown) - room, max(shown) + room


def _markers(points: list[Point], offset: float, axis: Axis, links: Links) -> Spec:
    def tooltip(point: Point) -> str:
        facts = axis.number(point.value)
        if point.low is not None and point.high is not None:
            facts += f" (95% interval {axis.number(point.low)} to {axis.number(point.high)})"
        details = lettering.wrapped(f"{facts}\n{point.note}")
        return f"<b>{lettering.wrapped(point.name)}</b><br>{details}"

    series = points[0].series
    return {
        "type": "scatter",
        "mode": "markers",
        "name": lettering.escape(series.name),
        "legendgroup": series.name,
        "showlegend": True,
        "x": [point.place + offset for point in points],
        "y": [point.value for point in points],
        "marker": {"color": series.colour, "symbol": series.symbol, "size": 11},
        "unselected": {"marker": {"opacity": 1}},
        "error_y": {"type": "data", "symmetric": False, "width": 0, "thickness": 2.2}
        | {"color": palette.translucent(series.colour, 0.55)}
        | {"array": [0 if p.high is None else p.high - p.value for p in points]}
        | {"arrayminus": [0 if p.low is None else p.value - p.low for p in points]},
        "hovertext": [tooltip(point) for point in points],
        "hoverinfo": "text",
        "customdata": [links.add(point.link) for point in points],
    }


def _lines(points: list[Point], offset: float) -> Spec:
    segments = [(a, b, None) for a, b in pairwise(points) if b.joined]
    return {
        "type": "scatter",
        "mode": "lines",
        "showlegend": False,
        "legendgroup": points[0].series.name,
        "x": [point and point.place + offset for segment in segments for point in segment],
        "y": [point and point.value for segment in segments for point in segment],
        "line": {"color": points[0].series.colour, "width": 1.5},
        "hoverinfo": "skip",
    }


def _rings(mark: str, points: list[Point], offsets: dict[Series, float]) -> Spec:
    return {
        "type": "scatter",
        "mode": "markers",
        "name": lettering.escape(mark),
        "showlegend": True,
        "x": [point.place + offsets[point.series] for point in points],
        "y": [point.value for point in points],
        "marker": {"symbol": "circle-open", "size": 22, "color": palette.GREY}
        | {"line": {"width": 2}},
        "hoverinfo": "skip",
    }


def _names(points: Sequence[Point], xaxis: Spec, span: tuple[float, float]) -> Spec:
    """Return each point's name beside it, on the side with room, unless it would cover another."""
    left, right = xaxis["range"]

    def pixels(point: Point) -> tuple[float, float]:
        x = math.log10(point.place) if xaxis.get("type") == "log" else point.place
        return _WIDTH * (x - left) / (right - left), _HEIGHT * point.value / (span[1] - span[0])

    taken = [(x - 6, x + 6, y) for x, y in map(pixels, points)]
    named: list[tuple[Point, str, str]] = []
    for point in points:
        (x, y), words = pixels(point), lettering.lines(point.name, 36, most=1)
        width = lettering.width(words, 12)
        for side, start in (("right", x + 14), ("left", x - 14 - width)):
            end = start + width
            covers = any(a < end and start < b and abs(y - level) < 14 for a, b, level in taken)
            if words and start > 0 and end < _WIDTH and not covers:
                taken.append((start, end, y))
                named.append((point, side, lettering.markup(words)))
                break
    return {
        "type": "scatter",
        "mode": "text",
        "showlegend": False,
        "x": [point.place for point, _, _ in named],
        "y": [point.value for point, _, _ in named],
        "text": [f"\u2003 {words}\u2003 " for _, _, words in named],
        "textposition": [f"middle {side}" for _, side, _ in named],
        "textfont": {"size": 12},
        "hoverinfo": "skip",
    }


def _band(axis: Axis) -> list[Spec]:
    zero, margin = axis.zero or 0.0, axis.margin or 0.0
    wide = {"xref": "paper", "x0": 0, "x1": 1, "layer": "below"}
    shade = {"type": "rect", "fillcolor": palette.translucent(palette.GREEN, 0.12)}
    line = {"type": "line", "line": {"color": palette.GREY, "width": 1.5}}
    return [
        wide | shade | {"y0": zero - margin, "y1": zero + margin, "line": {"width": 0}},
        wide | line | {"y0": zero, "y1": zero},
    ]
