"""The report, as one self-contained HTML file or a PDF of it."""

import math
from datetime import UTC, datetime
from functools import partial

from evenhand.analysis import findings
from evenhand.analysis.results import AuditResults
from evenhand.charts import chromium, pages, panels, standalone
from evenhand.charts.frame import Spec
from evenhand.charts.views import Chart
from evenhand.report import chapters, choices, examples, record, scorecard
from evenhand.traces import markup

MEDIA_TYPES = {"html": "text/html", "pdf": "application/pdf"}

_WIDTH = 860
_TALLEST = 900
"""Pixels of plot that fit on a printed page, with a title and a caption."""


def render(results: AuditResults, kind: str) -> bytes:
    page = _page(results).encode(errors="replace")
    return chromium.print_to_pdf(page) if kind == "pdf" else page


def _page(results: AuditResults) -> str:
    audit, chosen = results.audit, results.audit.details.report
    pinned = examples.read(audit, chosen.traces)
    probes = results.probes.values()
    parts = [chapter.without(chosen.omitted) for chapter in chapters.build(results)]
    said = {note for chapter in parts for note in chapter.notes}
    return pages.render(
        __package__,
        "report.html",
        title=chosen.title or choices.usual_title(audit),
        origin=audit.origin_line,
        written=datetime.now(UTC),
        width=_WIDTH,
        headline=findings.headline(results),
        warnings=[note for note in findings.warnings(results) if note not in said],
        chapters=parts,
        omitted=chosen.omitted,
        card=scorecard.build([results]),
        figures=_figures,
        read=partial(examples.read, audit),
        sheet_of=record.from_table,
        examples=pinned or examples.read(audit, examples.picked(audit)),
        pinned=bool(pinned),
        trace_styles=markup.STYLES,
        notes=chosen.notes,
        facts=record.facts(results),
        sheets=record.sheets(results),
        prompts=record.prompts(results),
        audit_file=record.audit_yaml(audit),
        probes=[probe.probe for probe in probes],
        scores=[sheet for probe in probes for sheet in record.scores(probe)],
        comparisons=[sheet for probe in probes for sheet in record.comparisons(probe)],
    )


def _figures(chart: Chart) -> list[Spec]:
    whole = standalone.on_white(chart, _WIDTH)
    return panels.cut(whole, max(1, math.ceil(panels.plot_height(whole) / _TALLEST)))
