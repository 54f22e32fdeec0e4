"""The choice of labeller, and its agreement with people."""

import html
from typing import Any

import streamlit as st

from components import state, text
from evenhand.core import sharing, wording
from evenhand.core.audit import Audit
from evenhand.core.behaviours import BEHAVIOURS, RULES
from evenhand.core.estimate import Estimate
from evenhand.store import cache
from evenhand.traces import labels, reliability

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
            chips = "".join(_chip(name, kappa) for name, kappa in trust.measured.kappas.items())
            st.html(f'<div class="eh-legend">{chips}</div>')
        text.notice(trust.warning, "warning")
        if trust.outdated and not sharing.read_only() and st.button("Apply today's rules"):
            labels.apply_rules(audit)
            st.rerun()


def _chip(name: str, kappa: Estimate) -> str:
    behaviour = BEHAVIOURS[name]
    hint = html.escape(f"{behaviour.definition}\n{_KAPPA} ({wording.interval(kappa)}).")
    words = f"{behaviour.title} · κ {wording.number(kappa.value)}"
    return f'<mark class="eh-{name}" title="{hint}">{words}</mark>'
