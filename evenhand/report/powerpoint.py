"""The slides as a PowerPoint file. Words are editable text, and each chart is a picture."""

import io
import math
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.util import Pt

from evenhand.charts import chromium, lettering, palette, standalone
from evenhand.charts.views import Chart
from evenhand.core import wording
from evenhand.report.slides import Column, Slide, Staged
from evenhand.report.summary import TONES

# Lengths are in points.
_WIDTH, _HEIGHT, _EDGE, _GAP = 960, 540, 38, 8
_INNER = _WIDTH - 2 * _EDGE
_LEADING = 1.2
_SMALLEST = 7
_TITLE_ONLY = 5
"""The layout's place in python-pptx's template."""
_ACCENT, _CAUTION, _WHITE = "#1F66B8", "#8A5A00", "#FFFFFF"
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


class _Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def lengths(self) -> list[Pt]:
        return [Pt(side) for side in self]


class _Style(NamedTuple):
    size: float
    colour: str = palette.INK
    bold: bool = False


def render(deck: Sequence[Slide]) -> bytes:
    """Return the file. Without Chromium, a table of its numbers stands in for each chart."""
    staged = [slide.staged() for slide in deck]
    jobs = {n: _job(one) for n, one in enumerate(staged) if one} if chromium.find() else {}
    pictures = dict(zip(jobs, chromium.draw(list(jobs.values())), strict=True)) if jobs else {}
    file = _widescreen(deck[0].heading)
    for number, slide in enumerate(deck):
        page = file.slides.add_slide(file.slide_layouts[_TITLE_ONLY])
        _fill(page, slide, staged[number], pictures.get(number))
    buffer = io.BytesIO()
    file.save(buffer)
    return buffer.getvalue()


def _job(staged: Staged) -> tuple[dict[str, Any], dict[str, Any]]:
    scale = standalone.PIXELS["slide"] / staged.width
    return chromium.job(standalone.whitened(staged.spec), "png", scale)


def _widescreen(title: str) -> Any:
    """Return an empty 16:9 file, whose layouts also suit the slides that the user adds."""
    file = Presentation()
    stretch = Pt(_WIDTH) / (file.slide_width or 1)
    file.slide_width, file.slide_height = Pt(_WIDTH), Pt(_HEIGHT)
    shapes = [s for part in (file.slide_master, *file.slide_layouts) for s in part.placeholders]
    boxes = [(s.left, s.top, s.width, s.height) for s in shapes]  # Layouts inherit, so read first.
    for shape, (left, top, width, height) in zip(shapes, boxes, strict=True):
        _move(shape, [round(left * stretch), top, round(width * stretch), height])
    about = file.core_properties
    about.title, about.comments = _clean(title)[:255], ""
    about.author = about.last_modified_by = "Evenhand"
    about.created = about.modified = datetime.now(UTC)
    return file


def _fill(page: Any, slide: Slide, staged: Staged | None, picture: bytes | None) -> None:
    top = _head(page, slide)
    feet = [
        (staged.caption if staged else slide.footnote, _Style(9, palette.MUTED)),
        (slide.caution, _Style(11, _CAUTION)),
        (f"Next: {slide.verdict.next_step.text}" if slide.verdict else "", _Style(14, bold=True)),
    ]
    bottom = _HEIGHT - 20.0
    for text, style in feet:
        if text:
            style, height = _fit([text], style, _INNER, 48)
            _text(page, _Box(_EDGE, bottom - height, _INNER, height), [text], style)
            bottom -= height + _GAP / 2
    body = _Box(_EDGE, top + _GAP, _INNER, bottom - top - 2 * _GAP)
    _columns(page, body, slide.columns)
    if slide.columns:  # Above a chart, a column is only its heading.
        body = body._replace(top=body.top + 28, height=body.height - 28)
    if staged and picture:
        _picture(page, body, staged, picture)
    elif staged:
        _table(page, body, staged.chart)
    said = (slide.heading, slide.detail, slide.caution)
    page.notes_slide.notes_text_frame.text = _clean("\n".join(filter(None, said)))


def _head(page: Any, slide: Slide) -> float:
    """Write the level, topic, heading and detail, and return where they end."""
    left = float(_EDGE)
    if slide.verdict:
        width = lettering.width([slide.verdict.label], 12) + 20
        box = _Box(left, 22, width, 22)
        badge = page.shapes.add_shape(MSO_SHAPE.ROUNDED_RECTANGLE, *box.lengths())
        badge.name, badge.shadow.inherit = "Level", False
        badge.fill.solid()
        badge.fill.fore_color.rgb = _rgb(TONES[slide.verdict.level])
        badge.line.fill.background()
        _write(badge, [slide.verdict.label], _Style(12, _WHITE, bold=True), PP_ALIGN.CENTER)
        badge.text_frame.vertical_anchor = MSO_ANCHOR.MIDDLE
        left += width + _GAP
    topic = _Box(left, 26, _WIDTH - _EDGE - left, 18)
    _text(page, topic, [slide.topic], _Style(12, _ACCENT, bold=True))

    wanted = _Style(40 if slide.cover else 28, bold=True)
    style, height = _fit([slide.heading], wanted, _INNER, 100 if slide.cover else 72)
    _move(page.shapes.title, _Box(_EDGE, 50, _INNER, height).lengths())
    _write(page.shapes.title, [slide.heading], style)
    top = 50 + height + _GAP / 2
    if not slide.detail:
        return top
    style, height = _fit([slide.detail], _Style(16), _INNER, 60)
    _text(page, _Box(_EDGE, top, _INNER, height), [slide.detail], style)
    return top + height


def _columns(page: Any, body: _Box, columns: Sequence[Column]) -> None:
    if not columns:
        return
    gap, top = 4 * _GAP, body.top + _GAP
    width, height = (body.width + gap) / len(columns) - gap, body.height - 24 - _GAP
    style = min(_fit(column.paragraphs, _Style(17), width, height)[0] for column in columns)
    for number, (heading, paragraphs) in enumerate(columns):
        left = body.left + number * (width + gap)
        _text(page, _Box(left, top, width, 20), [heading], _Style(13, palette.MUTED, bold=True))
        _text(page, _Box(left, top + 24, width, height), paragraphs, style)


def _picture(page: Any, body: _Box, staged: Staged, picture: bytes) -> None:
    width, height = (staged.spec["layout"][side] for side in ("width", "height"))
    scale = min(body.width / width, body.height / height)
    width, height = width * scale, height * scale
    left, top = body.left + (body.width - width) / 2, body.top + (body.height - height) / 2
    box = _Box(left, top, width, height)
    shape = page.shapes.add_picture(io.BytesIO(picture), *box.lengths())
    shape.name = _clean(staged.chart.title)
    # python-pptx has no property for the text that a screen reader speaks.
    (description,) = shape.element.xpath(".//p:cNvPr")
    description.set("descr", _clean(f"{staged.chart.title}. {staged.chart.verdict}"))


def _table(page: Any, body: _Box, chart: Chart) -> None:
    data = chart.data.drop(columns="note", errors="ignore")
    headings = {"row": "", "value": "Score", "low": "95% from", "high": "95% to", "tag": ""}
    rows = [
        [headings.get(name, wording.capital(name)) for name in data.columns],
        *([_cell(value) for value in row] for row in data.itertuples(index=False)),
    ]
    each = min(24, body.height / len(rows))
    box = body._replace(height=each * len(rows))
    table = page.shapes.add_table(len(rows), len(rows[0]), *box.lengths()).table
    for down, row in enumerate(rows):
        for across, text in enumerate(row):
            cell = table.cell(down, across)
            cell.margin_top = cell.margin_bottom = 0
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            cell.text = _clean(text) or " "
            cell.text_frame.paragraphs[0].runs[0].font.size = Pt(min(12, int(each / 1.3)))


def _cell(value: object) -> str:
    if value is None or isinstance(value, float):
        return wording.number(None if value is None or math.isnan(value) else value)
    return " ".join(str(value).split())


def _fit(
    paragraphs: Sequence[str], style: _Style, width: float, room: float
) -> tuple[_Style, float]:
    """Return the style at the largest size that fits the room, and the height that it needs."""
    for size in range(int(style.size), _SMALLEST - 1, -1):
        columns = int(width / (size * (0.55 if style.bold else 0.5)))
        parts = [part for text in paragraphs for part in text.split("\n")]
        lines = sum(len(lettering.lines(part, columns)) or 1 for part in parts)
        height = size * (_LEADING * lines + (len(paragraphs) - 1) / 2)
        if height <= room:
            break
    return style._replace(size=size), min(height, room)


def _text(page: Any, box: _Box, paragraphs: Sequence[str], style: _Style) -> None:
    _write(page.shapes.add_textbox(*box.lengths()), paragraphs, style)


def _write(
    shape: Any, paragraphs: Sequence[str], style: _Style, align: PP_ALIGN = PP_ALIGN.LEFT
) -> None:
    frame = shape.text_frame
    frame.word_wrap, frame.auto_size = True, MSO_AUTO_SIZE.NONE
    frame.vertical_anchor = MSO_ANCHOR.TOP
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    for number, text in enumerate(paragraphs):
        paragraph = frame.add_paragraph() if number else frame.paragraphs[0]
        paragraph.text, paragraph.alignment = _clean(text), align
        paragraph.space_before = Pt(style.size / 2 if number else 0)
        for font in (paragraph.font, *(run.font for run in paragraph.runs)):
            font.name, font.size, font.bold = "Arial", Pt(style.size), style.bold
            font.color.rgb = _rgb(style.colour)


def _move(shape: Any, lengths: Sequence[int]) -> None:
    shape.left, shape.top, shape.width, shape.height = lengths


def _rgb(colour: str) -> RGBColor:
    return RGBColor.from_string(colour.removeprefix("#"))


def _clean(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)
