"""Figures for export, with the title, verdict, scale, method and origin drawn in."""

import math
from typing import Literal

from evenhand.charts import frame, lettering, palette, panels
from evenhand.charts.frame import Spec
from evenhand.charts.views import Chart

Size = Literal["slide", "paper"]

SIZES: dict[Size, str] = {"slide": "Slide (16:9)", "paper": "Paper (7 inches)"}
PIXELS: dict[Size, int] = {"slide": 2560, "paper": 2100}
"""The width of a PNG. The second is 7 inches at 300 dots an inch."""

_EDGE = 28
_TITLE, _SUBTITLE, _FOOT = 21, 14, 11


def at_width(chart: Chart, width: int) -> Spec:
    """Return the figure without captions, with room for its legend at this width."""
    spec, layout = chart.drawing.spec, dict(chart.drawing.spec["layout"])
    margin = layout["margin"] = {"l": 60, "r": 20, "t": 20, "b": 50} | layout.get("margin", {})
    names = [trace.get("name", "") for trace in spec["data"] if trace.get("showlegend")]
    extra = frame.legend_height(names, width - margin["l"] - margin["r"])
    extra -= frame.legend_height(names, frame.LEGEND_ROOM - margin["l"])
    margin["t"] += extra
    layout |= {"width": width, "height": layout.get("height", 420) + extra}
    return spec | {"layout": layout}


def on_white(chart: Chart, width: int) -> Spec:
    return whitened(at_width(chart, width))


def whitened(spec: Spec) -> Spec:
    """Return a figure in dark ink on white, whatever the theme."""
    colours = {
        "template": {"layout": {}},
        "font": {"family": palette.FONT, "color": palette.INK, "size": lettering.SIZE},
        "paper_bgcolor": "#FFFFFF",
    }
    return spec | {"layout": spec["layout"] | colours}


def figure(chart: Chart, size: Size) -> Spec:
    """Return the captioned figure. A long chart is split into columns and scaled to fit a slide."""
    if size == "paper":
        return _captioned(chart, on_white(chart, 840 - 2 * _EDGE))
    width = 960
    while True:
        whole = on_white(chart, width - 2 * _EDGE)
        for count in range(1, 5):
            if columns := panels.side_by_side(whole, count):
                spec = _captioned(chart, columns)
                if spec["layout"]["height"] <= width * 9 / 16:
                    spec["layout"]["height"] = width * 9 // 16
                    return spec
        width += 32 * (width // 800)


def _captioned(chart: Chart, spec: Spec) -> Spec:
    layout, margin = dict(spec["layout"]), spec["layout"]["margin"]
    width = layout["width"] = layout["width"] + 2 * _EDGE
    grow = math.sqrt(max(1.0, width / 960))

    def block(text: str, size: float, colour: str, *, bold: bool = False) -> tuple[Spec, float]:
        size *= grow
        columns = int((width - 2 * _EDGE) / (0.54 * size))
        rows = [row for part in text.splitlines() for row in lettering.lines(part, columns)]
        text = lettering.markup(rows, bold=bold) if rows else " "
        note = frame.note(
            text, font={"size": size, "color": colour}, align="left", xshift=-margin["l"]
        )
        return note, 1.3 * size * len(rows)

    title, title_height = block(chart.title, _TITLE, palette.INK, bold=True)
    verdict, verdict_height = block(chart.verdict, _SUBTITLE + 1, palette.INK)
    subtitle, subtitle_height = block(chart.subtitle, _SUBTITLE, palette.MUTED)
    foot, foot_height = block(
        f"{chart.method}\n{chart.origin} Made with Evenhand.", _FOOT, palette.MUTED
    )
    above = title_height + verdict_height + subtitle_height + 20
    layout["annotations"] = [
        *layout.get("annotations", ()),
        title | {"y": 1, "yshift": margin["t"] + above},
        verdict | {"y": 1, "yshift": margin["t"] + above - title_height - 4},
        subtitle | {"y": 1, "yshift": margin["t"] + above - title_height - verdict_height - 6},
        foot | {"yshift": -margin["b"] - 8},
    ]
    top, bottom = above + _EDGE - 6, foot_height + _EDGE
    layout["height"] = round(layout["height"] + top + bottom)
    layout["margin"] = {
        "l": margin["l"] + _EDGE,
        "r": margin["r"] + _EDGE,
        "t": margin["t"] + top,
        "b": margin["b"] + bottom,
    }
    return spec | {"layout": layout}
