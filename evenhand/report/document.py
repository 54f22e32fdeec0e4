"""The report, as a self-contained HTML file or a PDF: two pages to sign, and an appendix."""

import math
from datetime import UTC, datetime
from functools import partial

from evenhand import audit_file
from evenhand.analysis import findings
from evenhand.analysis.results import AuditResults
from evenhand.charts import chromium, pages, panels, standalone
from evenhand.charts.frame import Spec
from evenhand.charts.views import Chart, Table
from evenhand.core import wording
from evenhand.report import (
    chapters,
    choices,
    examples,
    record,
    scope,
    scorecard,
    summary,
    trace_browser,
)
from evenhand.report.chapters import Chapter
from evenhand.report.record import Sheet
from evenhand.traces import markup

_WIDTH = 860
_PAGE_HEIGHT = 1230
"""What an A4 page holds at that width, with a little to spare."""
_TALLEST = 900
"""Pixels of plot that fit on a printed page, with a title and a caption."""
_LONG_TABLE = 40
"""A table of more rows goes to the back, so that the chapters stay short."""
_WIDEST_SCORECARD = 5
_LINES_OF_NOTES = 6


def as_html(results: AuditResults, *, with_traces: bool = False) -> bytes:
    audit, chosen = results.audit, results.audit.details.report
    parts = [chapter.without(chosen.omitted) for chapter in chapters.build(results)]
    set_ups = {arm[:2] for probe in results.probes.values() for arm in probe.arms}
    page = pages.render(
        __package__,
        "report.html",
        title=choices.title(audit),
        audit=audit,
        written=datetime.now(UTC),
        width=_WIDTH,
        page_height=_PAGE_HEIGHT,
        levels=wording.LEVELS,
        tones=summary.TONES,
        headline=findings.headline(results),
        summary=summary.Summary(results),
        tested=scope.tested(results),
        not_tested=scope.not_tested(results),
        no_certificate=scope.NO_CERTIFICATE,
        offence=examples.WARNING,
        worst=examples.worst(results),
        notes=chosen.notes,
        short_notes=examples.shortened(chosen.notes, _LINES_OF_NOTES, 110),
        card=scorecard.build([results]) if 1 < len(set_ups) <= _WIDEST_SCORECARD else None,
        chapters=[(chapter, _sheets(chapter)) for chapter in parts],
        long_table=_LONG_TABLE,
        figures=_figures,
        behind=examples.behind,
        worst_scored=examples.worst_scored,
        read=partial(examples.read, audit),
        pinned=examples.read(audit, chosen.traces),
        browser=trace_browser.data(audit) if with_traces else None,
        trace_styles=markup.STYLES,
        omitted=chosen.omitted,
        facts=record.facts(results),
        sheets=record.sheets(results),
        prompts=record.prompts(results),
        audit_file=audit_file.dump(audit.spec) if audit.spec else "",
    )
    return page.encode(errors="replace")


def as_pdf(results: AuditResults) -> bytes:
    return chromium.print_to_pdf(as_html(results))


def _sheets(chapter: Chapter) -> list[Sheet]:
    found = [record.from_table(view) for view in chapter.views if isinstance(view, Table)]
    if chapter.results:
        found += [*record.scores(chapter.results), *record.comparisons(chapter.results)]
    return found


def _figures(chart: Chart) -> list[Spec]:
    whole = standalone.on_white(chart, _WIDTH)
    return panels.cut(whole, max(1, math.ceil(panels.plot_height(whole) / _TALLEST)))
