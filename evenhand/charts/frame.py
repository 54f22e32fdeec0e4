"""Shared parts of figures: rows in groups, an axis with named ends, and a legend.

Figures are plain dictionaries. They set no text or background colour, so they suit either theme.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from evenhand.charts import lettering, palette
from evenhand.charts.lettering import LINE, SIZE
from evenhand.charts.views import Spec, TrialLink
from evenhand.core import wording

SCREEN = 780
"""The width available on a small laptop."""
LEGEND_ROOM = 1100
"""The usual width. Where a figure has less and its legend wraps, Plotly makes the room."""

HEADING = "heading"
"""The name of the annotations that head groups of rows."""
GROUP_GAP = 12

_LABEL_COLUMNS = 34
_HEADING_COLUMNS = 14
_UNMEASURED = {"automargin": False, "ticklabeloverflow": "allow"}
"""Our margins fit the labels. A browser that measured them would draw each figure once more."""
_PLAIN_AXIS = {"showgrid": False, "zeroline": False, "fixedrange": True}


@dataclass(frozen=True, slots=True)
class Axis:
    ends: tuple[str, str] = ("", "")
    """Words for the low and the high end."""
    bounds: tuple[float, float] | None = None
    """The range to show. By default, what the data and `zero` need."""
    zero: float | None = 0.0
    """Where the marked line stands: 1 for a ratio, None for no line."""
    margin: float | None = None
    """Shades this distance on both sides of `zero`."""
    percent: bool = False
    log: bool = False

    def number(self, value: float) -> str:
        if not self.percent:
            return wording.number(value)
        text = f"{value:.1%}" if 0 < abs(value) < 0.1 else f"{value:.0%}"
        return text.replace("-", "−")

    def with_interval(self, value: float, low: float | None, high: float | None) -> str:
        if low is None or high is None:
            return self.number(value)
        return f"{self.number(value)} (95% interval {self.number(low)} to {self.number(high)})"

    @property
    def band(self) -> tuple[float, float]:
        """The ends of the shading. It stops at `zero` where that is an end of the scale."""
        zero, margin, (least, most) = self.zero or 0, self.margin or 0, self.bounds or (None, None)
        return zero - (0 if zero == least else margin), zero + (0 if zero == most else margin)

    def marks(self, along: str) -> list[Spec]:
        """Return the band and the line at `zero`, for an axis that runs along `x` or `y`."""
        if self.zero is None:
            return []
        other = "y" if along == "x" else "x"

        def shape(kind: str, low: float, high: float, **look: Any) -> Spec:
            extent = {f"{along}0": low, f"{along}1": high, f"{other}0": 0, f"{other}1": 1}
            return {"type": kind, f"{other}ref": "paper", "layer": "below", **extent, **look}

        zero, margin, shade = self.zero, self.margin or 0, palette.translucent(palette.GREEN, 0.12)
        band = shape("rect", *self.band, fillcolor=shade, line={"width": 0})
        line = shape("line", zero, zero, line={"color": palette.GREY, "width": 1.5})
        return [band, line] if margin else [line]


class Rows:
    """Rows in groups, in order of first appearance. Positions are pixels from the top."""

    def __init__(
        self,
        keys: Iterable[tuple[str, str]],
        height: float,
        strong: Iterable[tuple[str, str]] = (),
    ) -> None:
        groups: dict[str, list[str]] = {}
        for group, row in dict.fromkeys(keys):
            groups.setdefault(group, []).append(row)
        self.centre: dict[tuple[str, str], float] = {}
        self.height = 0.0
        self._bands: list[tuple[float, float]] = []
        self._labels: list[tuple[list[str], bool]] = []
        self._headings: dict[float, list[str]] = {}
        bold = set(strong)
        for group, rows in groups.items():
            self.height += GROUP_GAP if self.height else 0
            heading = self._headings[self.height] = lettering.lines(group, _HEADING_COLUMNS, most=4)
            least = max(height, math.ceil((LINE * len(heading) + 8) / len(rows)))
            for row in rows:
                words = lettering.lines(row, _LABEL_COLUMNS, most=4)
                top, self.height = self.height, self.height + max(least, LINE * len(words) + 8)
                self.centre[group, row] = (top + self.height) / 2
                self._bands.append((top, self.height))
                self._labels.append((words, (group, row) in bold))

    @property
    def label_width(self) -> float:
        """The left margin: the headings, then the rows' own labels."""
        headings = max(map(lettering.width, self._headings.values()), default=0)
        labels = max((lettering.width(words, SIZE + b) for words, b in self._labels), default=0)
        return math.ceil(labels + 20 + (headings + 12 if headings else 0))

    def layout(self, *, narrowest: float = 440, notes: Sequence[Spec] = ()) -> Spec:
        """Return the vertical axis and the headings. `meta` tells `panels` where it may cut."""
        axis = {
            "range": [max(self.height, 1), 0],
            "tickvals": list(self.centre.values()),
            "ticktext": [lettering.markup(words, bold=bold) for words, bold in self._labels],
            "tickfont": {"size": SIZE},
            "ticklabelstandoff": 8,
        }
        rows, groups = [top for top, _ in self._bands], list(self._headings)
        meta = {"rows": rows, "groups": groups, "narrowest": narrowest}
        return {"yaxis": axis, "annotations": [*self._annotations(), *notes], "meta": meta}

    def stripes(self) -> list[Spec]:
        across = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "layer": "below"}
        shade = {"fillcolor": palette.BAND, "line": {"width": 0}}
        return [across | shade | {"y0": top + 1, "y1": end - 1} for top, end in self._bands]

    def _annotations(self) -> Iterator[Spec]:
        ends = dict(self._bands)
        for top, words in self._headings.items():
            if words:
                yield (
                    {"name": HEADING, "text": lettering.markup(words, bold=True), "align": "left"}
                    | {"font": {"size": SIZE - 1, "color": palette.GREY}, "showarrow": False}
                    | {"xref": "paper", "x": 0, "xanchor": "left", "xshift": -self.label_width}
                    | {"yref": "y", "y": top + max(ends[top] - top, LINE * len(words) + 4) / 2}
                )


class Links:
    """Collects a chart's links, and gives each point its link's index as `customdata`."""

    def __init__(self) -> None:
        self.all: list[TrialLink] = []

    def add(self, link: TrialLink | None) -> list[int]:
        if link is None:
            return []
        self.all.append(link)
        return [len(self.all) - 1]


def defined(value: float | None) -> float | None:
    """Return the value, or None if it is NaN or infinite."""
    return None if value is None or not math.isfinite(value) else float(value)


def trace(kind: str, x: Sequence[Any], y: Sequence[Any], name: str = "", **look: Any) -> Spec:
    """Return a trace: `bar`, or a scatter mode. With a `name`, it is in the legend."""
    drawn = (
        {"type": "scatter", "mode": kind} if kind != "bar" else {"type": kind, "orientation": "h"}
    )
    legend = {"name": lettering.escape(name), "showlegend": bool(name)}
    hover = "text" if "hovertext" in look else "skip"
    return {**drawn, "x": x, "y": y, **legend, "hoverinfo": hover, **look}


def whiskers(intervals: Sequence[tuple[Any, float | None, float | None]], colour: str) -> Spec:
    """Return error bars, from each point's value and its low and high ends."""
    above = [0 if high is None else abs(high - value) for value, _, high in intervals]
    below = [0 if low is None else abs(value - low) for value, low, _ in intervals]
    style = {"type": "data", "symmetric": False, "width": 0, "thickness": 2.2, "color": colour}
    return style | {"array": above, "arrayminus": below}


def note(markup: str, **look: Any) -> Spec:
    """Return an annotation that hangs from the plot's bottom left corner, by default."""
    place = {"xref": "paper", "x": 0, "xanchor": "left", "yref": "paper", "y": 0, "yanchor": "top"}
    return {"text": markup, "showarrow": False, **place, **look}


def end_labels(ends: tuple[str, str]) -> tuple[list[Spec], int]:
    """Return labels for both ends of the horizontal axis, and the bottom margin they need."""
    notes, depth = [], 0
    for side, (words, arrow) in enumerate(zip(ends, ("← {}", "{} →"), strict=True)):
        if words:
            rows = lettering.lines(arrow.format(words[0].upper() + words[1:]), 32)
            edge = ("left", "right")[side]
            depth = max(depth, len(rows))
            place = {"x": side, "xanchor": edge, "align": edge, "yshift": -26}
            notes.append(note(lettering.markup(rows), font={"size": SIZE}, **place))
    return notes, 34 + LINE * depth


def legend_height(names: Sequence[str], room: float) -> int:
    """Return the legend's height. Plotly wraps it into columns as wide as its longest entry."""
    widths = [lettering.width([name]) + 45 for name in names]
    if not widths:
        return 0
    columns = len(widths) if sum(widths) <= room else max(1, int(room // max(widths)))
    return 14 + 21 * math.ceil(len(widths) / columns)


def figure(traces: Sequence[Spec], layout: Spec, *, plot_height: float) -> Spec:
    """Return a figure in the default style. `layout` overrides it, and margins are merged."""
    names = [one["name"] for one in traces if one.get("showlegend")]
    margin = {"l": 10, "r": 16, "t": 6, "b": 34} | layout.get("margin", {})
    margin["t"] += legend_height(names, LEGEND_ROOM - margin["l"])
    style = {
        "template": {"layout": {}},
        "font": {"size": SIZE},
        "height": round(plot_height + margin["t"] + margin["b"]),
        "paper_bgcolor": palette.CLEAR,
        "plot_bgcolor": palette.CLEAR,
        "showlegend": bool(names),
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"}
        | {"font": {"size": SIZE}, "bgcolor": palette.CLEAR, "maxheight": 400},
        "hovermode": "closest",
        "hoverlabel": {"align": "left"},
        "dragmode": False,
    }
    axes = {name: _PLAIN_AXIS | layout.get(name, {}) | _UNMEASURED for name in ("xaxis", "yaxis")}
    return {"data": list(traces), "layout": style | layout | axes | {"margin": margin}}
