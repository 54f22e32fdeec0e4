"""Charts as files."""

import io
import zipfile
from collections.abc import Sequence

from evenhand.charts import chromium, pages, standalone
from evenhand.charts.frame import Spec
from evenhand.charts.standalone import Size
from evenhand.charts.views import Chart
from evenhand.core.wording import file_stem
from evenhand.files.spreadsheet import guarded

MEDIA_TYPES = {
    "png": "image/png",
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
    "html": "text/html",
    "csv": "text/csv",
}
IMAGES = ("png", "svg", "pdf")
"""The formats that Chromium draws."""


def render(chart: Chart, kind: str, size: Size = "slide") -> bytes:
    if kind == "csv":
        return _csv(chart)
    if kind == "html":
        return page(chart, size).encode()
    return chromium.draw([_job(chart, kind, size)])[0]


def page(chart: Chart, size: Size, *, save: str = "") -> str:
    """Return an HTML page of the chart. With `save`, it downloads that image format on load."""
    figure = standalone.figure(chart, size)
    return pages.render(
        __package__,
        "chart.html",
        title=chart.title,
        name=file_stem(chart.title),
        figure=figure,
        scale=_scale(figure, size),
        save=save,
    )


def archive(charts: Sequence[Chart], size: Size = "slide") -> bytes:
    """Return a zip of every chart's data and images, or HTML pages if there is no Chromium."""
    names = [f"{number:02}-{file_stem(chart.title)}" for number, chart in enumerate(charts, 1)]
    named = list(zip(names, charts, strict=True))
    files = {f"csv/{name}.csv": _csv(chart) for name, chart in named}
    if chromium.find():
        jobs = {
            f"{kind}/{name}.{kind}": _job(chart, kind, size)
            for name, chart in named
            for kind in IMAGES
        }
        files |= zip(jobs, chromium.draw(list(jobs.values())), strict=True)
    else:
        files |= {f"html/{name}.html": render(chart, "html", size) for name, chart in named}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, content in sorted(files.items()):
            bundle.writestr(name, content)
    return buffer.getvalue()


def _scale(figure: Spec, size: Size) -> float:
    return standalone.PIXELS[size] / figure["layout"]["width"]


def _job(chart: Chart, kind: str, size: Size) -> tuple[Spec, Spec]:
    figure = standalone.figure(chart, size)
    return chromium.job(figure, kind, _scale(figure, size) if kind == "png" else 1)


def _csv(chart: Chart) -> bytes:
    rows = chart.data.assign(chart=chart.title, about=chart.method, origin=chart.origin)
    if chart.verdict:
        rows = rows.assign(verdict=chart.verdict)
    return rows.map(guarded).rename(columns=guarded).to_csv(index=False).encode("utf-8-sig")
