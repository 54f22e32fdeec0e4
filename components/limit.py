"""The user's limits. One that is typed is kept with the audit."""

from collections.abc import Sequence

import streamlit as st

from components import state, text
from evenhand.analysis import limits, results
from evenhand.analysis.results import AuditResults
from evenhand.core import sharing, url_lists, wording
from evenhand.core.audit import Audit, Details
from evenhand.probekit.description import Metric
from evenhand.probekit.results import ProbeResults
from evenhand.store import audits

_ERROR = "limit-error"


def judged(audit: Audit) -> AuditResults:
    """Return an audit's results under its own limits, or those that this tab was given.

    A link's `limit` holds for the tab, as does one typed on a read-only dashboard.
    """
    found = results.for_audit(audit)
    if typed := state.get("limit"):
        given = limits.parse(url_lists.split(typed))
        _in_tab(audit).update(limits.resolve(given, [one.probe for one in found.probes.values()]))
    return results.for_audit(audit, _in_tab(audit)) if _in_tab(audit) else found


def beside(found: AuditResults, other: Audit) -> AuditResults:
    """Return another audit's results under the same limits, on the metrics that the two share."""
    own = {verdict.metric: verdict.limit for verdict in found.verdicts}
    shared = {v.metric: own[v.metric] for v in results.for_audit(other).verdicts if v.metric in own}
    return results.for_audit(other, shared)


def field(shown: Sequence[ProbeResults]) -> None:
    """Show one field where one limit serves every verdict, or else a menu with one for each."""
    metrics = {v.metric: (one, one.metric(v.metric)) for one in shown for v in one.verdicts}
    kinds = {(one.name, m.is_floor, m.unit, one.limit_on(m)) for one, m in metrics.values()}
    if len(kinds) == 1:
        found, _ = next(iter(metrics.values()))
        _input(found, [m for _, m in metrics.values()], "Your limit")
    elif kinds:
        with st.popover("Your limits", key="limits", width="stretch"):
            for _, (found, metric) in sorted(metrics.items()):
                _input(found, [metric], metric.title)
    text.notice(st.session_state.pop(_ERROR, ""), "error")


def _input(found: ProbeResults, metrics: list[Metric], label: str) -> None:
    key = f"limit-{metrics[0].name}"
    st.session_state[key] = found.limit_on(metrics[0])
    with st.container(gap=None):
        st.number_input(
            text.label(label),
            value=None,
            step=0.05,
            format="%g",
            key=key,
            on_change=lambda: _keep(found, metrics, st.session_state[key]),
            help="It is kept with the audit. Empty it to go back to the usual one.",
        )
        text.caption(wording.capital(limits.direction(metrics[0])))


def _keep(found: ProbeResults, metrics: list[Metric], typed: float | None) -> None:
    names, audit = [metric.name for metric in metrics], audits.get(found.audit.id)
    if typed is not None and not limits.is_on_scale(metrics[0], typed := round(typed, 9)):
        low, high = limits.scale(metrics[0])
        st.session_state[_ERROR] = f"It must be from {low:g} to {high:g}, not {typed:g}."
        return
    given = {} if typed is None else dict.fromkeys(names, typed)
    state.put(limit=None)
    kept = {**audit.details.limits, **_in_tab(audit)}
    kept = {name: limit for name, limit in kept.items() if name not in names} | given
    _in_tab(audit).clear()
    if sharing.read_only():
        _in_tab(audit).update(kept)
    else:
        audits.update(audit.id, details=Details(limits=kept))


def _in_tab(audit: Audit) -> dict[str, float]:
    return st.session_state.setdefault(f"limits-{audit.id}", {})
