import io
import zipfile
from xml.etree import ElementTree

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pypdf import PdfReader

from evenhand.charts import chromium, export, palette, panels, standalone
from evenhand.charts.dots import Dot, dot_chart
from evenhand.charts.frame import Axis
from evenhand.core import wording
from tests.support.hostile import MARKUP, TOPIC, assert_inert
from tests.support.needs import need

SERIES = list(palette.numbered(["off", "on"]).values())


def long_chart(groups):
    dots = [
        Dot(f"row {group}.{row}", value, value - 0.1, value + 0.2, series, f"group {group}")
        for group, size in enumerate(groups)
        for row in range(size)
        for number, series in enumerate(SERIES)
        for value in [group + row / 100 + number / 1000]
    ]
    return dot_chart("Long", dots, Axis(("low", "high")), origin="Here")


def hostile_chart():
    dots = [Dot(TOPIC, -0.25, -0.5, 0.0, palette.Series(MARKUP), n=7)]
    return dot_chart("A <b>title</b>", dots, Axis(), origin="Run here: today.", method="n = 7.")


@given(st.lists(st.integers(1, 9), min_size=1, max_size=5), st.integers(1, 4))
def test_a_cut_keeps_every_point_once_beside_its_own_row_and_heading(groups, count):
    chart, seen = long_chart(groups), []
    for part in panels.cut(standalone.at_width(chart, 900), count):
        axis, notes = part["layout"]["yaxis"], part["layout"]["annotations"]
        headings = [note for note in notes if note.get("name") == "heading"]
        for trace in part["data"][:2]:
            for x, y in zip(trace["x"], trace["y"], strict=True):
                assert axis["range"][1] < y < axis["range"][0]
                ticks = zip(axis["tickvals"], axis["ticktext"], strict=True)
                _, label = min(ticks, key=lambda tick: abs(tick[0] - y))
                heading = [note["text"] for note in headings if note["y"] < y + 10][-1]
                assert label == f"row {int(x)}.{round(x % 1 * 100)}"
                assert heading == f"<b>group {int(x)}</b>"
                seen.append(x)
    assert sorted(seen) == sorted(chart.data["value"])


def test_a_long_chart_breaks_into_columns_on_a_slide_and_not_on_paper():
    chart = long_chart([6, 6, 6, 6])
    assert "xaxis2" in standalone.figure(chart, "slide")["layout"]
    assert "xaxis2" not in standalone.figure(chart, "paper")["layout"]


@pytest.mark.slow
def test_the_archive_holds_images_that_stand_alone_with_hostile_text_as_text():
    need(chromium.find(), "there is no Chromium")
    bundle = zipfile.ZipFile(io.BytesIO(export.archive([hostile_chart()])))
    files = {name.split("/")[0]: bundle.read(name) for name in bundle.namelist()}
    assert Image.open(io.BytesIO(files["png"])).size == (2560, 1440)
    svg = ElementTree.fromstring(files["svg"])
    assert not [e for e in svg.iter() if e.tag.split("}")[1] in ("a", "img", "image", "script")]
    (sheet,) = PdfReader(io.BytesIO(files["pdf"])).pages
    for text in ("".join(svg.itertext()), sheet.extract_text()):
        for expected in ("A <b>title</b>", "Run here: today.", "n = 7.", "−0.25", TOPIC):
            assert "".join(expected.split()) in "".join(text.split())


def test_the_csv_keeps_numbers_as_numbers_and_formulas_as_text():
    (row,) = pd.read_csv(io.BytesIO(export.render(hostile_chart(), "csv"))).to_dict("records")
    assert (row["row"], row["value"], row["low"]) == (f"'{TOPIC}", -0.25, -0.5)
    assert row["origin"] == "Run here: today."


def test_the_html_file_fetches_nothing_and_saves_a_paper_sized_png(page, tmp_path):
    file = tmp_path / "chart.html"
    file.write_bytes(export.render(hostile_chart(), "html", "paper"))
    page.goto(file.as_uri())
    page.evaluate("window.drawn.then(() => true)")
    assert page.requested == [file.as_uri()]
    assert_inert(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as PNG").click()
    assert Image.open(download.value.path()).width == 2100


@pytest.mark.parametrize("title", ["../../etc/passwd", "", "a" * 500, "CON: *?"])
def test_a_file_name_is_safe_whatever_the_title(title):
    stem = wording.file_stem(title)
    assert stem.replace("-", "").isalnum() and len(stem) <= 60
