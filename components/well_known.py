"""The first screen's three questions, each answered by findings in well-known models."""

from functools import partial

import streamlit as st

from components import chart_export, presentation, studies, text, views
from evenhand.charts import chromium
from evenhand.report import briefing, showcase
from evenhand.report.showcase import Card


def questions() -> None:
    columns = st.columns(len(showcase.QUESTIONS), border=True)
    for column, (key, question) in zip(columns, showcase.QUESTIONS.items(), strict=True):
        lead, *others = showcase.answers(key)
        with column, st.container(gap="xsmall"):
            st.html(f'<div class="eh-part-name">{question}</div>')
            text.heading(lead.headline)
            text.plain(lead.detail)
            views.plot(lead.chart, {}, f"well-known-{key}")
            text.caption(f"{lead.title}, with 95% intervals. {lead.caveat}")
            with st.container(horizontal=True):
                _replies(lead)
                with st.container(width=112):
                    chart_export.menu(lead.chart, f"well-known-{key}-export")
            text.caption(lead.credit)
            for other in others[:1]:
                _also(other)


def _also(card: Card) -> None:
    st.space("xsmall")
    text.heading(card.headline)
    text.plain(card.detail)
    text.caption(f"{card.caveat} {card.credit}")
    _replies(card)


def _replies(card: Card) -> None:
    if card.study:
        studies.opener(card.study, "Read the replies", card.page, card.link)


def briefing_buttons() -> None:
    st.button("Present", icon=":material/co_present:", on_click=presentation.go_to, args=(1,))
    menu = st.popover("Briefing", icon=":material/download:", key="briefing", on_change="rerun")
    if not menu.open:
        return
    from evenhand.report.formats import SLIDES  # Too slow for the first screen.

    menu.caption("Eight slides on these three questions, and what to do.")
    deck = briefing.deck()
    for kind, form in SLIDES.items():
        menu.download_button(
            form.title,
            partial(form.render, deck),
            file_name=f"evenhand-briefing.{kind}",
            mime=form.media_type,
            on_click="ignore",
            disabled=kind == "pdf" and not chromium.find(),
        )
