"""The Report page: an audit as a document, a scorecard, slides or a zip of charts."""

from functools import partial

import streamlit as st

from components import audit_picker, chart_export, presentation, report_notes, state, text
from evenhand.analysis import findings, results
from evenhand.analysis.results import AuditResults
from evenhand.charts import chromium, export
from evenhand.core import sharing, wording
from evenhand.ingest import refresh
from evenhand.loaders import library
from evenhand.report import chapters, choices, document, scorecard
from evenhand.store import audits

TABS = {"report": "Report", "scorecard": "Scorecard"}


def downloads(found: AuditResults) -> None:
    """Show the Download menu. It is built on opening, so it includes a note just typed."""
    menu = st.popover("Download", icon=":material/download:", key="files", on_change="rerun")
    if not menu.open:
        return
    stem, can_draw = wording.file_stem(found.audit.name), chromium.find() is not None
    with menu:
        with st.container(horizontal=True, gap="xsmall"):
            for kind, media_type in document.MEDIA_TYPES.items():
                st.download_button(
                    f"Report as {kind.upper()}",
                    partial(document.render, found, kind),
                    file_name=f"{stem}-report.{kind}",
                    mime=media_type,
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
        for part in parts:
            with st.container(gap=None):
                text.caption(part.title)
                text.plain(part.findings[0])
        if not parts:
            text.plain(findings.headline(found))
        text.notice(findings.warnings(found), "warning")
        st.caption(
            "Charts, example replies and your notes follow, then all that an auditor needs to "
            "repeat the audit."
        )
    preview = st.expander("Preview the whole report", key="preview", on_change="rerun")
    if preview.open:
        with preview:
            text.stereotype_note()
            st.iframe(document.render(found, "html").decode(), height=900)


def compare(found: AuditResults) -> None:
    others = {audit.id: audit for audit in audits.listing() if audit.id != found.audit.id}
    names = audit_picker.names(list(others.values()))
    look = {"label_visibility": "collapsed", "placeholder": "Add the models of other audits"}
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        added = state.multiselect("Other audits", "with", names, width=520, **look)
        card = scorecard.build([found, *(results.for_audit(refresh(others[key])) for key in added)])
        if card.rows:
            st.download_button(
                "Save the scorecard", card.page, "scorecard.html", "text/html", on_click="ignore"
            )
    if not card.rows:
        text.notice(findings.headline(found))
        return
    if len(card.columns) == 1:
        text.notice("This audit has one model. Add another audit above to compare with it.")
    st.html(card.html())


if state.get(presentation.PARAMETER) and state.get("audit"):
    presentation.show(results.for_audit(library.open_audit(state.get("audit"))))
else:
    found = results.for_audit(audit_picker.header("Report"))
    with st.container(horizontal=True):
        tab = state.switch("View", "tab", TABS, default="report")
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
    (assemble if tab == "report" else compare)(found)
