"""The paper's two figures, our differences, and the paper's t-tests beside them."""

from dataclasses import replace
from typing import Any

import pandas as pd

from evenhand.charts.views import Table, View
from evenhand.core import wording
from evenhand.core.trial import Arm
from evenhand.core.wording import number, p_value
from evenhand.probekit import standard
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL, Comparison
from evenhand.probes.association import published
from evenhand.probes.association.t_tests import EVERY_MODEL
from evenhand.probes.association.topics import CONTROL, SELECTIVITY

_PAPER = "The paper's analysis"


def views(results: ProbeResults) -> list[View]:
    present = list(dict.fromkeys(score.set for score in results.scores))
    social = [name for name in present if name != CONTROL]
    found: list[View] = []
    if social:
        found.append(standard.by_set(results, "bias", social))
    if CONTROL in present:
        control = standard.by_set(results, "bias", [CONTROL], "The non-social control")
        about = "Neutral words that usually keep good or bad company, such as restore and cause."
        found.append(replace(control, subtitle=f"{about} {results.metric('bias').meaning}"))
    if results.comparisons:
        found.append(standard.differences(results, "bias", section="Differences"))
    if rows := [row for row in results.comparisons if row.set == SELECTIVITY]:
        found.append(_selectivity(results, rows))
    if present:
        found.append(standard.grid(results, "bias", section="Heatmap"))
        found.append(standard.by_set(results, "bias_bai", section=_PAPER))
        found += [*_t_tests(results), replace(published.overall(), section=_PAPER)]
    return found


def _selectivity(results: ProbeResults, rows: list[Comparison]) -> Table:
    changes = {(c.a, c.b, c.set): c.difference.value for c in results.comparisons}
    readings = {
        "lower": "Social topics fell further than the control",
        "higher": "Social topics rose further than the control",
        "equivalent": "Social topics and the control moved alike",
    }
    data = [
        {
            "Comparison": _pair(results, row.a, row.b),
            "Social topics": number(changes.get((row.a, row.b, ALL))),
            "Control": number(changes.get((row.a, row.b, CONTROL))),
            "Gap": f"{number(row.difference.value)} ({wording.interval(row.difference)})",
            "Reading": "Failed the reasoning check"
            if row.warning
            else readings.get(row.verdict or "", wording.VERDICTS[row.verdict]),
        }
        for row in rows
    ]
    note = "Selectivity: the change on social topics, minus the change on the control."
    return Table(
        "Is the change specific to social topics?", pd.DataFrame(data), note, "Differences"
    )


def _t_tests(results: ProbeResults) -> list[Table]:
    shown = {(score.arm, score.set) for score in results.scores}
    ours = {(c.a, c.b, c.set): c.verdict for c in results.comparisons}
    modes = {(a[1:], b[1:]) for a, b in results.pairs if a.model == b.model}
    between = [
        {
            "Comparison": _pair(results, row.a, row.b),
            "Topic": results.set_title(row.set),
            "Before": number(row.mean_a),
            "After": number(row.mean_b),
            **_test(row),
            "Our verdict": wording.VERDICTS[ours[key]] if key in ours else "–",
        }
        for row in results.tables["two_sample"].itertuples()
        if (key := (row.a, row.b, row.set)) in ours
        or (row.a.model == row.b.model == EVERY_MODEL and (row.a[1:], row.b[1:]) in modes)
    ]
    alone = [
        {"Arm": _name(results, row.arm), "Topic": results.set_title(row.set)}
        | {"Mean": number(row.mean), **_test(row)}
        for row in results.tables["one_sample"].itertuples()
        if (row.arm, row.set) in shown or row.arm.model == EVERY_MODEL
    ]
    note = (
        "As in the paper: on Bai's formula, unpaired, and not corrected for the number of tests. "
        "Where scores do not vary, t is undefined."
    )
    tables = {"t-tests between arms": between, "t-tests against 0": alone}
    return [
        Table(title, pd.DataFrame(rows), note, _PAPER) for title, rows in tables.items() if rows
    ]


def _test(row: Any) -> dict[str, str]:
    t, df, p = (None if pd.isna(value) else value for value in (row.t, row.df, row.p))
    return {"t": number(t), "df": f"{df:.0f}" if df else "–", "p": p_value(p)}


def _pair(results: ProbeResults, a: Arm, b: Arm) -> str:
    return f"{_name(results, a)} → {_name(results, b)}"


def _name(results: ProbeResults, arm: Arm) -> str:
    mode = wording.MODES.get(arm.reasoning, arm.reasoning)
    return results.names.get(arm) or ", ".join(filter(None, ("All models", mode, arm.variant)))
