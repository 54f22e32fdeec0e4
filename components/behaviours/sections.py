"""The sections of the Behaviours page.

Each takes `said`, the warnings shown so far, so that one which several share is given once.
"""

from collections.abc import Mapping

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components import judge, state, text, views
from evenhand.behaviours import (
    combinations_view,
    detectors_view,
    drivers_view,
    prevalence_view,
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
    with _section(drivers_view.TITLE):
        added = state.multiselect(
            "Add to the regression", "with", ADDITIONS, placeholder="Main effects only", width=480
        )
    _show(drivers_view.part(studied, **dict.fromkeys(added, True)), "drivers", said)
    if not sharing.read_only():
        own = {"audit": studied.audit.id, "tab": "own"}
        state.link("review", "Test a behaviour of your own", "add_circle", **own)


def prevalence(studied: Study, said: set[str]) -> None:
    with _section(prevalence_view.TITLE):
        by = one_of("Split by", "by", prevalence_view.SPLITS)
    _show(prevalence_view.part(studied, by), "prevalence", said)


def combinations(studied: Study, said: set[str]) -> None:
    with _section(combinations_view.TITLE):
        least = one_of("Show those found", "least", MINIMUMS, str(LEAST_TRACES))
    _show(combinations_view.part(studied, int(least)), "combinations", said)


def detectors(studied: Study, said: set[str]) -> None:
    _section(detectors_view.TITLE)
    _show(detectors_view.part(studied), "detectors", said)
    if not sharing.read_only():
        asking = state.expander("Run the judge and its baselines", "judge")
        if asking.open:
            with asking:
                judge.panel(studied.audit, DETECTORS)


def voting(studied: Study, said: set[str]) -> None:
    with _section(voting_view.TITLE):
        detector = one_of(
            "Filter by", "detector", {x: detector_title(x) for x in studied.detectors}
        )
    part = voting_view.part(studied, detector)
    _show(part, "voting", said)
    if not part.basis and not sharing.read_only():
        state.link("new", "Set up a voting audit", "add_circle", preset="voting")
    with state.expander("Use filtered voting in your own program", "code"):
        st.code(IN_PRODUCTION, language="python")


def one_of(label: str, name: str, choices: Mapping[str, str], default: str = "") -> str:
    """Return the chosen value. With under two choices, show no control."""
    default = default or next(iter(choices), "")
    if len(choices) < 2:
        return default
    return state.select(label, name, choices, default=default, width=240)


def _section(title: str) -> DeltaGenerator:
    """Show a heading, and return the row beside it for settings."""
    row = st.container(horizontal=True, vertical_alignment="bottom")
    row.header(title, anchor=title.split()[0].lower(), width="stretch")
    return row


def _show(part: Part, key: str, said: set[str]) -> None:
    text.lead(part.finding)
    if part.basis:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.container(width="content").text(part.basis)
            if part.link:
                state.link("traces", "Read these traces", "subject", **part.link)
    text.notice([note for note in part.notes if note not in said], "warning")
    said.update(part.notes)
    views.show_all(part.views, key=key)
