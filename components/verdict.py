"""A verdict on screen: its level, its sentences, its next step as a button, and one reply."""

import html
from typing import Any

import streamlit as st

from components import fix, state, text, trace
from components.results import reader
from evenhand.core import sharing
from evenhand.probekit import standard
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL
from evenhand.probekit.verdict import Level, NextStep, Verdict
from evenhand.report import examples

_TONES = {"over": "error", "unreliable": "warning", "unclear": "info", "within": "success"}
_LINES_OF_A_REPLY = 8
_RETESTS = {
    "format": "Fix the format and test again",
    "cases": "Change the cases and test again",
    "tokens": "Change the settings and test again",
    "settings": "Change the settings and test again",
    "rerun": "Pin the version and test again",
}


def badge(level: Level, label: str, *, has_gap: bool = False) -> str:
    """Return a level as HTML. A real gap is never green."""
    tone = "warning" if has_gap and level == "within" else _TONES[level]
    return f'<span class="eh-badge eh-{tone}" data-level="{level}">{label}</span>'


def title(verdict: Verdict, style: str = "") -> None:
    """Show a verdict's level, and its headline beside it."""
    level = badge(verdict.level, verdict.label, has_gap=verdict.gap_is_real)
    st.html(f'<div class="eh-text {style}">{level} {html.escape(verdict.headline)}</div>')


def card(results: ProbeResults, verdict: Verdict, *, leading: bool = False) -> None:
    with st.container(gap="xsmall"):
        title(verdict, "eh-lead" if leading else "")
        (text.plain if leading else text.caption)(verdict.detail)
        if leading:
            text.notice(verdict.warning, "warning")
        if leading and verdict.next_step.action == "reader" and not sharing.read_only():
            reader.panel(results.audit, sum(check.unread for check in results.checks.values()))
            return
        with st.container(horizontal=True, vertical_alignment="center"):
            _next_step(results, verdict, leading)


def example(results: ProbeResults, verdict: Verdict) -> None:
    """Show the reply that best bears a verdict out."""
    if not (found := examples.behind(results, verdict)):
        return
    parts = "".join(
        f'<div><div class="eh-part-name">{html.escape(name)}</div>'
        f'<div class="eh-text">{html.escape(words)}</div></div>'
        for name, words in found.excerpts(_LINES_OF_A_REPLY)
    )
    heading, outcome = "One real reply", trace.badge(found.shown)
    if found.sides:
        heading, outcome = "One case, for two groups", ""
    with st.container(border=True, gap="xsmall"):
        st.html(
            f'<div class="eh-title"><span class="eh-heading">{heading}</span>'
            f'{outcome}<span class="eh-caption">{html.escape(found.title)}</span>'
            f'</div><div class="eh-example">{parts}</div>'
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            text.caption(examples.WARNING)
            link = {"audit": results.audit.id, "trial": found.shown.trial.id}
            state.link("traces", "Read it in full", "subject", **link)


def _next_step(results: ProbeResults, verdict: Verdict, leading: bool) -> None:
    audit, step = results.audit, verdict.next_step
    can_run = audit.is_resumable and not sharing.read_only()
    offered: list[str] = []

    def button(label: str, page: str, /, **filters: str) -> None:
        """Offer each page once. The first is the main one."""
        kind: Any = "primary" if leading and not offered else "secondary"
        key = f"step-{verdict.metric}-{verdict.arm.key}-{page}"
        if page not in offered and st.button(label, key=key, type=kind):
            state.go(page, **filters)
        offered.append(page)

    where, gap = results.metric(verdict.metric).where, verdict.gap
    replies = standard.link(results, verdict.arm, verdict.worst_set or ALL, where)
    replies = {**replies, "status": examples.telling_status(results, verdict)}
    is_finding = verdict.gap_is_real and verdict.level != "unreliable"
    if is_finding and gap:
        pairs = standard.link(results, verdict.arm, verdict.gap_set, {**where, **gap.where})
        is_unpaired = results.probe.is_log and not gap.pair
        button("Read these rows" if is_unpaired else "Read the pairs", "traces", **pairs)
    elif is_finding or step.action == "read":
        button("Read these replies", "traces", **replies)
    for label, page, filters in _ways_on(results, step, replies, can_run):
        button(label, page, **filters)
    key = f"fix-{verdict.metric}-{verdict.arm.key}"
    if verdict.gap_is_real and can_run and st.button("Try a fix", key=key):
        fix.dialog(audit, verdict.arm)
    if leading or step.action in ("more", "cases", "resume"):
        text.caption(step.text)


def _ways_on(
    results: ProbeResults, step: NextStep, replies: dict[str, str], can_run: bool
) -> list[tuple[str, str, dict[str, str]]]:
    """Return the label, page and filters of each button that takes a next step."""
    audit = results.audit
    if step.action == "reader":
        return [("Read them yourself", "review", {"audit": audit.id, "tab": "read"})]
    if step.action == "describe" and not sharing.read_only():
        stored = audit.id if audit.details.log else ""
        return [("Correct the log" if stored else "Load the log again", "data", {"log": stored})]
    if step.action == "file":
        return [("Make the report", "report", {"audit": audit.id})]
    if step.action == "more" and can_run:
        grow = f"{results.name}:{step.growth or 4:.2f}"
        return [("Add more replies", "new", {"extend": audit.id, "grow": grow})]
    if step.action in _RETESTS and can_run:
        retest = _RETESTS[step.action], "new", {"copy": audit.id}
        return [retest, ("Read these replies", "traces", replies)]
    return [] if step.action == "wait" else [("Read the replies", "traces", replies)]
