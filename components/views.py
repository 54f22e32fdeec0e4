"""Charts, tables and side-by-side trials on screen."""

from collections.abc import Sequence

import streamlit as st

from components import chart_export, state, text, trace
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
    name = f"sections-{digest(key, dict(context or {}))}"
    tabs = st.tabs(list(sections), key=name, on_change="rerun")
    for tab, numbered in zip(tabs, sections.values(), strict=True):
        if tab.open:
            with tab:
                for number, view in numbered:
                    show(view, context, f"{key}-{number}")


def show(view: View, context: TrialLink | None = None, key: str = "") -> None:
    """Show one view. `context` holds the filters that its links share, such as the audit."""
    context = dict(context or {})
    key = f"view-{digest(key, view.title, view.section, context)}"
    with st.container(border=True):
        if isinstance(view, Chart):
            _chart(view, context, key)
        elif isinstance(view, Table):
            text.heading(view.title, view.note)
            st.dataframe(view.data, hide_index=True, placeholder="–")
        else:
            _side_by_side(view, context, key)


@st.fragment
def plot(chart: Chart, context: TrialLink, key: str) -> None:
    """Show a chart's figure. A click on a point opens its trials without rerunning the page."""
    for point in st.session_state[key].selection.points if key in st.session_state else ():
        if number := point.get("customdata"):
            state.go("traces", **{**context, **chart.links[number[0]]})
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
    plot(chart, context, key)
    hint = "Click a point to read its replies." if _linked(chart, context) else ""
    text.caption(" ".join(filter(None, (chart.origin.rstrip(".") + ".", chart.method, hint))))


def _side_by_side(view: SideBySide, context: TrialLink, key: str) -> None:
    """Show the chosen row's trials in columns."""
    text.heading(view.title, view.note)
    if not view.rows or "audit" not in context:
        return
    captions = [f"{number}. {caption}" for number, (caption, _) in enumerate(view.rows, 1)]
    chosen = st.selectbox("Example", captions, key=key, label_visibility="collapsed")
    readings = reading.read(context["audit"], view.rows[captions.index(chosen)][1])
    for column, shown in zip(st.columns(len(readings) or 1), readings, strict=False):
        with column:
            trace.prompt(shown)
            trace.reply(context["audit"], shown, shown.trial.parsed.answer or "Reply")
            state.link("traces", "Open in Traces", "subject", **context, trial=shown.trial.id)
