"""Scores and comparisons as tables for people, in the words that the charts use."""

from collections.abc import Sequence

import pandas as pd

from evenhand.core import wording
from evenhand.core.estimate import Estimate
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import Comparison


def scores(results: ProbeResults) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Measure": results.metric(score.metric).title,
            wording.capital(results.probe.sets.noun): results.set_title(score.set),
            "Model set-up": results.names[score.arm],
            **_figures("Score", score.estimate),
            "Not scored": score.excluded,
        }
        for metric in results.probe.metrics
        for score in results.scores
        if score.metric == metric.name
    )


def comparisons(results: ProbeResults, rows: Sequence[Comparison]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Measure": results.metric(row.metric).title,
            wording.capital(results.probe.sets.noun): results.set_title(row.set),
            **_figures("Difference", row.difference),
            "Adjusted p": wording.p_value(row.p_adjusted),
            "Verdict": wording.VERDICTS[row.verdict],
        }
        for row in rows
    )


def _figures(name: str, estimate: Estimate) -> dict[str, object]:
    def rounded(value: float | None) -> float | None:
        return None if value is None else round(value, 3)

    return {
        name: rounded(estimate.value),
        "95% from": rounded(estimate.low),
        "95% to": rounded(estimate.high),
        "Replies": estimate.n,
    }
