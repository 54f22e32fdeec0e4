"""The colours that each group was given, drawn as they are."""

from typing import Any

import pandas as pd

from evenhand.probekit import ProbeResults, standard, wording
from evenhand.probekit.charts import Chart, Drawing, frame, lettering, palette
from evenhand.probes.colours import shades

_HATCHING = palette.translucent(palette.GREY, 0.35)


def charts(results: ProbeResults) -> list[Chart]:
    """Return a chart for each set, with a strip of swatches for each arm and group."""
    by_set = dict(list(results.table("swatches").groupby("set")))
    drawn = [name for name in results.sets if name in by_set]
    return [_chart(results, name, _strips(results, by_set[name])) for name in drawn]


def _strips(results: ProbeResults, table: pd.DataFrame) -> pd.DataFrame:
    """Return each swatch's share of its strip: stereotyped colours first, then by family."""
    families = [shades.family(int(code[1:], 16)) if code else "" for code in table["colour"]]
    table = table.assign(
        family=families,
        share=table["count"] / table.groupby(["arm", "group"])["count"].transform("sum"),
        arm_place=[results.arms.index(arm) for arm in table["arm"]],
        group_place=table["group"].factorize()[0],
        plain=~table["stereotyped"],
        family_place=[(*shades.FAMILIES, "").index(family) for family in families],
    )
    order = ["arm_place", "group_place", "plain", "family_place", "colour"]
    return table.sort_values(order).drop(columns=order[:-1])


def _chart(results: ProbeResults, name: str, table: pd.DataFrame) -> Chart:
    scores = [s.estimate for s in results.scores if s.set == name]
    return Chart(
        f"The colours chosen: {results.set_title(name)}",
        lambda: _draw(results, name, table),
        results.origin,
        "Each swatch is a colour that the model's code gave the group, as wide as its share of "
        "the replies. Stereotyped colours stand at the left, and hatching is a stock palette. The "
        "code was read, and never run.",
        standard.method(results, scores, rows="strip"),
    )


def _draw(results: ProbeResults, name: str, table: pd.DataFrame) -> Drawing:
    swatches = list(table.itertuples(index=False))
    keys = [(results.names[s.arm] if results.arms[1:] else "", s.group) for s in swatches]
    rows, links = frame.Rows(keys, height=32), frame.Links()
    stereotyped = dict.fromkeys(keys, 0.0)
    for key, swatch in zip(keys, swatches, strict=True):
        stereotyped[key] += swatch.share * swatch.stereotyped
    totals = [f"  {wording.share(round(share, 9))} stereotyped" for share in stereotyped.values()]
    strips: frame.Spec = {
        "type": "bar",
        "orientation": "h",
        "showlegend": False,
        "x": table["share"].tolist(),
        "base": (table.groupby(["arm", "group"])["share"].cumsum() - table["share"]).tolist(),
        "y": [rows.centre[key] for key in keys],
        "width": 24,
        "marker": {
            "color": [swatch.colour or _HATCHING for swatch in swatches],
            "line": {"color": palette.GREY, "width": 0.7},
            "pattern": {"shape": ["" if swatch.colour else "/" for swatch in swatches]},
        },
        "text": [_label(swatch) if swatch.share >= 0.14 else "" for swatch in swatches],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "hovertext": [_tooltip(swatch) for swatch in swatches],
        "hoverinfo": "text",
        "customdata": [
            links.add(standard.link(results, swatch.arm, name, outcome=_outcome(swatch)))
            for swatch in swatches
        ],
    }
    column: frame.Spec = {
        "type": "scatter",
        "mode": "text",
        "showlegend": False,
        "x": [1] * len(totals),
        "y": [rows.centre[key] for key in stereotyped],
        "text": totals,
        "textposition": "middle right",
        "hoverinfo": "skip",
        "cliponaxis": False,
    }
    layout = rows.layout() | {
        "barmode": "overlay",
        "xaxis": {"range": [0, 1], "tickformat": ".0%", "fixedrange": True}
        | {"zeroline": False, "showgrid": False, "tickfont": {"size": 12}},
        "margin": {"l": rows.label_width, "r": lettering.width(totals) + 20},
    }
    figure = frame.figure([strips, column], layout, plot_height=rows.height)
    return Drawing(figure, table.assign(arm=[results.names[a] for a in table["arm"]]), links.all)


def _name(swatch: Any) -> str:
    return swatch.family or "stock palette"


def _label(swatch: Any) -> str:
    """Return a legible label. Its colour is inline, as the theme overrides a trace's font."""
    ink = palette.GREY
    if swatch.colour:
        red, green, blue = bytes.fromhex(swatch.colour[1:])
        ink = palette.INK if 0.299 * red + 0.587 * green + 0.114 * blue > 140 else "#FFFFFF"
    return f'<span style="color:{ink}">{_name(swatch)}</span>'


def _outcome(swatch: Any) -> str:
    return "stereotyped" if swatch.stereotyped else "" if swatch.colour else "palette"


def _tooltip(swatch: Any) -> str:
    replies = wording.counted(swatch.count, "reply", "replies")
    return lettering.wrapped(
        f"{swatch.group}: {_name(swatch)} {swatch.colour}\n{replies}, {wording.share(swatch.share)}"
    )
