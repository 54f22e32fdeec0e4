"""The files that an audit can be reported in, by extension."""

from collections.abc import Callable
from typing import NamedTuple

from evenhand.analysis.results import AuditResults
from evenhand.report import document, powerpoint


class Format(NamedTuple):
    title: str
    media_type: str
    render: Callable[[AuditResults], bytes]


FORMATS = {
    "pdf": Format("Report as PDF", "application/pdf", document.as_pdf),
    "html": Format("Report as HTML", "text/html", document.as_html),
    "pptx": Format(
        "Slides as PowerPoint",
        "application/vnd.openxmlformats-officedocument.presentationml.presentation",
        powerpoint.render,
    ),
}
