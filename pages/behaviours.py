"""Which behaviours go with biased answers, how well detectors find them, and what voting gains."""

import streamlit as st

from components import audit_picker, labellers, progress, state, text
from components import studies as study_buttons
from components.behaviours import sections
from evenhand import probes
from evenhand.behaviours import (
    study,
)
from evenhand.behaviours.part import NO_TRACES
from evenhand.behaviours.study import Study
from evenhand.core.audit import Audit
from evenhand.ingest import refresh
from evenhand.loaders import studies
from evenhand.runs import control
from evenhand.store import audits

CONTENTS = ("Drivers", "Prevalence", "Combinations", "Detectors", "Voting")
REFRESH_SECONDS = 4
FULL_STUDY = "deepseek-r1"


def choose(audit: Audit) -> Study:
    """Return the study of the chosen probe, labeller and judge."""
    offered = study.choices(audit)
    titles = {name: probe.title for name, probe in probes.all_probes().items()}
    tests = {name: titles.get(name, "Loaded replies") for name in offered.arms}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        probe = sections.one_of("Test", "probe", tests)
        labeller = labellers.pick(audit, width=240) if len(offered.labellers) > 1 else None
        verdicts = sections.one_of("Verdicts by", "judge", {name: name for name in offered.judges})
    return study.for_audit(audit, probe=probe, labeller=labeller, judge=verdicts)


def suggest_study() -> None:
    with st.container(border=True):
        text.plain(
            "These analyses need long reasoning, which very small models do not write. To see them "
            f"on real traces, open the public study “{studies.get(FULL_STUDY).title}”."
        )
        if loaded := audits.for_study(FULL_STUDY):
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
        sections.voting(studied, set())
        return
    if audit.origin == "example" or not found.any_behaviour:
        suggest_study()
    labellers.agreement(audit, studied.labeller)
    if "biased" in studied.outcomes:
        st.markdown(" · ".join(f"[{name}](#{name.lower()})" for name in CONTENTS))
        parts = [sections.drivers, sections.prevalence, sections.combinations]
        parts += [sections.detectors, sections.voting]
    else:
        text.caption(
            "This test marks no single answer as biased, so it has no drivers and no vote."
        )
        state.link(
            "results", "See its scores", "monitoring", audit=audit.id, probe=studied.probe_name
        )
        parts = [sections.prevalence, *([sections.detectors] if studied.capture() else [])]
    said: set[str] = set()
    for show_part in parts:
        show_part(studied, said)
        st.space("small")


def body(audit_id: str, was_live: bool) -> None:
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
