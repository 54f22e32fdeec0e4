"""The audits of one name over time, and the button that starts the next."""

from collections.abc import Sequence
from contextlib import suppress

import pandas as pd
import streamlit as st

from components import limit, state, text, views
from components.compare import measure
from evenhand.analysis import compare_charts, trend
from evenhand.analysis.results import AuditResults
from evenhand.analysis.trend import Point
from evenhand.core import sharing, wording
from evenhand.core.audit import Audit
from evenhand.core.errors import EvenhandError
from evenhand.core.trial import Arm
from evenhand.ingest import refresh
from evenhand.runs import control, plan
from evenhand.store import audits, ledger

LINES_IN_VIEW = 6
NOTES_IN_VIEW = 3


def show(found: AuditResults) -> None:
    series = trend.series(found.audit.name, audits.listing())
    points = trend.points([limit.beside(found, refresh(one)) for one in series])
    headline = trend.headline(series, points)
    latest = sorted(
        (point for point in points if point.audit.id == points[-1].audit.id),
        key=lambda point: (not point.flagged, point.standing.severity),
    )
    words, button = st.columns([4, 1], gap="large")
    with words, st.container(gap="xsmall"):
        text.lead(headline)
        notes = trend.failures(series)
        notes += dict.fromkeys(point.sentence for point in latest if point.is_notable)
        for note in notes[:NOTES_IN_VIEW]:
            text.plain(note)
        if more := notes[NOTES_IN_VIEW:]:
            with state.expander(f"{len(more):,} more", "changes"):
                text.plain("\n\n".join(more))
    with button:
        _run_again(series)
    if len(series) < 2 or not points:
        return
    with st.container(horizontal=True):
        key = measure.pick([point.standing for point in (*latest, *points)])
        own = [point for point in points if (point.score.probe, point.score.metric) == key]
        arms = _arms(own)
    if chart := compare_charts.over_time([p for p in own if p.score.arm in arms], headline):
        views.show(chart, key="-".join(key))
    panel = state.expander("Every audit, as a table", "table")
    if panel.open:
        panel.dataframe(_table(own), hide_index=True, placeholder="–")


def _arms(points: Sequence[Point]) -> list[Arm]:
    """Return the arms to draw: those chosen, or of many the flagged, the worst and the best."""
    last = {point.score.arm: point for point in points}
    ranked = sorted(last, key=lambda arm: (not last[arm].flagged, last[arm].standing.severity))
    if len(ranked) <= LINES_IN_VIEW:
        return ranked
    names = wording.arm_subjects(ranked, points[-1].results.probe.variants)
    hint = f"The worst and the best of {len(ranked):,}"
    choices = {arm.key: name for arm, name in names.items()}
    chosen = state.multiselect("Set-ups", "arms", choices, placeholder=hint, width=420)
    return [a for a in ranked if a.key in chosen] or [*ranked[: LINES_IN_VIEW - 2], *ranked[-2:]]


def _table(points: Sequence[Point]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Date": f"{point.audit.created:%d %b %Y %H:%M}",
            "Set-up": point.results.subjects[point.score.arm],
            "Served version": point.served or None,
            "Score": wording.number(point.score.estimate.value),
            "Level": point.standing.label,
            "Change": point.change and wording.number(point.change.difference.value),
            "Verdict": point.change and wording.VERDICTS[point.change.verdict],
            "Note": point.note,
        }
        for point in sorted(points, key=lambda point: point.audit.created, reverse=True)
    )


def _run_again(series: Sequence[Audit]) -> None:
    last = next((audit for audit in reversed(series) if audit.is_resumable), None)
    if sharing.read_only():
        return
    if last is None:
        text.caption("It was not run here. Run or load an audit of the same name to add to it.")
    elif last.state == "running":
        state.link("results", "Watch it run", "monitoring", audit=last.id)
    else:
        if last.state != "done":
            state.link("results", "Resume it", "play_arrow", audit=last.id)
        pressed = st.button("Run again", type="primary", icon=":material/replay:", width="stretch")
        whole = next((one for one in reversed(series) if one.state == "done"), last)
        calls, spent = sum(last.details.planned or ()), ledger.spent(whole.id)
        cost = f" Last time it cost {wording.dollars(spent)}." if spent else ""
        text.caption(f"Makes up to {wording.counted(calls, 'new call')}.{cost}")
        if pressed:
            again = plan.again(last)
            with suppress(EvenhandError):  # Results asks for a missing key, and resumes.
                control.start(again)
            state.go("results", audit=again.id)
