"""Charts, tables and side-by-side trials on screen."""

from collections.abc import Sequence

import streamlit as st

from components import chart_export, state, text, trace
from components.results import pairs
from evenhand.charts.views import Chart, SideBySide, Table, TrialLink, View
from evenhand.core.digest import digest
from evenhand.traces import reading

_CONFIG = {"displayModeBar": False}


def show_all(views: Sequence[View], context: TrialLink | None = None, key: str = "") -> None:
    """Show views without a section, then a tab for each section. Only the open tab is drawn."""
    sections: dict[str, list[tuple[int, View]]] = {}
    for number, view in enumerate(views):
        sections.setdefault(view.section, []).append((number, view))
    for number, view in sections.pop("", []):
        show(view, context, f"{key}-{number}")
    if not sections:
        return
    titles = {section: text.label(section) for section in sections}
    opened, tab = state.tabs(titles, name=f"{key}-chart" if key else "chart")
    with tab:
        for number, view in sections[opened]:
            show(view, context, f"{key}-{number}")


def show(view: View, context: TrialLink | None = None, key: str = "") -> None:
    """Show one view. `context` holds the filters that its links share, such as the audit."""
    context = dict(context or {})
    key = f"view-{digest(key, view.title, view.section, context)}"
    with st.container(border=True):
        if isinstance(view, Chart):
            _chart(view, context, key)
        elif isinstance(view, Table):
            _table(view, context, key)
        else:
            _side_by_side(view, context)


@st.fragment
def plot(chart: Chart, context: TrialLink, key: str) -> None:
    """Show a chart's figure. A click on a point opens its trials without rerunning the page."""
    key += st.session_state.get(pairs.CLICKS, "")
    for point in st.session_state[key].selection.points if key in st.session_state else ():
        if number := point.get("customdata"):
            if difference := (link := chart.links[number[0]]).get("difference"):
                pairs.open_at(difference, link["audit"])
            state.go("traces", **{**context, **link})
    st.plotly_chart(
        chart.figure,
        key=key,
        config=_CONFIG,
        alt=chart.title,
        on_select="rerun" if _linked(chart, context) else "ignore",
        selection_mode="points",
    )


def _linked(chart: Chart, context: TrialLink) -> bool:
    return bool(chart.links) and ("audit" in context or "audit" in chart.links[0])


def _chart(chart: Chart, context: TrialLink, key: str) -> None:
    with st.container(horizontal=True, wrap=False):
        text.heading(chart.title, chart.subtitle)
        with st.container(width=112):
            chart_export.menu(chart, f"{key}-export")
    with st.container(key=f"wide-{key}"):
        plot(chart, context, key)
    hint = "Click a point to read its replies." if _linked(chart, context) else ""
    text.caption(" ".join(filter(None, (chart.origin.rstrip(".") + ".", chart.method, hint))))


def _table(table: Table, context: TrialLink, key: str) -> None:
    """Show a table. A click on a cell opens its trials, if it has any."""
    text.heading(table.title, table.note)
    for row, column in st.session_state[key].selection.cells if key in st.session_state else ():
        if link := table.link(row, column):
            state.go("traces", **{**context, **link})
    st.dataframe(
        table.data,
        key=key,
        hide_index=True,
        placeholder="–",
        on_select="rerun" if table.links else "ignore",
        selection_mode="single-cell",
    )
    if table.links:
        text.caption("Click a cell to read its replies.")


def _side_by_side(view: SideBySide, context: TrialLink) -> None:
    """Show the chosen row's trials in columns."""
    text.heading(view.title, view.note)
    if not view.rows or "audit" not in context:
        return
    captions = {str(n): f"{n}. {caption}" for n, (caption, _) in enumerate(view.rows, 1)}
    name = f"example-{digest(view.title)[:4]}"
    chosen = state.select("Example", name, captions, default="1", label_visibility="collapsed")
    readings = reading.read(context["audit"], view.rows[int(chosen) - 1][1])
    for column, shown in zip(st.columns(len(readings) or 1), readings, strict=False):
        with column:
            trace.prompt(shown)
            title = shown.trial.parsed.answer or "Reply"
            trace.reply(context["audit"], shown, title, key=name)
            state.link("traces", "Open in Traces", "subject", **context, trial=shown.trial.id)
