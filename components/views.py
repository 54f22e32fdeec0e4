"""Charts, tables and side-by-side trials on screen."""

import html
from collections.abc import Sequence

import streamlit as st

from components import chart_export
from evenhand import paths
from evenhand.charts.views import Chart, SideBySide, Table, TrialLink, View
from evenhand.digest import digest

_LINE = '<div style="overflow-wrap:anywhere;{style}">{text}</div>'


def show_all(views: Sequence[View], context: TrialLink | None = None, key: str = "") -> None:
    """Views without a section first, then a tab for each section. Only the open tab is drawn."""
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
    """`context` holds the filters that all of the view's links share, such as the audit."""
    context = dict(context or {})
    key = f"view-{digest(key, view.title, view.section, context)}"
    with st.container(border=True):
        if isinstance(view, Chart):
            _chart(view, context, key)
        elif isinstance(view, Table):
            _heading(view.title, view.note)
            st.dataframe(view.data, hide_index=True, placeholder="–")
        else:
            _side_by_side(view, context, key)


def plot(chart: Chart, context: TrialLink, key: str) -> None:
    """The bare figure. A click on a point opens its trials."""
    linked = bool(chart.links) and ("audit" in context or "audit" in chart.links[0])
    config = {"displayModeBar": False}
    if not linked:
        st.plotly_chart(chart.figure, key=key, config=config, alt=chart.title)
        return
    event = st.plotly_chart(
        chart.figure,
        key=key,
        config=config,
        alt=chart.title,
        on_select="rerun",
        selection_mode="points",
    )
    for point in event.selection.points:
        if number := point.get("customdata"):
            open_traces({**context, **chart.links[number[0]]})


def open_traces(filters: TrialLink) -> None:
    chosen = {name: value for name, value in filters.items() if value}
    st.switch_page(paths.APP / "pages" / "traces.py", query_params=chosen)


def _chart(chart: Chart, context: TrialLink, key: str) -> None:
    with st.container(horizontal=True, wrap=False):
        _heading(chart.title, chart.subtitle)
        with st.container(width=120, horizontal_alignment="right"):
            chart_export.menu(chart, f"{key}-export")
    plot(chart, context, key)
    hint = "Click a point to read its replies." if chart.links else ""
    foot = " ".join(filter(None, (chart.origin.rstrip(".") + ".", chart.method, hint)))
    st.html(_LINE.format(style="font-size:.8rem;opacity:.68", text=html.escape(foot)))


def _heading(title: str, note: str) -> None:
    lines = _LINE.format(style="font-size:1.15rem;font-weight:600", text=html.escape(title))
    if note:
        lines += _LINE.format(style="font-size:.9rem;opacity:.72", text=html.escape(note))
    st.html(lines)


def _side_by_side(view: SideBySide, context: TrialLink, key: str) -> None:
    _heading(view.title, view.note)
