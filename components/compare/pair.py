"""Any two arms against each other, from one audit or from two."""

from dataclasses import replace

import streamlit as st

from components import audit_picker, comparison, state, text, views
from evenhand.analysis import results, tables
from evenhand.analysis.results import AuditResults
from evenhand.core import wording
from evenhand.core.trial import Arm
from evenhand.loaders import library
from evenhand.probekit import standard
from evenhand.probekit.results import ProbeResults
from evenhand.store import audits

PARAMETERS = ("a", "other", "b")


def show(found: AuditResults) -> None:
    titles = {name: probe.probe.title for name, probe in found.probes.items()}
    name = next(iter(titles))
    if len(titles) > 1:
        name = state.switch("Test", "probe", titles, default=name, resets=PARAMETERS)
    first = found.probes[name]
    candidates = [audit for audit in audits.listing() if first.name in audit.sets]
    left, middle, right = st.columns(3)
    with left:
        a = _arm("This set-up", "a", first, first.arms[0])
    with middle:
        names = audit_picker.names(candidates) | {first.audit.id: "This audit"}
        is_missing = state.get("other") not in ("", *names)
        default = None if is_missing else first.audit.id
        other = state.select(
            "Against", "other", names, default=default, resets=["b"], placeholder="Choose an audit"
        )
    if is_missing:
        audit_picker.missing(state.get("other"), " with this test")
        return
    second = (
        first
        if other == first.audit.id
        else results.for_audit(library.open_audit(other)).probes.get(first.name)
    )
    if second is None:
        text.notice("That audit has no replies to this test yet.")
        return
    with right:
        rest = [arm for arm in second.arms if arm != a]
        usual = a if second is not first and a in second.arms else [*rest, a][0]
        b = _arm("Its set-up", "b", second, usual)
    if second is first and a == b:
        text.notice("Choose another set-up, or another audit, to compare this one with.")
    else:
        _comparison(first, a, second, b)


def _arm(label: str, name: str, found: ProbeResults, default: Arm) -> Arm:
    arms = {arm.key: arm for arm in found.arms}
    words = {key: found.names[arm] for key, arm in arms.items()}
    return arms[state.select(label, name, words, default=default.key)]


def _comparison(first: ProbeResults, a: Arm, second: ProbeResults, b: Arm) -> None:
    found = results.compare(first, a, second, b)
    if not found:
        text.notice(f"These two share no {first.probe.sets.noun}, so they cannot be compared.")
        return
    told = wording.arm_subjects(list({a: 0, b: 0}), first.probe.variants)
    names = told[a], told[b]
    if names[0] == names[1]:
        audit_names = audit_picker.names([first.audit, second.audit])
        names = audit_names[first.audit.id], audit_names[second.audit.id]
    for change in found:
        text.lead(change.headline(names))
        comparison.show(change, change.detail(names))
    for change in found:
        chart = standard.differences(first, change.metric, change.rows, names, second=second)
        views.show(replace(chart, verdict=change.sentence(names)), key="compare")
    rows = [row for change in found for row in change.rows]
    st.dataframe(tables.comparisons(first, rows), hide_index=True, placeholder="–")
