"""Long charts, cut between rows: into pages for a report, or into columns for a slide."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from evenhand.charts.frame import GROUP_GAP, HEADING, Spec


def plot_height(spec: Spec) -> float:
    layout = spec["layout"]
    return float(layout["height"] - layout["margin"]["t"] - layout["margin"]["b"])


def cut(spec: Spec, count: int) -> list[Spec]:
    """Split a figure between rows into at most `count` figures of about equal height."""
    meta = spec["layout"].get("meta") or {}
    total = plot_height(spec)

    def nearest(wanted: float) -> float:
        """Return the nearest row edge, preferring one between two groups."""
        return min(
            meta["rows"], key=lambda top: abs(top - wanted) + 40 * (top not in meta["groups"])
        )

    if count == 1 or not meta.get("rows"):
        return [spec]
    edges = sorted({0, total, *(nearest(total * n / count) for n in range(1, count))})
    return [_between(spec, top, bottom) for top, bottom in pairwise(edges)]


def side_by_side(spec: Spec, count: int) -> Spec | None:
    """Return the figure in `count` columns, or None if they would be too narrow to read."""
    if count == 1:
        return spec
    layout, margin, parts = spec["layout"], spec["layout"]["margin"], cut(spec, count)
    room, gap = layout["width"] - margin["l"] - margin["r"], margin["l"] + margin["r"] + 16
    each = (room - gap * (count - 1)) / count
    if len(parts) < count or each < layout["meta"]["narrowest"]:
        return None
    height = max(map(plot_height, parts))
    joined = layout | {
        "height": height + margin["t"] + margin["b"],
        "shapes": [],
        "annotations": [],
    }
    data = []
    for index, part in enumerate(parts):
        n, own, left = str(index + 1) if index else "", part["layout"], index * (each + gap) / room
        top = own["yaxis"]["range"][1]
        across = {"domain": [left, min(1, left + each / room)], "anchor": f"y{n}"}
        joined[f"xaxis{n}"] = own["xaxis"] | across
        joined[f"yaxis{n}"] = own["yaxis"] | {"range": [top + height, top], "anchor": f"x{n}"}
        for kind in ("shapes", "annotations"):
            joined[kind] += [_on_axes(mark, n) for mark in own[kind]]
        placed = {"xaxis": f"x{n}", "yaxis": f"y{n}"} | ({"showlegend": False} if n else {})
        data += [trace | placed | {"legendgroup": trace.get("name", "")} for trace in part["data"]]
    return {"data": data, "layout": joined}


def _between(spec: Spec, top: float, bottom: float) -> Spec:
    layout = spec["layout"]
    last = bottom - GROUP_GAP * (bottom in layout["meta"]["groups"])

    def inside(levels: Sequence[float | None]) -> list[bool]:
        return [level is not None and top <= level < bottom for level in levels]

    notes = [note for note in layout.get("annotations", ()) if note.get("name") != HEADING]
    for note in layout.get("annotations", ()):
        if note.get("name") == HEADING:
            start = max(edge for edge in layout["meta"]["groups"] if edge <= note["y"])
            end = min((edge for edge in layout["meta"]["groups"] if edge > start), default=bottom)
            if start < bottom and end > top:
                notes.append(note | {"y": note["y"] + max(0, top - start)})
    axis = _only(layout["yaxis"] | {"range": None}, inside(layout["yaxis"]["tickvals"]))
    changed = {
        "height": layout["height"] - plot_height(spec) + last - top,
        "yaxis": axis | {"range": [last, top]},
        "annotations": notes,
        "shapes": [
            shape
            for shape in layout.get("shapes", ())
            if shape.get("yref") == "paper" or top <= shape["y0"] < bottom
        ],
    }
    data = [_only(trace, inside(trace["y"])) for trace in spec["data"]]
    # A series without a point here keeps its place in the legend.
    data = [trace if trace["y"] else trace | {"x": [None], "y": [None]} for trace in data]
    return {"data": data, "layout": layout | changed}


def _only(value: Any, kept: list[bool]) -> Any:
    """Filter every nested list that has one entry for each point."""
    if isinstance(value, dict):
        return {key: _only(inner, kept) for key, inner in value.items()}
    if isinstance(value, list | tuple) and len(value) == len(kept):
        return [entry for entry, keep in zip(value, kept, strict=True) if keep]
    return value


def _on_axes(mark: Spec, n: str) -> Spec:
    return mark | {
        f"{axis}ref": f"{axis}{n}" + (" domain" if mark.get(f"{axis}ref") == "paper" else "")
        for axis in "xy"
    }
