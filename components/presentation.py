"""The presentation view: a slide that fills the window, with a row of buttons under it."""

import html
from itertools import accumulate

import streamlit as st

from components import chart_export, state, text, views
from evenhand.analysis import findings
from evenhand.analysis.results import AuditResults
from evenhand.charts.views import Chart
from evenhand.core.errors import EvenhandError
from evenhand.report import slides

PARAMETER = "slide"

_CAUTIONS = 450
"""Characters of warnings that a slide has room for."""
_LONG_FINDING = 200


def show(results: AuditResults) -> None:
    deck = slides.deck(results)
    if not deck:
        state.put(**{PARAMETER: None})
        raise EvenhandError(f"There is nothing to present. {findings.headline(results)}")
    wanted = state.get(PARAMETER)
    number = min(max(int(wanted[:6]) if wanted.isdecimal() else 1, 1), len(deck))
    slide = deck[number - 1]
    chart, width = slide.staged()
    _add_styles(chart, width)

    with st.container(key="slide", gap=None):
        size = "eh-long" if len(slide.finding) > _LONG_FINDING else ""
        topic, finding = html.escape(slide.topic), html.escape(slide.finding)
        st.html(f'<div class="eh-topic">{topic}</div><h1 class="{size}">{finding}</h1>')
        if chart:
            with st.container(key="figure"):
                views.plot(chart, {"audit": results.audit.id}, f"slide-{number}")
        _foot([f"{chart.subtitle} {chart.method} {chart.origin}"] if chart else [], slide)

    with st.container(key="steps", horizontal=True, vertical_alignment="center"):
        _step("Back", "Left", number - 1, len(deck))
        st.caption(f"{number} of {len(deck)}", width="content")
        _step("Next", "Right", number + 1, len(deck))
        st.space("stretch")
        state.link("traces", "The replies behind it", "subject", **slide.link)
        if chart:
            with st.container(width=120):
                chart_export.menu(next(slide.charts()), "export")
        st.button("Close", type="tertiary", shortcut="Esc", on_click=go_to, args=(None,))


def go_to(number: int | None) -> None:
    state.put(**{PARAMETER: str(number) if number else None})


def _add_styles(chart: Chart | None, width: int) -> None:
    sizes = f"--drawn: {width}px;"
    if chart:
        sizes += "--across: {width}px; --down: {height}px;".format(**chart.drawing.spec["layout"])
    sheet = (text.ASSETS / "presentation.css").read_text("utf-8")
    st.html(f"<style>:root {{ {sizes} }}{sheet}</style>")


def _step(label: str, key: str, number: int, count: int) -> None:
    off = not 1 <= number <= count
    st.button(label, type="tertiary", shortcut=key, disabled=off, on_click=go_to, args=(number,))


def _foot(lines: list[str], slide: slides.Slide) -> None:
    fitting = max(1, sum(n <= _CAUTIONS for n in accumulate(map(len, slide.cautions))))
    cautions = list(slide.cautions[:fitting])
    if more := slide.cautions[fitting:]:
        cautions.append(f"The report lists {len(more)} more.")
    notes = "".join(f"<p>{html.escape(line)}</p>" for line in lines)
    warned = f'<p class="eh-caution">{html.escape(" ".join(cautions))}</p>' if cautions else ""
    st.html(f'<div class="eh-foot">{warned}{notes}</div>')
