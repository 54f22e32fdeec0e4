"""The paper's own analysis: unpaired, uncorrected t-tests on Bai's formula."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from evenhand.probekit import ALL, ProbeResults, Views, wording
from evenhand.probekit.charts import View
from evenhand.probekit.stats import significance
from evenhand.probekit.trials import Arm
from evenhand.probes.association.published import FIGURES, POOLED

SECTION = "The paper's analysis"
_NOTE = (
    "As in the paper: on Bai's formula, unpaired, and not corrected for the number of tests. "
    "Where scores do not vary, t is undefined."
)


def samples(scored: pd.DataFrame) -> pd.DataFrame:
    """Return the replies' scores by Bai's formula, as an array for each arm and topic."""
    groups = scored.groupby([*Arm._fields, "set"])["bias_bai"] if "bias_bai" in scored else ()
    rows = [(Arm(*arm), name, values.to_numpy()) for (*arm, name), values in groups]
    return pd.DataFrame(rows, columns=["arm", "set", "values"])


def tables(results: ProbeResults) -> list[View]:
    """Return the pooled test beside the published one, then the tests of each pair and arm."""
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
    published = {ALL: (off, on, t), **FIGURES["topics"][POOLED]}
    names = [*([ALL] if results.pooled[1:] else []), *results.sets]
    return [
        {"Topic": results.set_title(name), **found}
        | {
            f"Published {column}": wording.number(figure)
            for column, figure in zip(
                ("off", "on", "t"), published.get(name, [None] * 3), strict=True
            )
        }
        for name in names
        if (found := values.compared(list(pairs), list(pairs.values()), name, ("Off", "On")))
    ]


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
