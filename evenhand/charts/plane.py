"""Estimates with upright intervals, placed along a second quantity such as cost or time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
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
        frame.note(lettering.escape(words), font={"size": 12}, y=y, yanchor=edge)
        for words, y, edge in ((f"↓ {axis.ends[0]}", 0, "bottom"), (f"↑ {axis.ends[1]}", 1, "top"))
    ]
    yaxis = {"range": list(span), "showgrid": True, "gridcolor": palette.GRID}
    layout = {
        "xaxis": xaxis,
        "yaxis": yaxis,
        "shapes": replace(axis, zero=axis.zero or 0.0).marks("y"),
        "annotations": ends,
    }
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
    shown += axis.band
    room = (max(shown) - min(shown)) * 0.12 or 0.1
    return min(shown) - room, max(shown) + room


def _markers(points: list[Point], offset: float, axis: Axis, links: Links) -> Spec:
    def tooltip(point: Point) -> str:
        facts = axis.with_interval(point.value, point.low, point.high)
        details = lettering.wrapped(f"{facts}\n{point.note}")
        return f"<b>{lettering.wrapped(point.name)}</b><br>{details}"

    series, intervals = points[0].series, [(p.value, p.low, p.high) for p in points]
    return frame.trace(
        "markers",
        [point.place + offset for point in points],
        [point.value for point in points],
        series.name,
        legendgroup=series.name,
        marker={"color": series.colour, "symbol": series.symbol, "size": 11},
        unselected={"marker": {"opacity": 1}},
        error_y=frame.whiskers(intervals, palette.translucent(series.colour, 0.55)),
        hovertext=[tooltip(point) for point in points],
        customdata=[links.add(point.link) for point in points],
    )


def _lines(points: list[Point], offset: float) -> Spec:
    ends = [end for a, b in pairwise(points) if b.joined for end in (a, b, None)]
    x, y = [end and end.place + offset for end in ends], [end and end.value for end in ends]
    series = points[0].series
    line = {"color": series.colour, "width": 1.5}
    return frame.trace("lines", x, y, legendgroup=series.name, line=line)


def _rings(mark: str, points: list[Point], offsets: dict[Series, float]) -> Spec:
    x, y = [p.place + offsets[p.series] for p in points], [p.value for p in points]
    ring = {"symbol": "circle-open", "size": 22, "color": palette.GREY, "line": {"width": 2}}
    return frame.trace("markers", x, y, mark, marker=ring)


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
    return frame.trace(
        "text",
        [point.place for point, _, _ in named],
        [point.value for point, _, _ in named],
        text=[f"\u2003 {words}\u2003 " for _, _, words in named],
        textposition=[f"middle {side}" for _, side, _ in named],
        textfont={"size": 12},
    )
