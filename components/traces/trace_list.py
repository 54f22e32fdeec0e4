"""The list of replies on the Traces page, with the buttons that step through it."""

import html
from collections.abc import Mapping

import streamlit as st

from components import state, trace
from evenhand.core.audit import Audit
from evenhand.core.behaviours import Span
from evenhand.store.browse import Filters
from evenhand.traces import markup, rows
from evenhand.traces.rows import Row
from evenhand.traces.search import Matches

LISTED = 8


def steps(found: Matches, place: int | None) -> None:
    def step(label: str, icon: str, to: int) -> None:
        target = found.part(to) if to >= 0 else []
        st.button(
            label,
            icon=f":material/{icon}:",
            disabled=not target,
            on_click=lambda: state.put(trial=target[0]),
        )

    step("Previous", "chevron_left", -1 if place is None else place - 1)
    step("Next", "chevron_right", 0 if place is None else place + 1)
    where = "Outside the filters" if place is None else f"{place + 1:,} of {len(found):,}"
    st.html(f'<div class="eh-place" role="status">{where}</div>', width="content")


def show(
    audit: Audit, found: Matches, place: int | None, filters: Filters, matched: Mapping[str, Span]
) -> None:
    """Show the rows around `place`. A sentence in `matched` replaces its row's evidence."""
    start = (place or 0) // LISTED * LISTED
    with st.container(gap="xsmall"):
        for at, row in enumerate(rows.read(audit, found.part(start, LISTED), filters), start):
            trial_id = row.shown.trial.id
            with st.container(key=f"row-{at}", gap=None):
                st.html(_row(at, row, matched.get(trial_id), is_open=at == place))
                _button(f"Open reply {at + 1:,}", trial_id, f"open-{at}")
        with st.container(horizontal=True):
            if start:
                _button(f"Previous {LISTED}", found.part(start - LISTED)[0], "page-back")
            if later := found.part(start + LISTED, LISTED):
                _button(f"{len(later)} more", later[0], "page-on")


def _button(label: str, trial_id: str, key: str) -> None:
    st.button(label, key=key, type="tertiary", on_click=state.put, kwargs={"trial": trial_id})


def _row(at: int, row: Row, match: Span | None, *, is_open: bool) -> str:
    lines = [
        f'<div class="eh-row-question">{at + 1:,}. {html.escape(row.question)}</div>',
        f'<div class="eh-row-answer">{html.escape(row.answer)}</div>',
        f"<div>{trace.badge(row.shown)} <small>{html.escape(row.arm)}</small></div>",
    ]
    if span := match or row.best:
        sentence = rows.clipped(row.shown.trace[span.start : span.end])
        whole = [] if match else [span._replace(start=0, end=len(sentence))]
        lines.append(markup.highlighted(sentence, whole, row.evidence.behaviours, "eh-row-quote"))
    return f'<div class="eh-row" aria-current="{str(is_open).lower()}">{"".join(lines)}</div>'
