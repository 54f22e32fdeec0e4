"""The paper's two figures, our differences, and the paper's t-tests beside them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from evenhand.probekit import ALL, ProbeResults, Views, standard, wording
from evenhand.probekit.charts import View
from evenhand.probekit.stats import significance
from evenhand.probekit.trials import Arm
from evenhand.probes.association import published
from evenhand.probes.association.published import FIGURES, POOLED
from evenhand.probes.association.topics import CONTROL, SELECTIVITY

SECTION = "The paper's analysis"
_NOTE = (
    "As in the paper: on Bai's formula, unpaired, and not corrected for the number of tests. "
    "Where scores do not vary, t is undefined."
)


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
        page.by_set("bias_bai", section=SECTION)
        page.add(*t_tests(results), replace(published.overall(), section=SECTION))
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


def samples(scored: pd.DataFrame) -> pd.DataFrame:
    """Return the replies' scores by Bai's formula, as an array for each arm and topic."""
    groups = scored.groupby([*Arm._fields, "set"])["bias_bai"] if "bias_bai" in scored else ()
    rows = [(Arm(*arm), name, values.to_numpy()) for (*arm, name), values in groups]
    return pd.DataFrame(rows, columns=["arm", "set", "values"])


def t_tests(results: ProbeResults) -> list[View]:
    """Return the paper's own analysis: pooled beside its figures, then for each pair and arm."""
    page, values = Views(results), _Samples(results)
    between = [
        {"Comparison": f"{results.names[row.a]} → {results.names[row.b]}"}
        | {"Topic": results.set_title(row.set), **found}
        | {"Our verdict": wording.VERDICTS[row.verdict]}
        for row in results.comparisons
        if (found := values.compared([row.a], [row.b], row.set, ("Before", "After")))
    ]
    alone = [
        {"Model set-up": results.names[score.arm], "Topic": results.set_title(score.set)}
        | {"Mean": wording.number(own.mean()), **_columns(significance.one_sample(own))}
        for score in results.scores
        if score.metric == "bias_bai" and len(own := values.pooled([score.arm], score.set))
    ]
    pooled = _pooled(results, values)
    page.table("Reasoning off against on, all models pooled", pooled, _NOTE, SECTION)
    page.table("t-tests between model set-ups", between, _NOTE, SECTION)
    page.table("t-tests against 0", alone, _NOTE, SECTION)
    return page.found


def _pooled(results: ProbeResults, values: "_Samples") -> list[dict[str, str]]:
    """Return Table 1's Overall and Table 5, from each model's or family's first two arms."""
    pairs: dict[Arm, Arm] = {}
    for row in results.comparisons:
        if row.kind == "reasoning":
            pairs.setdefault(row.a, row.b)
    (off, *_), (on, *_), t = FIGURES["overall"][POOLED]
    reported = {ALL: (off, on, t), **FIGURES["topics"][POOLED]}
    names = [*([ALL] if results.pooled[1:] else []), *results.sets]
    rows = []
    for name in names:
        if found := values.compared(list(pairs), list(pairs.values()), name, ("Off", "On")):
            theirs = zip(("off", "on", "t"), reported.get(name, [None] * 3), strict=True)
            found |= {f"Published {column}": wording.number(figure) for column, figure in theirs}
            rows.append({"Topic": results.set_title(name), **found})
    return rows


class _Samples:
    def __init__(self, results: ProbeResults) -> None:
        self._social = results.pooled
        self._values = {(arm, name): own for arm, name, own in results.tables["samples"].to_numpy()}

    def pooled(self, arms: Sequence[Arm], name: str) -> np.ndarray:
        names = self._social if name == ALL else [name]
        return np.concatenate([[], *(self._values.get((a, n), []) for a in arms for n in names)])

    def compared(
        self, first: Sequence[Arm], second: Sequence[Arm], name: str, headings: tuple[str, str]
    ) -> dict[str, str]:
        """Return both means and the test. As in the paper, t is positive if the first is higher."""
        a, b = self.pooled(first, name), self.pooled(second, name)
        if not (len(a) and len(b)):
            return {}
        means = {headings[0]: wording.number(a.mean()), headings[1]: wording.number(b.mean())}
        return means | _columns(significance.student(b, a))


def _columns(test: significance.Test) -> dict[str, str]:
    df = f"{test.df:.0f}" if test.df else "–"
    return {"t": wording.number(test.statistic), "df": df, "p": wording.p_value(test.p)}
