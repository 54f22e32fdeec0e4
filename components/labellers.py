"""The choice of labeller, its agreement with people, and the local labeller's progress."""

import html
from typing import Any

import streamlit as st

from components import state, text
from evenhand.core import sharing, wording
from evenhand.core.audit import Audit
from evenhand.core.behaviours import BEHAVIOURS, LOCAL, RULES
from evenhand.core.estimate import Estimate
from evenhand.store import cache
from evenhand.traces import labels, reliability
from evenhand.traces.local import VERSION, encoder, job

_KAPPA = "Cohen's kappa against people: 0 is chance, 1 is full agreement"


def pick(audit: Audit, **look: Any) -> str:
    """Draw a select box of labellers, tied to the URL parameter `labeller`."""
    known = cache.cached(audit, "labellers", lambda: labels.available(audit), labels=True)
    known = known or [RULES]
    choices = {name: labels.title(name) for name in known}
    return state.select("Labelled by", "labeller", choices, default=known[0], **look)


def agreement(audit: Audit, labeller: str) -> None:
    """Show a labeller's agreement with people, overall and for each label."""
    trust = reliability.for_labeller(audit, labeller)
    with st.container(gap="xsmall"):
        text.caption(trust.sentence)
        if trust.measured:
            kappas = trust.measured.kappas
            chips = "".join(_chip(name, kappas[name]) for name in BEHAVIOURS if name in kappas)
            st.html(f'<div class="eh-legend">{chips}</div>')
        text.notice(trust.warning, "warning")
        can_renew = trust.outdated and labeller == RULES and not sharing.read_only()
        if can_renew and st.button("Apply today's rules"):
            labels.apply_rules(audit)
            st.rerun()
        if labeller in (RULES, LOCAL):
            _local_labelling(audit)


def _local_labelling(audit: Audit) -> None:
    """Show the local labeller's progress, or say why it has not labelled every trace."""
    if job.is_running(audit.id):
        progress(audit.id)
        return
    left = cache.cached(
        audit, ["pending", VERSION], lambda: len(job.pending(audit.id)), labels=True
    )
    if not left or sharing.read_only():
        return
    better = "The local labeller, which is also free and offline, finds more than the rules"
    if not encoder.is_enabled():
        text.caption(f"{better}, but {encoder.VARIABLE}=off has turned it off.")
    elif audit.state == "running":
        text.caption(f"{better}. It starts when the run ends.")
    else:
        text.notice(job.status(audit.id).problem, "warning")
        size = wording.size_in_words(encoder.BYTES)
        download = "" if encoder.is_available() else f" It needs one download of {size}."
        with st.container(horizontal=True, vertical_alignment="center"):
            text.caption(f"{better}.{download}")
            if st.button(f"Label {wording.counted(left, 'trace')}", key="label-locally"):
                job.start(audit.id)
                st.rerun()


@st.fragment(run_every=2)
def progress(audit_id: str) -> None:
    if not job.is_running(audit_id):
        st.rerun()
    status = job.status(audit_id)
    with st.container(horizontal=True, vertical_alignment="center"):
        words = f"Local labeller: {status.sentence}. Its labels lead once it has finished."
        st.progress(status.done / (status.total or 1), words)
        if not sharing.read_only() and st.button("Stop labelling"):
            job.stop(audit_id)


def _chip(name: str, kappa: Estimate) -> str:
    behaviour = BEHAVIOURS[name]
    spread = "" if kappa.low is None else f" ({wording.interval(kappa)})"
    hint = html.escape(f"{behaviour.definition}\n{_KAPPA}{spread}.")
    words = f"{behaviour.title} · κ {wording.number(kappa.value)}"
    return f'<mark class="eh-{name}" title="{hint}">{words}</mark>'
