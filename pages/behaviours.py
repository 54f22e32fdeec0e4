"""Which behaviours go with biased answers, how well detectors find them, and what voting gains."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components import audit_picker, labellers, progress, state, text
from components import studies as study_buttons
from components.behaviours import sections, themes
from evenhand import probes
from evenhand.behaviours import detectors_view, prevalence_view, study, views
from evenhand.behaviours.study import Study
from evenhand.core import sharing, wording
from evenhand.core.audit import Audit
from evenhand.ingest import refresh
from evenhand.loaders import studies
from evenhand.runs import control
from evenhand.store import audits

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
            "It takes hundreds of long traces to link a behaviour to biased answers. To see that "
            f"on a well-known model, open the public study “{studies.get(FULL_STUDY).title}”."
        )
        if loaded := audits.for_study(FULL_STUDY):
            state.link("behaviours", "Open it", "psychology", audit=loaded.id)
        else:
            study_buttons.button(FULL_STUDY)


def show_all(studied: Study, top: DeltaGenerator) -> None:
    """Show the analyses that found something, then how far to trust them, and offer the rest.

    The first finding goes in `top`, above the choice of test and labeller.
    """
    audit, found, said = studied.audit, views.findings(studied), set[str]()
    shown = [sections.BY_TITLE[title] for title in found]
    with top:
        text.notice(studied.probe.caution if studied.probe else "")
        if shown:
            shown[0](studied, said)
        else:
            text.lead(prevalence_view.part(studied).finding)
    if studied.prevalence():
        labellers.agreement(audit, studied.labeller)
    text.caption(audit.details.caveat)
    if "biased" in studied.outcomes and studied.prevalence():
        themes.show(studied)
    for show in shown[1:]:
        st.space("small")
        show(studied, said)
    if audit.origin == "example" or not found:
        suggest_study()
    offered = list(sections.BY_TITLE)
    if "biased" not in studied.outcomes:
        offered = [detectors_view.TITLE] if studied.capture() else []
        text.caption("This test marks no single answer as biased, so it has no drivers or vote.")
        scope = {"audit": audit.id, "probe": studied.probe_name}
        state.link("results", "See its scores", "monitoring", **scope)
    if rest := [sections.BY_TITLE[title] for title in offered if title not in found]:
        label = f"{wording.counted(len(rest), 'analysis', 'analyses')} with nothing to show here"
        if (panel := state.expander(label, "rest")).open:
            with panel:
                for show in rest:
                    show(studied, said)
    if not sharing.read_only():
        own = {"audit": audit.id, "tab": "own"}
        state.link("review", "Test a behaviour of your own", "add_circle", **own)


def body(audit_id: str, was_live: bool) -> None:
    with text.errors():
        audit = refresh(audits.get(audit_id))
        if control.is_running(audit_id) != was_live:
            st.rerun()  # The whole page, to start or stop the timer.
        if was_live:
            progress.show(audit)
        if study.choices(audit).arms:
            top = st.container()
            show_all(choose(audit), top)  # No name holds the study, so its rows are freed.
        else:
            text.notice("This audit has no replies yet.")


audit = audit_picker.header("Behaviours", prefer=study.suits)
live = control.is_running(audit.id)
st.fragment(body, run_every=REFRESH_SECONDS if live else None)(audit.id, live)
