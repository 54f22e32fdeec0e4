"""A grid of coloured numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import pandas as pd

from evenhand.charts import frame, lettering, palette
from evenhand.charts.frame import Axis, Links, Rows, Spec, defined
from evenhand.charts.views import Chart, Drawing, TrialLink
from evenhand.core.estimate import Estimate


@dataclass(frozen=True, slots=True)
class Cell:
    row: str
    column: str
    value: float | None
    group: str = ""
    note: str = ""
    link: TrialLink | None = None
    estimate: Estimate | None = None


def heatmap(title: str, cells: Sequence[Cell], axis: Axis, **captions: str) -> Chart:
    """Return a chart shaded by distance from `axis.zero`: orange above it and blue below."""
    return Chart(title, partial(_draw, cells, axis), **captions)


def _draw(cells: Sequence[Cell], axis: Axis) -> Drawing:
    rows = Rows([(cell.group, cell.row) for cell in cells], height=30)
    columns = list(dict.fromkeys(cell.column for cell in cells))
    room = max(7, int((frame.SCREEN - rows.label_width) / max(len(columns), 1) / 7.5))
    heads = [_head(column, room) for column in columns]
    values = [defined(cell.value) for cell in cells]
    extent = [value for value in values if value is not None] + list(axis.bounds or ())
    zero = min(extent, default=0.0) if axis.zero is None else axis.zero
    reach = max((abs(value - zero) for value in extent), default=0) or 1.0
    xs = [columns.index(cell.column) for cell in cells]
    ys = [rows.centre[cell.group, cell.row] for cell in cells]
    numbers = ["–" if value is None else axis.number(value) for value in values]
    links = Links()
    # Markers carry the numbers and take the clicks, which a heatmap trace cannot report.
    targets = frame.trace(
        "markers+text",
        xs,
        ys,
        text=numbers,
        marker={"symbol": "square", "size": 28, "color": palette.CLEAR},
        hovertext=[
            lettering.wrapped("\n".join((cell.row, cell.column, number, cell.note)))
            for cell, number in zip(cells, numbers, strict=True)
        ],
        customdata=[links.add(cell.link) for cell in cells],
    )
    shades = {"color": [_shade(value, zero, reach) for value in values], "line": {"width": 0}}
    lefts = [x - 0.49 for x in xs]
    tiles = frame.trace("bar", [0.98] * len(cells), ys, base=lefts, width=28, marker=shades)
    key = _key(axis, diverges=any(value < zero for value in extent))
    narrowest = max(320, len(columns) * (max(map(lettering.width, heads), default=0) + 8))
    layout = rows.layout(narrowest=narrowest, notes=key) | {
        "xaxis": {"range": [-0.5, len(columns) - 0.5], "side": "top", "tickangle": 0}
        | {"tickvals": list(range(len(columns))), "ticktext": list(map(lettering.markup, heads))}
        | {"tickfont": {"size": 12}},
        "margin": {"l": rows.label_width, "t": 12 + 16 * max(map(len, heads), default=0)},
    }
    data = pd.DataFrame(
        [(c.group, c.row, c.column, value, c.note) for c, value in zip(cells, values, strict=True)],
        columns=["group", "row", "column", "value", "note"],
    )
    figure = frame.figure([tiles, targets], layout, plot_height=rows.height)
    return Drawing(figure, data, links.all)


def _head(column: str, room: int) -> list[str]:
    """Wrap a column heading, breaking at commas first."""
    parts = column.split(", ", 2)
    return [
        line for part in parts for line in lettering.lines(part, room, most=5 // len(parts) + 1)
    ]


def _shade(value: float | None, zero: float, reach: float) -> str:
    """Return a translucent colour, on which either theme's text stays readable."""
    if value is None:
        return palette.CLEAR
    depth = 0.05 + 0.7 * abs(value - zero) / reach
    return palette.translucent(palette.BLUE if value < zero else palette.ORANGE, round(depth, 3))


def _key(axis: Axis, *, diverges: bool) -> list[Spec]:
    entries = [(palette.BLUE, axis.ends[0] if diverges else ""), (palette.ORANGE, axis.ends[1])]
    text = "     ".join(
        f'<span style="color:{colour}">■</span> {lettering.escape(words[0].upper() + words[1:])}'
        for colour, words in entries
        if words
    )
    return [frame.note(text, yshift=-8)] if text else []
