"""Stacked percentage bars."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import pandas as pd

from evenhand.charts import frame, lettering, palette
from evenhand.charts.frame import Axis, Links, Rows
from evenhand.charts.palette import Series
from evenhand.charts.views import Chart, Drawing, Spec, TrialLink
from evenhand.core.estimate import Estimate


@dataclass(frozen=True, slots=True)
class Part:
    row: str
    series: Series
    count: float
    group: str = ""
    link: TrialLink | None = None
    estimate: Estimate | None = None


def share_bars(title: str, parts: Sequence[Part], **captions: str) -> Chart:
    """Return a chart with one bar for each row, whose parts add up to 100%."""
    return Chart(title, partial(_draw, parts), **captions)


def _draw(parts: Sequence[Part]) -> Drawing:
    rows = Rows([(part.group, part.row) for part in parts], height=34)
    totals: Counter[tuple[str, str]] = Counter()
    for part in parts:
        totals[part.group, part.row] += part.count  # type: ignore[assignment]

    def share(part: Part) -> float:
        return part.count / (totals[part.group, part.row] or 1)

    percent, links = Axis(percent=True).number, Links()

    def tooltip(part: Part) -> str:
        counts = f"{part.count:,.10g} of {totals[part.group, part.row]:,.10g}"
        return lettering.wrapped(
            f"{part.row}\n{part.series.name}: {percent(share(part))} ({counts})"
        )

    def bars(series: Series) -> Spec:
        own = [part for part in parts if part.series == series]
        return frame.trace(
            "bar",
            [share(part) for part in own],
            [rows.centre[part.group, part.row] for part in own],
            series.name,
            width=24,
            marker={"color": palette.translucent(series.colour, 0.7), "line": {"width": 0}},
            text=[percent(share(part)) if share(part) >= 0.06 else "" for part in own],
            textposition="inside",
            insidetextanchor="middle",
            textangle=0,
            hovertext=[tooltip(part) for part in own],
            customdata=[links.add(part.link) for part in own],
        )

    traces = [bars(series) for series in dict.fromkeys(part.series for part in parts)]
    layout = rows.layout() | {
        "barmode": "stack",
        "xaxis": {"range": [0, 1], "tickformat": ".0%", "tickfont": {"size": 12}},
        "margin": {"l": rows.label_width, "r": 24},
    }
    data = pd.DataFrame(
        [(part.group, part.row, part.series.name, part.count, share(part)) for part in parts],
        columns=["group", "row", "part", "count", "share"],
    )
    figure = frame.figure(traces, layout, plot_height=rows.height)
    return Drawing(figure, data, links.all)
