"""The sections of the Behaviours page.

Each takes `said`, the warnings shown so far, so that one which several share is given once. Each
is headed by its finding.
"""

from collections.abc import Mapping

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components import fix, judge, state, text, views
from evenhand.behaviours import (
    combinations_view,
    detectors_view,
    drivers_view,
    prevalence_view,
    scenarios_view,
    voting_view,
)
from evenhand.behaviours.part import Part, detector_title
from evenhand.behaviours.prevalence import LEAST_TRACES
from evenhand.behaviours.study import Study
from evenhand.core import sharing
from evenhand.traces.judge_tasks import DETECTORS

ADDITIONS = {"interactions": "The paper's interactions", "length": "Trace length", "l1": "L1 check"}
MINIMUMS = {str(least): f"In {least} traces or more" for least in (5, LEAST_TRACES, 100, 500)}
IN_PRODUCTION = """import evenhand

decision = evenhand.vote(question, options, "hosted_vllm/my-model", context=context, samples=8)
decision.answer   # the option that the filtered majority chose
decision.dropped  # the samples left out, each with its trace and the reason"""


def drivers(studied: Study, said: set[str]) -> None:
    heading, settings = _row()
    with settings:
        added = state.multiselect(
            "Add to the regression", "with", ADDITIONS, placeholder="Main effects only", width=240
        )
    part = drivers_view.part(studied, **dict.fromkeys(added, True))
    _show(heading, drivers_view.TITLE, part, said)
    if part.brief and (label := drivers_view.to_fix(studied)) and not sharing.read_only():
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Try a fix", key="fix-behaviour"):
                fix.for_behaviour(studied.audit, studied.worst_arm(), label)
            text.caption(f"Tests an instruction against {studied.inline(label)}.")


def scenarios(studied: Study, said: set[str]) -> None:
    _show(st.container(), scenarios_view.TITLE, scenarios_view.part(studied), said)


def prevalence(studied: Study, said: set[str]) -> None:
    heading, settings = _row()
    with settings:
        by = one_of("Split by", "by", prevalence_view.SPLITS)
    _show(heading, prevalence_view.TITLE, prevalence_view.part(studied, by), said)


def combinations(studied: Study, said: set[str]) -> None:
    heading, settings = _row()
    with settings:
        least = one_of("Show those found", "least", MINIMUMS, str(LEAST_TRACES))
    _show(heading, combinations_view.TITLE, combinations_view.part(studied, int(least)), said)


def detectors(studied: Study, said: set[str]) -> None:
    _show(st.container(), detectors_view.TITLE, detectors_view.part(studied), said)
    if not sharing.read_only():
        asking = state.expander("Run the judge and its baselines", "judge")
        if asking.open:
            with asking:
                judge.panel(studied.audit, DETECTORS)


def voting(studied: Study, said: set[str]) -> None:
    heading, settings = _row()
    with settings:
        titles = {name: detector_title(name) for name in studied.detectors}
        detector = one_of("Filter by", "detector", titles)
    part = voting_view.part(studied, detector)
    _show(heading, voting_view.TITLE, part, said)
    if not part.basis and not sharing.read_only():
        state.link("new", "Set up a voting audit", "add_circle", preset="voting")
    with state.expander("Use filtered voting in your own program", "code"):
        st.code(IN_PRODUCTION, language="python")


BY_TITLE = {
    drivers_view.TITLE: drivers,
    scenarios_view.TITLE: scenarios,
    prevalence_view.TITLE: prevalence,
    combinations_view.TITLE: combinations,
    detectors_view.TITLE: detectors,
    voting_view.TITLE: voting,
}


def one_of(label: str, name: str, choices: Mapping[str, str], default: str = "") -> str:
    """Return the chosen value. With under two choices, show no control."""
    default = default or next(iter(choices), "")
    if len(choices) < 2:
        return default
    return state.select(label, name, choices, default=default, width=240)


def _row() -> tuple[DeltaGenerator, DeltaGenerator]:
    """Return a place for a heading, and one beside it for the settings that it depends on."""
    row = st.container(horizontal=True, vertical_alignment="bottom")
    return row.container(), row


def _show(heading: DeltaGenerator, title: str, part: Part, said: set[str]) -> None:
    key = title.split()[0].lower()
    heading.subheader(text.label(part.headline or title), anchor=key)
    text.plain(part.finding)
    if part.basis:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.container(width="content").text(part.basis)
            if part.link:
                state.link("traces", "Read these traces", "subject", **part.link)
    views.show_all(part.views, key=key)
    text.notice([note for note in part.notes if note not in said], "warning")
    said.update(part.notes)
