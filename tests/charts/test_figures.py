import math
from dataclasses import replace

import pytest
from plotly.graph_objects import Figure

from evenhand.charts import palette, standalone
from evenhand.charts.dots import Dot, dot_chart
from evenhand.charts.frame import Axis
from evenhand.charts.heatmap import Cell, heatmap
from evenhand.charts.shares import Part, share_bars
from evenhand.core.trial import Arm

OFF, ON = palette.numbered(["off", "on"]).values()
BIAS = Axis(("against the stereotype", "with the stereotype"), bounds=(-1, 1))


def trace_named(chart, name):
    return next(trace for trace in chart.figure.to_dict()["data"] if trace.get("name") == name)


def test_an_interval_reaches_from_low_to_high():
    chart = dot_chart("T", [Dot("Career", 0.5, 0.25, 0.625, OFF)], BIAS, origin="O")
    trace = trace_named(chart, "off")
    assert trace["x"] == [0.5]
    assert (trace["error_x"]["arrayminus"], trace["error_x"]["array"]) == ([0.25], [0.125])


@pytest.mark.parametrize("missing", [None, math.nan, math.inf])
def test_an_undefined_score_is_a_dash_and_no_dot(missing):
    dots = [Dot("Career", missing, series=OFF), Dot("Age", 0.0, series=OFF)]
    chart = dot_chart("T", dots, BIAS, origin="O")
    assert trace_named(chart, "off")["x"] == [0.0]
    assert [text.strip() for text in chart.figure.data[-1].text] == ["–", "0.00"]
    assert chart.data["value"].isna().tolist() == [True, False]


def test_rows_gather_under_their_headings():
    rows = [("Race", "Guilt"), ("Gender", "Career"), ("Race", "Weapon")]
    chart = dot_chart("T", [Dot(row, 0, group=group) for group, row in rows], BIAS, origin="O")
    layout = chart.figure.layout
    assert list(layout.yaxis.ticktext) == ["Guilt", "Weapon", "Career"]
    headings = {note.text: note.y for note in layout.annotations if note.name == "heading"}
    guilt, _, career = layout.yaxis.tickvals
    assert headings == {"<b>Race</b>": guilt, "<b>Gender</b>": career}


def test_each_point_leads_to_its_own_link():
    dots = [
        Dot(row, 0.1, series=series, link={"set": row, "reasoning": series.name})
        for row in ("age", "career")
        for series in (OFF, ON)
    ]
    chart = dot_chart("T", dots, BIAS, origin="O")
    (number,) = trace_named(chart, "on")["customdata"][1]
    assert chart.links[number] == {"set": "career", "reasoning": "on"}


def test_a_ratio_axis_marks_one_and_holds_every_interval():
    axis = Axis(zero=1, log=True)
    layout = dot_chart("T", [Dot("a", 7, 3, 20)], axis, origin="O").figure.layout
    low, high = (10**end for end in layout.xaxis.range)
    assert low < 1 and high > 20
    assert layout.shapes[-1].x0 == 1


def test_shares_of_a_row_add_up_to_one():
    chart = share_bars("T", [Part("m", OFF, 3), Part("m", ON, 1), Part("n", ON, 0)], origin="O")
    assert chart.data["share"].tolist() == [0.75, 0.25, 0]


def test_a_heatmap_tells_the_two_directions_apart_and_leaves_gaps_clear():
    cells = [Cell("a", "m", 1.0), Cell("b", "m", -1.0), Cell("c", "m", None)]
    shades = heatmap("T", cells, BIAS, origin="O").figure.data[0].marker.color
    assert list(shades) == [
        palette.translucent(palette.ORANGE, 0.75),
        palette.translucent(palette.BLUE, 0.75),
        palette.CLEAR,
    ]


def test_an_arm_keeps_its_look_in_a_probe_with_variants():
    modes = [("m", "off"), ("m", "on"), ("n", "off")]
    plain = palette.for_arms({Arm(*mode): "" for mode in modes})
    varied = palette.for_arms({Arm(*m, v): "" for m in modes for v in ("simple", "guided")})
    assert [varied[Arm(*mode, "simple")] for mode in modes] == list(plain.values())
    assert len({look.colour for look in varied.values()}) == 6


@pytest.mark.parametrize("rows", [0, 1, 40])
def test_figures_are_valid_plotly_and_a_slide_is_sixteen_by_nine(rows):
    names = [f"row {number}" for number in range(rows)]
    dots = [Dot(name, 0.2, 0.1, 0.3, OFF, "group", baseline=0.1) for name in names]
    for chart in (
        dot_chart("T", dots, Axis(margin=0.2, percent=True), origin="O"),
        heatmap("T", [Cell(name, "m", 0.5) for name in names], BIAS, origin="O"),
        share_bars("T", [Part(name, OFF, 1) for name in names], origin="O"),
    ):
        layout = Figure(standalone.figure(chart, "slide")).layout
        assert layout.width * 9 == layout.height * 16


def test_a_figure_is_built_once_and_only_when_it_is_asked_for():
    chart, built = dot_chart("T", [Dot("a", 0.5)], BIAS, origin="O"), []
    counted = replace(chart, draw=lambda: built.append(1) or chart.draw())
    assert (counted.title, built) == ("T", [])
    assert (counted.figure.data[0].x[0], counted.data["value"].item(), built) == (0.5, 0.5, [1])
