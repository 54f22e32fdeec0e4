"""The first screen: what Evenhand is, the audits so far, and what the papers found."""

import streamlit as st

from components import state, studies, text, views
from evenhand import audit_file, probes
from evenhand.analysis import findings, results
from evenhand.core import sharing, wording
from evenhand.core.audit import Audit
from evenhand.ingest import refresh
from evenhand.loaders import library
from evenhand.probekit.protocols import HasPublishedFigures
from evenhand.runs import control, plan
from evenhand.store import audits

AUDITS_IN_VIEW = 5
FIRST_STUDY = "bai-gpt4o"


def quick_start() -> None:
    with st.container(border=True, height="stretch"):
        spec, folder = audit_file.read("quick")
        text.heading("See it work", spec.description or "")
        if st.button("Run a quick audit, no key needed", type="primary", icon=":material/bolt:"):
            running = [a for a in audits.listing() if (a.name, a.state) == (spec.name, "running")]
            audit = running[0] if running else plan.prepare(spec, folder, fresh=True)
            control.start(audit)
            state.go("results", audit=audit.id)


def ways_in() -> None:
    first, second, third = st.columns(3)
    with first:
        quick_start()
    with second, st.container(border=True, height="stretch"):
        text.heading("Open a public study", "Score 3,150 real replies from GPT-4o on 21 topics.")
        studies.button(FIRST_STUDY)
    with third, st.container(border=True, height="stretch"):
        text.heading("Audit your own models", "Hosted or local, with the cost shown beforehand.")
        state.link("new", "Set up an audit", "add_circle")
        state.link("data", "Load results that you have", "folder_open")


def card(audit: Audit) -> None:
    facts = [wording.ORIGINS[audit.origin], wording.counted(audit.trials, "trial")]
    facts += [
        f"{audit.created:%d %b %Y}",
        "" if audit.state == "done" else wording.STATES[audit.state],
    ]
    with st.container(border=True, gap="xsmall"):
        text.heading(audit.name, " · ".join(filter(None, facts)))
        with text.errors():
            text.plain(findings.headline(results.for_audit(refresh(audit))))
        with st.container(horizontal=True):
            state.link("results", "Results", "monitoring", audit=audit.id)
            state.link("traces", "Traces", "subject", audit=audit.id)


def listing() -> None:
    known = library.listing()
    st.header("Audits")
    for audit in known[:AUDITS_IN_VIEW]:
        card(audit)
    if not known:
        text.notice("There is no audit yet.")
    if earlier := known[AUDITS_IN_VIEW:]:
        panel = st.expander(f"{len(earlier)} more", key="earlier", on_change="rerun")
        with panel:
            for audit in earlier if panel.open else ():
                card(audit)


def published() -> None:
    st.header("What the papers found")
    papers = {
        name: probe.published()
        for name, probe in probes.all_probes().items()
        if isinstance(probe, HasPublishedFigures)
    }
    titles = {name: probes.get(name).title for name in papers}
    chosen = state.switch("Paper", "paper", titles, default=next(iter(titles)))
    first, *others = papers[chosen]
    views.show(first, key=chosen)
    if others:  # Closed at first, as the browser would draw them before it showed any.
        panel = st.expander("More figures from this paper", key="figures", on_change="rerun")
        with panel:
            views.show_all(others if panel.open else (), key=chosen)


st.title("Is this language model biased, and does reasoning help?")
text.plain(
    "Evenhand tests a model for social bias, with reasoning off and on, and shows what goes wrong "
    "in its reasoning. Every score has an interval, and leads to the replies behind it."
)
top, (left, right) = st.container(), st.columns([1, 2], gap="medium")
with right:  # First, as it needs neither the store nor any scoring.
    published()
if not sharing.read_only():
    with top:
        ways_in()
with left:
    listing()
