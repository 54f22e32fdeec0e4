"""The presentation view: a slide that fills the window, with a row of buttons under it."""

import html
from collections.abc import Sequence

import streamlit as st

from components import chart_export, state, text, verdict, views
from evenhand.charts.views import TrialLink
from evenhand.report import slides
from evenhand.report.slides import Column, Slide, Staged

PARAMETER = "slide"


def show(deck: Sequence[Slide], context: TrialLink) -> None:
    """Show the slide that the URL names. `context` holds the filters that its links share."""
    wanted = state.get(PARAMETER)
    number = min(max(int(wanted[:6]) if wanted.isdecimal() else 1, 1), len(deck))
    slide = deck[number - 1]
    staged = slide.staged()
    _add_styles(staged)

    with st.container(key="slide", gap=None):
        st.html(_head(slide))
        if staged:
            with st.container(key="figure"):
                views.plot(staged.fitted, context, f"slide-{number}")
        st.html(_foot(slide, staged))

    with st.container(key="steps", horizontal=True, vertical_alignment="center"):
        _step("Back", "Left", number - 1, len(deck))
        st.caption(f"{number} of {len(deck)}", width="content")
        _step("Next", "Right", number + 1, len(deck))
        st.space("stretch")
        if slide.link:
            state.link("traces", "The replies behind it", "subject", **slide.link)
        if staged:
            with st.container(width=120):
                chart_export.menu(staged.chart, "export")
        st.button("Close", type="tertiary", shortcut="Esc", on_click=go_to, args=(None,))


def go_to(number: int | None) -> None:
    state.put(**{PARAMETER: str(number) if number else None})


def _add_styles(staged: Staged | None) -> None:
    sizes = f"--drawn: {staged.width if staged else slides.WIDTHS[0]}px;"
    if staged:
        sizes += "--across: {width}px; --down: {height}px;".format(**staged.spec["layout"])
    sheet = (text.ASSETS / "presentation.css").read_text("utf-8")
    st.html(f"<style>:root {{ {sizes} }}{sheet}</style>")


def _step(label: str, key: str, number: int, count: int) -> None:
    off = not 1 <= number <= count
    st.button(label, type="tertiary", shortcut=key, disabled=off, on_click=go_to, args=(number,))


def _head(slide: Slide) -> str:
    own = slide.verdict
    level = verdict.badge(own.level, own.label, has_gap=own.gap_is_real) if own else ""
    columns = "".join(map(_column, slide.columns))
    return (
        f'<div class="eh-topic">{html.escape(slide.topic)} {level}</div>'
        f"<h1>{html.escape(slide.heading)}</h1>{_paragraph(slide.detail, 'detail')}"
        f'<div class="eh-columns">{columns}</div>'
    )


def _column(column: Column) -> str:
    paragraphs = "".join(_paragraph(words, "text") for words in column.paragraphs)
    return f'<div><div class="eh-part-name">{html.escape(column.heading)}</div>{paragraphs}</div>'


def _foot(slide: Slide, staged: Staged | None) -> str:
    lines = [
        _paragraph(f"Next: {slide.verdict.next_step.text}" if slide.verdict else "", "step"),
        _paragraph(slide.caution, "caution"),
        _paragraph(staged.caption if staged else slide.footnote, "note"),
    ]
    return f'<div class="eh-foot">{"".join(lines)}</div>'


def _paragraph(words: str, style: str) -> str:
    return f'<p class="eh-{style}">{html.escape(words)}</p>' if words else ""
