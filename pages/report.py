"""The Report page: an audit as a document, slides or a zip of charts."""

from functools import partial

import streamlit as st

from components import (
    audit_picker,
    chart_export,
    limit,
    presentation,
    report_notes,
    state,
    text,
    verdict,
)
from evenhand.analysis import findings
from evenhand.analysis.results import AuditResults
from evenhand.charts import chromium, export
from evenhand.core import sharing, wording
from evenhand.loaders import library
from evenhand.report import chapters, choices, document, slides, trace_browser
from evenhand.report.formats import FORMATS
from evenhand.report.summary import Summary


def downloads(found: AuditResults) -> None:
    """Show the Download menu. It is built on opening, so it includes a note just typed."""
    menu = st.popover("Download", icon=":material/download:", key="files", on_change="rerun")
    if not menu.open:
        return
    stem, can_draw = wording.file_stem(found.audit.name), chromium.find() is not None
    with menu:
        renders = {kind: form.render for kind, form in FORMATS.items()}
        if st.checkbox("Add a browser of the replies and reasoning to the HTML"):
            renders["html"] = partial(document.as_html, with_traces=True)
            text.caption(trace_browser.contents(found.audit))
        with st.container(horizontal=True, gap="xsmall"):
            for kind, form in FORMATS.items():
                st.download_button(
                    form.title,
                    partial(renders[kind], found),
                    file_name=f"{stem}-report.{kind}",
                    mime=form.media_type,
                    on_click="ignore",
                    disabled=kind == "pdf" and not can_draw,
                )
        if not can_draw:
            st.caption("The server has no Chromium. For a PDF, open the HTML file and print it.")
        size = chart_export.size_picker("archive-size", "Size of the charts")
        st.download_button(
            "All charts as ZIP",
            lambda: export.archive(chapters.charts(found), size),
            file_name=f"{stem}-charts.zip",
            mime="application/zip",
            on_click="ignore",
        )
        st.caption("A PDF or a ZIP takes a few seconds to draw.")


def assemble(found: AuditResults) -> None:
    parts, kept = chapters.build(found), found.audit.details.report
    left, right = st.columns([2, 3], gap="large")
    with left:
        if sharing.read_only():
            text.heading(kept.title or choices.usual_title(found.audit))
            text.plain(kept.notes)
        else:
            report_notes.editor(found.audit, parts)
        report_notes.quoted(found.audit)
    with right, st.container(border=True):
        text.heading("The report opens with")
        summary = Summary(found)
        for finding in summary.leading:
            with st.container(gap=None):
                verdict.title(finding.lead)
                text.caption(f"{finding.topic}. {finding.lead.detail} {finding.others}")
        text.plain(summary.tally if summary.findings else findings.headline(found))
        text.notice(summary.warnings, "warning")
        st.caption(
            "The worst example, what was not tested, the next steps and lines to sign complete "
            "its first two pages. The rest is the appendix."
        )
    preview = state.expander("Preview the whole report", "preview")
    if preview.open:
        with preview:
            text.stereotype_note()
            st.iframe(document.as_html(found).decode(), height=900)


if state.get(presentation.PARAMETER) and state.get("audit"):
    found = limit.judged(library.open_audit(state.get("audit")))
    presentation.show(slides.deck(found), {"audit": found.audit.id})
else:
    found = limit.judged(audit_picker.header("Report"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=180):
            limit.field(list(found.probes.values()))
        st.space("stretch")
        downloads(found)
        st.button(
            "Present",
            icon=":material/co_present:",
            type="primary",
            disabled=not found.verdicts,
            on_click=presentation.go_to,
            args=(1,),
        )
    assemble(found)
