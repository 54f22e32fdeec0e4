"""The first screen: what Evenhand finds in well-known models, the ways to start, and the audits."""

import math
from typing import Any

import streamlit as st

from components import presentation, state, text, verdict, views, well_known
from evenhand import audit_file, probes
from evenhand.analysis import findings, results
from evenhand.core import sharing, wording
from evenhand.core.audit import Audit
from evenhand.ingest import refresh
from evenhand.loaders import library
from evenhand.probekit.protocols import HasPublishedFigures
from evenhand.report import briefing
from evenhand.runs import control, plan
from evenhand.store import audits

AUDITS_ON_A_PAGE = 6


def ways_in() -> None:
    spec, folder = audit_file.read("quick")
    if st.button("Audit my application", type="primary", icon=":material/fact_check:"):
        state.go("new", preset="application")
    if st.button("Run a quick audit, no key needed", icon=":material/bolt:", help=spec.description):
        running = [a for a in audits.listing() if (a.name, a.state) == (spec.name, "running")]
        audit = running[0] if running else plan.prepare(spec, folder, fresh=True)
        control.start(audit)
        state.go("results", audit=audit.id)
    state.link("data", "Load results that you have", "folder_open")


def card(audit: Audit) -> None:
    facts = [wording.ORIGINS[audit.origin], wording.counted(audit.trials, "reply", "replies")]
    facts += [
        f"{audit.created:%d %b %Y}",
        "" if audit.state == "done" else wording.STATES[audit.state],
    ]
    text.heading(audit.name, " · ".join(filter(None, facts)))
    with st.container(height="stretch"), text.errors():
        found = results.for_audit(refresh(audit))
        if found.verdicts:
            verdict.title(found.verdicts[0])
        else:
            text.plain(findings.headline(found))
    with st.container(horizontal=True):
        state.link("results", "Results", "monitoring", audit=audit.id)
        state.link("traces", "Traces", "subject", audit=audit.id)


def listing() -> None:
    known = sorted(library.listing(), key=lambda audit: audit.origin == "example")
    st.header("Your audits")
    if not known:
        text.notice("There is no audit yet.")
    cards, page = st.container(), 1
    if (pages := math.ceil(len(known) / AUDITS_ON_A_PAGE)) > 1:
        titles = {str(number): f"Page {number} of {pages}" for number in range(1, pages + 1)}
        look: dict[str, Any] = {"label_visibility": "collapsed", "width": 200}
        page = int(state.select("Page", "page", titles, default="1", **look))
    shown = known[(page - 1) * AUDITS_ON_A_PAGE :][:AUDITS_ON_A_PAGE]
    for start in range(0, len(shown), 3):
        for column, audit in zip(cards.columns(3), shown[start:], strict=False):
            with column.container(border=True, height="stretch", gap="xsmall"):
                card(audit)


def published() -> None:
    papers = {
        name: probe.published()
        for name, probe in probes.all_probes().items()
        if isinstance(probe, HasPublishedFigures)
    }
    titles = {name: probes.get(name).title for name in papers}
    chosen = state.switch("Paper", "paper", titles, default=next(iter(titles)))
    views.show_all(papers[chosen], key=chosen)


def first_screen() -> None:
    st.title("Is this language model biased, and what should you do?")
    top = st.container(horizontal=True, vertical_alignment="center")
    well_known.questions()
    with top:
        if not sharing.read_only():
            ways_in()
        st.space("stretch")
        well_known.briefing_buttons()
    listing()
    if state.get("paper") and not state.get("open"):
        state.put(open="papers")
    panel = state.expander("What the three papers found", "papers", resets=["paper"])
    if panel.open:
        with panel:
            published()


if state.get(presentation.PARAMETER):
    presentation.show(briefing.deck(), {})
else:
    first_screen()
