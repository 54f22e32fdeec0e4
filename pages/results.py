"""An audit's verdict, one real reply, then its charts, filling in while it runs."""

from typing import Any

import streamlit as st

from components import (
    audit_picker,
    comparison,
    labellers,
    limit,
    progress,
    state,
    text,
    verdict,
    views,
)
from components.results import pairs, prose, questions, reader
from evenhand import audit_file
from evenhand.analysis import caveats, findings, fixes, tables
from evenhand.analysis import views as probe_views
from evenhand.analysis.results import AuditResults
from evenhand.core import sharing, stops, wording
from evenhand.core.audit import Audit
from evenhand.ingest import refresh
from evenhand.loaders import saved_lists
from evenhand.probekit.results import ProbeResults
from evenhand.runs import control
from evenhand.store import audits
from evenhand.traces.local import job

REFRESH_SECONDS = 2
OTHERS_IN_VIEW = 3


def pick_probe(found: AuditResults) -> ProbeResults:
    """Return the chosen probe's results. The one with the worst verdict opens first."""
    titles = {name: probe.probe.title for name, probe in found.probes.items()}
    first = next(iter([*(one.probe for one in found.verdicts), *titles]))
    if len(titles) == 1:
        return found.probes[first]
    resets = ["arms", "sets", "chart"]
    return found.probes[state.switch("Test", "probe", titles, default=first, resets=resets)]


def in_words(found: ProbeResults) -> None:
    worst, *others = found.verdicts
    words, field = st.columns([5, 1], gap="large")
    with field:
        limit.field([found])
    with words:
        if tried := fixes.for_probe(found):
            text.notice([*tried, caveats.TUNED])
            if found.audit.details.fix_targets and job.is_running(found.audit.id):
                labellers.progress(found.audit.id)
        verdict.card(found, worst, leading=True)
    changes = findings.compared(found)
    with st.container(gap="xsmall"):
        for other in others[:OTHERS_IN_VIEW]:
            verdict.title(other)
        for change in changes[:1]:
            comparison.show(*change)
    if others or changes[1:]:
        panel = state.expander("Every verdict and comparison", "verdicts", type="compact")
        with panel:
            for other in others if panel.open else ():
                verdict.card(found, other)
            for change in changes[1:] if panel.open else ():
                comparison.show(*change)
    unread = sum(check.unread for check in found.checks.values())
    if unread and worst.next_step.action != "reader" and not sharing.read_only():
        panel = state.expander(f"Have {unread:,} unscored replies read", "reader", type="compact")
        if panel.open:
            with panel:
                reader.panel(found.audit, unread)
    if not found.provisional:
        prose.offer(found)
        if not pairs.show(found):
            verdict.example(found, worst)
    questions.panel(found, with_reader=worst.next_step.action != "reader")


def narrowed(found: ProbeResults) -> ProbeResults:
    arms = {arm.key: name for arm, name in found.names.items()}
    sets = {name: info.title for name, info in found.sets.items()}
    chosen_arms, chosen_sets = [], []
    look: dict[str, Any] = {"label_visibility": "collapsed", "width": 360}
    with st.container(horizontal=True):
        if len(arms) > 2:
            chosen_arms = state.multiselect(
                "Set-ups", "arms", arms, placeholder="All set-ups", **look
            )
        if len(sets) > 3:
            every = f"Every {found.probe.sets.noun}"
            chosen_sets = state.multiselect("Sets", "sets", sets, placeholder=every, **look)
    return found.narrowed([arm for arm in found.arms if arm.key in chosen_arms], chosen_sets)


def behind(found: ProbeResults) -> None:
    """Show the table and the methods."""
    panel = state.expander("Every score, as a table", "table")
    if panel.open:
        panel.dataframe(tables.scores(found), hide_index=True, placeholder="–")
    with state.expander("Methods, cautions and settings", "methods"):
        text.notice(found.warnings, "warning")
        text.notice(stops.summary(found.audit.details.stops))
        text.plain(found.probe.summary)
        text.plain("\n".join(f"{m.title}: {m.meaning}" for m in found.probe.metrics))
        text.caption("\n".join(dict.fromkeys(i.credit for i in found.sets.values() if i.credit)))
        if found.audit.spec:
            st.code(audit_file.dump(found.audit.spec), language="yaml")


def corrected_lists(audit: Audit) -> None:
    if not sharing.read_only() and (changed := saved_lists.changed(audit)):
        names = wording.listed(sorted({item.set for item in changed}))
        text.notice(f"Your saved word lists for {names} differ from those used here.", "warning")
        st.button("Score with the saved lists", on_click=saved_lists.apply, args=(audit,))


def described_log(audit: Audit) -> None:
    if audit.details.log:
        with state.expander("How the log was read", "log", type="compact"):
            text.plain("\n".join(note.text for note in audit.details.notes))
            if not sharing.read_only():
                state.link("data", "Correct this", "edit", tab="load", log=audit.id)


def next_steps(audit: Audit) -> None:
    with st.container(horizontal=True):
        state.link("traces", "Read the replies", "subject", audit=audit.id)
        state.link("report", "Make a report", "description", audit=audit.id)
        state.link("compare", "Compare set-ups", "balance", audit=audit.id)
        if audit.is_resumable and not sharing.read_only():
            state.link("new", "Add models or replies", "add_circle", extend=audit.id)


def body(audit_id: str, was_live: bool) -> None:
    with text.errors():
        audit = refresh(audits.get(audit_id))
        if progress.show(audit) != was_live:
            st.rerun()  # The whole page, to start or stop the timer.
        found = limit.judged(audit)
        text.notice(audit.waiting, "warning")
        corrected_lists(audit)
        if not found.probes:
            waiting = "Scores appear here as the replies arrive."
            text.notice(waiting if was_live else findings.headline(found))
        else:
            probe = pick_probe(found)
            in_words(probe)
            described_log(audit)
            charts = probe_views.for_probe(narrowed(probe))
            views.show_all(charts, {"audit": audit.id, "probe": probe.name})
            behind(probe)
        if audit.trials:
            next_steps(audit)


audit = audit_picker.header("Results")
live = control.is_running(audit.id)
st.fragment(body, run_every=REFRESH_SECONDS if live else None)(audit.id, live)
