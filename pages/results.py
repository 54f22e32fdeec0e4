"""An audit's findings in words, then its charts, filling in while it runs."""

from typing import Any

import streamlit as st

from components import audit_picker, compare, progress, state, text, views
from evenhand import audit_file
from evenhand.analysis import caveats, checks, findings, results, tables
from evenhand.analysis.results import AuditResults
from evenhand.core import sharing
from evenhand.core.audit import Audit
from evenhand.ingest import refresh
from evenhand.probekit.results import ProbeResults
from evenhand.runs import control
from evenhand.store import audits

REFRESH_SECONDS = 2
FINDINGS_IN_VIEW = 3


def pick_probe(found: AuditResults) -> ProbeResults:
    titles = {name: probe.probe.title for name, probe in found.probes.items()}
    first = next(iter(titles))
    if len(titles) == 1:
        return found.probes[first]
    resets = ["arms", "sets", *compare.PARAMETERS]
    return found.probes[state.switch("Probe", "probe", titles, default=first, resets=resets)]


def in_words(found: ProbeResults) -> None:
    said = findings.sentences(found)
    with st.container(gap="xsmall"):
        for sentence in said[:FINDINGS_IN_VIEW]:
            (text.lead if sentence == said[0] else text.plain)(sentence)
        if not said:
            text.lead("No reply has a score yet." if found.provisional else "No reply has a score.")
    if more := said[FINDINGS_IN_VIEW:]:
        with st.expander(f"{len(more)} more", type="compact"):
            text.plain("\n\n".join(more))
    text.notice(caveats.for_probe(found), "warning")


def narrowed(found: ProbeResults) -> ProbeResults:
    arms = {arm.key: name for arm, name in found.names.items()}
    sets = {name: info.title for name, info in found.sets.items()}
    chosen_arms, chosen_sets = [], []
    look: dict[str, Any] = {"label_visibility": "collapsed", "width": 360}
    with st.container(horizontal=True):
        if len(arms) > 2:
            chosen_arms = state.multiselect("Arms", "arms", arms, placeholder="All arms", **look)
        if len(sets) > 3:
            every = f"Every {found.probe.sets.noun}"
            chosen_sets = state.multiselect("Sets", "sets", sets, placeholder=every, **look)
    return found.narrowed([arm for arm in found.arms if arm.key in chosen_arms], chosen_sets)


def behind(found: ProbeResults) -> None:
    """What stands behind the charts. A part is computed only while it is open."""
    linked = any(map(state.get, compare.PARAMETERS))
    panel = st.expander("Compare any two arms", linked, key="compare", on_change="rerun")
    if panel.open:
        with panel:
            compare.show(found)
    panel = st.expander("Every score, as a table", key="table", on_change="rerun")
    if panel.open:
        panel.dataframe(tables.scores(found), hide_index=True, placeholder="–")
    with st.expander("Method and settings"):
        text.plain(found.probe.summary)
        text.plain("\n".join(f"{m.title}: {m.meaning}" for m in found.probe.metrics))
        text.caption("\n".join(dict.fromkeys(i.credit for i in found.sets.values() if i.credit)))
        if found.audit.spec:
            st.code(audit_file.dump(found.audit.spec), language="yaml")


def next_steps(audit: Audit) -> None:
    with st.container(horizontal=True):
        state.link("traces", "Read the replies", "subject", audit=audit.id)
        state.link("report", "Make a report", "description", audit=audit.id)
        if control.resumable(audit) and not sharing.read_only():
            state.link("new", "Add arms or repeats", "add_circle", extend=audit.id)


def body(audit_id: str, was_live: bool) -> None:
    with text.errors():
        audit = refresh(audits.get(audit_id))
        if progress.show(audit) != was_live:
            st.rerun()  # The whole page, to start or stop the timer.
        found = results.for_audit(audit)
        text.notice(audit.waiting, "warning")
        if not found.probes:
            waiting = "Scores appear here as the replies arrive."
            text.notice(waiting if was_live else findings.headline(found))
        else:
            probe = pick_probe(found)
            in_words(probe)
            shown = narrowed(probe)
            charts = [*probe.probe.views(shown), *checks.views(shown)]
            views.show_all(charts, {"audit": audit.id, "probe": probe.name})
            behind(probe)
        if audit.trials:
            next_steps(audit)


audit = audit_picker.header("Results")
live = control.is_running(audit.id)
st.fragment(body, run_every=REFRESH_SECONDS if live else None)(audit.id, live)
