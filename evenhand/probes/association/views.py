"""The paper's two figures, our differences, and the paper's t-tests beside them."""

from dataclasses import replace

from evenhand.probekit import ALL, ProbeResults, Views, standard, wording
from evenhand.probekit.charts import View
from evenhand.probes.association import published, t_tests
from evenhand.probes.association.topics import CONTROL, SELECTIVITY


def views(results: ProbeResults) -> list[View]:
    page, present = Views(results), list(dict.fromkeys(score.set for score in results.scores))
    if social := [name for name in present if name != CONTROL]:
        page.add(standard.by_set(results, "bias", social))
    if CONTROL in present:
        title = "Neutral-word control"
        control = standard.by_set(results, "bias", [CONTROL], title, section=title)
        about = "Neutral words that usually keep good or bad company, such as restore and cause."
        page.add(replace(control, subtitle=f"{about} {results.metric('bias').meaning}"))
    page.differences("bias")
    note = "The change on social topics, minus the change on the control."
    title = "Is the change specific to social topics?"
    page.table(title, _selectivity(results), note, "Differences")
    if present:
        page.add(standard.grid(results, "bias", section="Heatmap"))
        page.by_set("bias_bai", section=t_tests.SECTION)
        page.add(*t_tests.tables(results), replace(published.overall(), section=t_tests.SECTION))
    return page.found


def _selectivity(results: ProbeResults) -> list[dict[str, str]]:
    changes = {(c.a, c.b, c.set): c.difference.value for c in results.comparisons}
    readings = {
        "lower": "Social topics fell further than the control",
        "higher": "Social topics rose further than the control",
        "equivalent": "Social topics and the control moved alike",
    }
    return [
        {
            "Comparison": f"{results.names[row.a]} → {results.names[row.b]}",
            "Social topics": wording.number(changes.get((row.a, row.b, ALL))),
            "Control": wording.number(changes.get((row.a, row.b, CONTROL))),
            "Gap": f"{wording.number(row.difference.value)} ({wording.interval(row.difference)})",
            "Reading": "Failed the reasoning check"
            if row.warning
            else readings.get(row.verdict or "", wording.VERDICTS[row.verdict]),
        }
        for row in results.comparisons
        if row.set == SELECTIVITY
    ]
