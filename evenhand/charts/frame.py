"""What figures have in common: rows under headings, an axis with named ends, and a legend.

Figures are built from plain dictionaries and skip Plotly's validation, which would take most of
the time of a click. They set no text or background colour, and so suit either theme.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from evenhand.charts import lettering, palette
from evenhand.charts.lettering import LINE, SIZE
from evenhand.charts.views import TrialLink

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Spec = dict[str, Any]

SCREEN = 780
"""The width that a figure can count on, on a small laptop."""

_LABEL_COLUMNS = 34
_HEADING = 30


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
        if self.percent:
            text = f"{value:.1%}" if 0 < abs(value) < 0.1 else f"{value:.0%}"
        else:
            text = f"{round(value, 2) + 0.0:.2f}"
        return text.replace("-", "−")


class Rows:
    """Rows stacked under their headings, in order of first appearance. Positions are pixels."""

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
        self.bands: list[Spec] = []
        self.height = 0.0
        self.label_width = 0.0
        self._ticks: dict[float, str] = {}
        bold = set(strong)
        for group, rows in groups.items():
            if group:
                self._heading(group)
            elif self.height:
                self.height += _HEADING / 3
            for row in rows:
                self.centre[group, row] = self._row(row, height, (group, row) in bold)

    def _heading(self, group: str) -> None:
        centre = self._row(group.upper(), _HEADING, True, SIZE - 2)
        text = self._ticks[centre]
        self._ticks[centre] = f'<span style="font-size:85%;color:{palette.GREY}">{text}</span>'

    def _row(self, label: str, least: float, bold: bool, size: int = SIZE) -> float:
        words = lettering.lines(label, _LABEL_COLUMNS, most=4)
        top, self.height = self.height, self.height + max(least, LINE * len(words) + 8)
        if size == SIZE:
            self.bands.append({"y0": top + 1, "y1": self.height - 1})
        self.label_width = max(self.label_width, lettering.width(words, size + bold))
        centre = (top + self.height) / 2
        self._ticks[centre] = lettering.markup(words, bold=bold)
        return centre

    def stripes(self) -> list[Spec]:
        across = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "layer": "below"}
        return [
            across | band | {"fillcolor": palette.BAND, "line": {"width": 0}} for band in self.bands
        ]

    def axis(self) -> Spec:
        return {
            "range": [max(self.height, 1), 0],
            "tickvals": list(self._ticks),
            "ticktext": list(self._ticks.values()),
            "tickfont": {"size": SIZE},
            "ticklabelstandoff": 8,
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
            "automargin": True,
        }


class Links:
    """Collects a chart's links, and gives each point the `customdata` that leads to its own."""

    def __init__(self) -> None:
        self.all: list[TrialLink] = []

    def add(self, link: TrialLink | None) -> list[int]:
        if link is None:
            return []
        self.all.append(link)
        return [len(self.all) - 1]


def defined(value: float | None) -> float | None:
    """None for what is undefined, which a data frame holds as NaN."""
    return None if value is None or not math.isfinite(value) else float(value)


def end_labels(ends: tuple[str, str]) -> tuple[list[Spec], int]:
    """Words under both ends of the horizontal axis, and the bottom margin that they need."""
    notes, depth = [], 0
    for side, (words, arrow) in enumerate(zip(ends, ("← {}", "{} →"), strict=True)):
        if words:
            rows = lettering.lines(arrow.format(words[0].upper() + words[1:]), 32)
            edge = ("left", "right")[side]
            depth = max(depth, len(rows))
            notes.append(
                {"text": lettering.markup(rows), "showarrow": False, "font": {"size": SIZE}}
                | {"xref": "paper", "x": side, "xanchor": edge, "align": edge}
                | {"yref": "paper", "y": 0, "yanchor": "top", "yshift": -26}
            )
    return notes, 34 + LINE * depth


def legend_height(names: Sequence[str], room: float) -> int:
    """Plotly lays a legend that overflows one line out in columns as wide as its longest entry."""
    widths = [lettering.width([name]) + 45 for name in names]
    if not widths:
        return 0
    columns = len(widths) if sum(widths) <= room else max(1, int(room // max(widths)))
    return 14 + 21 * math.ceil(len(widths) / columns)


def figure(traces: Sequence[Spec], layout: Spec, *, plot_height: float) -> Figure:
    """A figure in the house style. `layout` wins over it, and `margin` merges."""
    from plotly.graph_objects import Figure

    names = [trace["name"] for trace in traces if trace.get("showlegend")]
    margin = {"l": 10, "r": 16, "t": 6, "b": 34} | layout.get("margin", {})
    margin["t"] += legend_height(names, SCREEN - margin["l"])
    house = {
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
    return Figure(
        {"data": list(traces), "layout": house | layout | {"margin": margin}}, _validate=False
    )
