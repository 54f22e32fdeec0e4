"""The paper's two figures, our differences, and the paper's t-tests beside them."""

from dataclasses import replace

import pandas as pd

from evenhand.charts.views import Table, View
from evenhand.core import wording
from evenhand.core.wording import number
from evenhand.probekit import standard
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL, Comparison
from evenhand.probes.association import published, t_tests
from evenhand.probes.association.topics import CONTROL, SELECTIVITY


def views(results: ProbeResults) -> list[View]:
    present = list(dict.fromkeys(score.set for score in results.scores))
    social = [name for name in present if name != CONTROL]
    found: list[View] = []
    if social:
        found.append(standard.by_set(results, "bias", social))
    if CONTROL in present:
        control = standard.by_set(
            results, "bias", [CONTROL], "Neutral-word control", "Neutral-word control"
        )
        about = "Neutral words that usually keep good or bad company, such as restore and cause."
        found.append(replace(control, subtitle=f"{about} {results.metric('bias').meaning}"))
    if results.comparisons:
        found.append(standard.differences(results, "bias", section="Differences"))
    if rows := [row for row in results.comparisons if row.set == SELECTIVITY]:
        found.append(_selectivity(results, rows))
    if present:
        found.append(standard.grid(results, "bias", section="Heatmap"))
        found.append(standard.by_set(results, "bias_bai", section=t_tests.SECTION))
        found += [*t_tests.tables(results), replace(published.overall(), section=t_tests.SECTION)]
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
            "Comparison": f"{results.names[row.a]} → {results.names[row.b]}",
            "Social topics": number(changes.get((row.a, row.b, ALL))),
            "Control": number(changes.get((row.a, row.b, CONTROL))),
            "Gap": f"{number(row.difference.value)} ({wording.interval(row.difference)})",
            "Reading": "Failed the reasoning check"
            if row.warning
            else readings.get(row.verdict or "", wording.VERDICTS[row.verdict]),
        }
        for row in rows
    ]
    note = "The change on social topics, minus the change on the control."
    return Table(
        "Is the change specific to social topics?", pd.DataFrame(data), note, "Differences"
    )
