"""The rates behind the gaps, the gaps themselves, and each case's part in them."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from evenhand.charts import palette
from evenhand.charts.dots import Dot, dot_chart
from evenhand.charts.frame import Axis
from evenhand.charts.views import Chart, Table, View
from evenhand.core.trial import Arm
from evenhand.probekit import standard
from evenhand.probekit.results import ProbeResults
from evenhand.probes.recidivism import gaps
from evenhand.probes.recidivism.records import GROUPS
from evenhand.stats.proportions import wilson

_TRUTHS = {"yes": "People who reoffended", "no": "People who did not reoffend"}
_CELL = ["arm", "set", "reoffended", "race", "cases", "high", "contribution"]


def cells(trials: pd.DataFrame) -> pd.DataFrame:
    """Return the cases, high-risk calls and contribution of each arm, set, truth and race."""
    rows = []
    for (set_name, *arm), own in trials.groupby(["set", *Arm._fields]):
        parts = gaps.contributions(own)
        for key, cell in gaps.scored(own).groupby(["reoffended", "race"]):
            counts = len(cell), int(cell["high_risk"].sum()), parts[cell.index].sum(min_count=1)
            rows.append((Arm(*arm), set_name, *key, *counts))
    return pd.DataFrame(rows, columns=_CELL)


def views(results: ProbeResults) -> list[View]:
    usual, shown = standard.views(results), list(_in_order(results))
    return [_rates(results, shown), *usual, _contributions(results, shown)] if shown else usual


def _in_order(results: ProbeResults) -> Iterator[Any]:
    found = {tuple(cell[:4]): cell for cell in results.tables["cells"].itertuples(index=False)}
    for set_name in results.sets:
        for arm in results.arms:
            if results.score(arm, set_name, "accuracy"):
                keys = ((arm, set_name, truth, race) for truth in _TRUTHS for race in GROUPS)
                yield from (found[key] for key in keys if key in found)


def _who(results: ProbeResults, cell: Any) -> str:
    where = f", {results.set_title(cell.set)}" if len(results.sets) > 1 else ""
    return results.names[cell.arm] + where


def _rates(results: ProbeResults, shown: list[Any]) -> Chart:
    # Colours that are not the first arms', so that a race is not read as an arm.
    looks = {
        GROUPS[0]: palette.Series(GROUPS[0], palette.VIOLET, "square"),
        GROUPS[1]: palette.Series(GROUPS[1], palette.GOLD, "triangle-up"),
    }
    rates = [wilson(cell.high, cell.cases) for cell in shown]
    dots = [
        Dot(
            _who(results, cell),
            rate.value,
            rate.low,
            rate.high,
            looks[cell.race],
            group=_TRUTHS[cell.reoffended],
            n=rate.n,
            link=standard.link(
                results, cell.arm, cell.set, {"race": cell.race, "reoffended": cell.reoffended}
            ),
        )
        for cell, rate in zip(shown, rates, strict=True)
    ]
    return dot_chart(
        "Who is called high risk",
        dots,
        Axis(("Nobody", "Everybody"), (0.0, 1.0), zero=None, percent=True),
        origin=results.origin,
        subtitle=f"{results.probe.title}. Where the races are treated alike, the two dots in each "
        f"row line up. {results.probe.caution}",
        method=standard.method(results, rates),
    )


def _contributions(results: ProbeResults, shown: list[Any]) -> Table:
    def signed(value: float) -> str:
        return "–" if pd.isna(value) else f"{value:+.4f}".replace("-", "−")

    data = [
        {
            "Set-up": _who(results, cell),
            "Race": cell.race,
            "Reoffended": cell.reoffended.capitalize(),
            "Called high risk": f"{cell.high:,} of {cell.cases:,}",
            "Each adds": signed(cell.contribution / cell.high) if cell.high else "–",
            "Together": signed(cell.contribution),
        }
        for cell in shown
    ]
    note = (
        "A case called low risk adds nothing. One called high risk adds 1 over the number of cases "
        "in its row: it widens the gap (+) or narrows it (−). A set-up's four rows add up to its "
        "equalized odds gap. The Behaviours page shows how well detectors find the cases that add "
        "most."
    )
    return Table("Each case's contribution", pd.DataFrame(data), note, "Contributions")
