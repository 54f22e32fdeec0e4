"""The files that an audit or the briefing can be written as, by extension."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from evenhand.analysis.results import AuditResults
from evenhand.charts import chromium, pages, standalone
from evenhand.report import document, powerpoint, slides
from evenhand.report.slides import Slide

T = TypeVar("T")

_PPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"


class Format(NamedTuple, Generic[T]):
    title: str
    media_type: str
    render: Callable[[T], bytes]


def _slides_as_html(deck: Sequence[Slide]) -> bytes:
    staged = [(slide, slide.staged()) for slide in deck]
    values = {"title": deck[0].heading, "deck": staged, "whitened": standalone.whitened}
    return pages.render(__package__, "slides.html", **values).encode()


FORMATS: dict[str, Format[AuditResults]] = {
    "html": Format("Report as HTML", "text/html", document.as_html),
    "pdf": Format("Report as PDF", "application/pdf", document.as_pdf),
    "pptx": Format("Slides as PowerPoint", _PPTX, lambda one: powerpoint.render(slides.deck(one))),
}
SLIDES: dict[str, Format[Sequence[Slide]]] = {
    "pptx": Format("PowerPoint", _PPTX, powerpoint.render),
    "pdf": Format("PDF", "application/pdf", lambda s: chromium.print_to_pdf(_slides_as_html(s))),
    "html": Format("HTML", "text/html", _slides_as_html),
}
