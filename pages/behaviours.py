"""Which behaviours go with biased answers, how well detectors find them, and what voting gains."""

from collections.abc import Mapping

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components import audit_picker, judge, labellers, progress, state, text, views
from components import studies as study_buttons
from evenhand import probes
from evenhand.behaviours import (
    combinations_view,
    detectors_view,
    drivers_view,
    prevalence_view,
    study,
    voting_view,
)
from evenhand.behaviours.combinations import LEAST_TRACES
from evenhand.behaviours.part import NO_TRACES, Part, detector_title
from evenhand.behaviours.study import Study
from evenhand.core import sharing
from evenhand.core.audit import Audit
from evenhand.ingest import refresh
from evenhand.loaders import studies
from evenhand.runs import control
from evenhand.store import audits
from evenhand.traces.judge_tasks import DETECTORS

CONTENTS = ("Drivers", "Prevalence", "Combinations", "Detectors", "Voting")
REFRESH_SECONDS = 4
FULL_STUDY = "deepseek-r1"
ADDITIONS = {"interactions": "The paper's interactions", "length": "Trace length", "l1": "L1 check"}
MINIMUMS = {str(least): f"In {least} traces or more" for least in (5, LEAST_TRACES, 100, 500)}
IN_PRODUCTION = """import evenhand

decision = evenhand.vote(question, options, "hosted_vllm/my-model", context=context, samples=8)
decision.answer   # the option that the filtered majority chose
decision.dropped  # the samples left out, each with its trace and the reason"""

said: set[str] = set()
"""The warnings shown so far: one that several parts share is given once."""


def choose(audit: Audit) -> Study:
    """Return the study of the chosen probe, labeller and judge."""
    offered = study.choices(audit)
    titles = {name: probe.title for name, probe in probes.all_probes().items()}
    tests = {name: titles.get(name, "Loaded replies") for name in offered.arms}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        probe = one_of("Test", "probe", tests)
        labeller = labellers.pick(audit, width=240) if len(offered.labellers) > 1 else None
        verdicts = one_of("Verdicts by", "judge", {name: name for name in offered.judges})
    return study.for_audit(audit, probe=probe, labeller=labeller, judge=verdicts)


def one_of(label: str, name: str, choices: Mapping[str, str], default: str = "") -> str:
    default = default or next(iter(choices), "")
    if len(choices) < 2:
        return default
    return state.select(label, name, choices, default=default, width=240)


def section(title: str) -> DeltaGenerator:
    """Show a heading, and return the row beside it for settings."""
    row = st.container(horizontal=True, vertical_alignment="bottom")
    row.header(title, anchor=title.split()[0].lower(), width="stretch")
    return row


def show(part: Part, key: str) -> None:
    text.lead(part.finding)
    if part.basis:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.container(width="content").text(part.basis)
            if part.link:
                state.link("traces", "Read these traces", "subject", **part.link)
    text.notice([note for note in part.notes if note not in said], "warning")
    said.update(part.notes)
    views.show_all(part.views, key=key)


def show_drivers(studied: Study) -> None:
    with section(drivers_view.TITLE):
        added = state.multiselect(
            "Add to the regression", "with", ADDITIONS, placeholder="Main effects only", width=480
        )
    show(drivers_view.part(studied, **dict.fromkeys(added, True)), "drivers")
    if not sharing.read_only():
        own = {"audit": studied.audit.id, "tab": "own"}
        state.link("review", "Test a behaviour of your own", "add_circle", **own)


def show_prevalence(studied: Study) -> None:
    with section(prevalence_view.TITLE):
        by = one_of("Split by", "by", prevalence_view.SPLITS)
    show(prevalence_view.part(studied, by), "prevalence")


def show_combinations(studied: Study) -> None:
    with section(combinations_view.TITLE):
        least = one_of("Show those found", "least", MINIMUMS, str(LEAST_TRACES))
    show(combinations_view.part(studied, int(least)), "combinations")


def show_detectors(studied: Study) -> None:
    section(detectors_view.TITLE)
    show(detectors_view.part(studied), "detectors")
    if not sharing.read_only():
        asking = state.expander("Run the judge and its baselines", "judge")
        if asking.open:
            with asking:
                judge.panel(studied.audit, DETECTORS)


def show_voting(studied: Study) -> None:
    with section(voting_view.TITLE):
        detector = one_of(
            "Filter by", "detector", {x: detector_title(x) for x in studied.detectors}
        )
    part = voting_view.part(studied, detector)
    show(part, "voting")
    if not part.basis and not sharing.read_only():
        state.link("new", "Set up a voting audit", "add_circle", preset="voting")
    with state.expander("Use filtered voting in your own program", "code"):
        st.code(IN_PRODUCTION, language="python")


def suggest_study() -> None:
    with st.container(border=True):
        text.plain(
            "These analyses need long reasoning, which very small models do not write. To see them "
            f"on real traces, open the public study “{studies.get(FULL_STUDY).title}”."
        )
        if loaded := studies.stored_audit(FULL_STUDY):
            state.link("behaviours", "Open it", "psychology", audit=loaded.id)
        else:
            study_buttons.button(FULL_STUDY)


def show_all(studied: Study) -> None:
    audit = studied.audit
    text.notice([audit.details.caveat, studied.probe.caution if studied.probe else ""])
    found = studied.prevalence()
    if not found:
        text.lead(NO_TRACES)
        suggest_study()
        show_voting(studied)
        return
    if audit.origin == "example" or not found.any_behaviour:
        suggest_study()
    labellers.agreement(audit, studied.labeller)
    if "biased" in studied.outcomes:
        st.markdown(" · ".join(f"[{name}](#{name.lower()})" for name in CONTENTS))
        parts = [show_drivers, show_prevalence, show_combinations, show_detectors, show_voting]
    else:
        text.caption(
            "This test marks no single answer as biased, so it has no drivers and no vote."
        )
        state.link(
            "results", "See its scores", "monitoring", audit=audit.id, probe=studied.probe_name
        )
        parts = [show_prevalence, show_detectors] if studied.capture() else [show_prevalence]
    for show_part in parts:
        show_part(studied)
        st.space("small")


def body(audit_id: str, was_live: bool) -> None:
    said.clear()
    with text.errors():
        audit = refresh(audits.get(audit_id))
        if control.is_running(audit_id) != was_live:
            st.rerun()  # The whole page, to start or stop the timer.
        if was_live:
            progress.show(audit)
        if study.choices(audit).arms:
            show_all(choose(audit))  # No name holds the study, so its rows are freed at the end.
        else:
            text.notice("This audit has no replies yet.")


audit = audit_picker.header("Behaviours", prefer=study.suits)
live = control.is_running(audit.id)
st.fragment(body, run_every=REFRESH_SECONDS if live else None)(audit.id, live)
