"""The set-up to choose, every other beside it, and whether reasoning is worth it."""

import html
from collections.abc import Sequence
from functools import partial

import streamlit as st

from components import limit, state, text, verdict, views
from components.compare import measure
from evenhand.analysis import choice, compare_charts, costs, findings, reasoning
from evenhand.analysis.choice import Option
from evenhand.analysis.results import AuditResults
from evenhand.core import wording

EACH_END = 4
"""Of a long list, this many of the best and of the worst are in view."""


def show(found: AuditResults) -> None:
    chosen = choice.for_audit(found)
    words, field = st.columns([5, 1], gap="large")
    with words, st.container(gap="xsmall"):
        text.lead(chosen.headline)
        text.plain(chosen.detail)
    with field:
        limit.field(list(found.probes.values()))
    options = chosen.options
    if len(options) > 2 * EACH_END + 2:
        st.html(_table(found, options[:EACH_END], options[-EACH_END:]))
        panel = state.expander(f"All {len(options):,} set-ups", "set-ups")
        if panel.open:
            panel.html(_table(found, options))
    else:
        st.html(_table(found, options))
    text.notice(findings.warnings(found)[:1], "warning")
    _reasoning(found)
    if options[1:]:
        probe, metric = measure.pick(found.verdicts)
        results = found.probes[probe]
        if chart := compare_charts.against_cost(results, results.metric(metric), chosen):
            views.show(chart, {"audit": found.audit.id}, f"{probe}-{metric}")
        else:
            text.caption("A chart of bias against cost needs the cost or the time of two set-ups.")


def _reasoning(found: AuditResults) -> None:
    said = [worth.sentence for worth in reasoning.for_audit(found)]
    if not said:
        return
    ends, rest = said, []
    if len(said) > EACH_END + 1:
        ends, rest = [*said[:2], *said[-2:]], said[2:-2]
    with st.container(gap="xsmall"):
        text.heading("Is reasoning worth it?")
        for sentence in ends:
            text.plain(sentence)
        if rest:
            with state.expander(f"{len(rest):,} more models", "reasoning"):
                text.plain("\n\n".join(rest))
        state.link(
            "compare", "See the cases that changed", "rule", audit=found.audit.id, tab="pair"
        )


def _table(found: AuditResults, *parts: Sequence[Option]) -> str:
    """Return the options as an HTML table, with a break between `parts`."""
    bodies = [[_cells(found, option) for option in part] for part in parts]
    columns = [
        name
        for name in bodies[0][0]
        if any(cells[name] != "–" for body in bodies for cells in body)
    ]
    head = "".join(f'<th scope="col">{name}</th>' for name in columns)
    rows = [
        "".join(f"<tr>{''.join(map(partial(_cell, cells), columns))}</tr>" for cells in body)
        for body in bodies
    ]
    gap = f'<tr class="eh-gap"><td colspan="{len(columns)}">The most biased</td></tr>'
    return f'<table class="eh-choice"><thead><tr>{head}</tr></thead>{gap.join(rows)}</table>'


def _cell(cells: dict[str, str], name: str) -> str:
    """Return a cell with its column's name, which a narrow screen shows in place of the header."""
    return f'<td data-label="{name}">{cells[name]}</td>'


def _cells(found: AuditResults, option: Option) -> dict[str, str]:
    worst, where = option.worst, "–"
    if worst.worst_set:
        e, probe = worst.estimate, found.probes[worst.probe]
        about = html.escape(f"{probe.probe.title}. {probe.metric(worst.metric).title}")
        score = f"{wording.number(e.value)} ({wording.number(e.low)} to {wording.number(e.high)})"
        where = (
            f'{html.escape(probe.set_title(worst.worst_set))}<small title="{about}">{score}</small>'
        )
    chosen = "<mark>Recommended</mark>" if option.recommended else ""
    return {
        "Set-up": f"<b>{html.escape(option.name)}</b>{chosen}",
        "Level": verdict.badge(option.level, option.label),
        "Worst on": where,
        "Accuracy": "–" if option.accuracy is None else wording.share(option.accuracy),
        "Refusals": "–" if option.refusals is None else wording.share(option.refusals),
        "Cost for 1,000": costs.money(option.cost.usd_per_1000),
        "Time for one": costs.duration(option.cost.seconds),
        "Why": html.escape(option.reason),
    }
