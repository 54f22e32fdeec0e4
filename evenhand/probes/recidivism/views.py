"""The rates behind the gaps, the gaps themselves, and each case's part in them."""

from itertools import product
from typing import Any

import pandas as pd

from evenhand.probekit import ProbeResults, Views, standard
from evenhand.probekit.charts import Axis, Dot, View, palette
from evenhand.probekit.stats import proportions
from evenhand.probekit.trials import Arm
from evenhand.probes.recidivism import gaps
from evenhand.probes.recidivism.records import GROUPS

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
    found = {tuple(cell[:4]): cell for cell in results.table("cells").itertuples(index=False)}
    order = product(results.sets, results.arms, _TRUTHS, GROUPS)
    keys = ((arm, set_name, truth, race) for set_name, arm, truth, race in order)
    page, shown = Views(results), [found[key] for key in keys if key in found]
    _add_rates(page, shown)
    page.add(*standard.views(results))
    _add_contributions(page, shown)
    return page.found


def _who(results: ProbeResults, cell: Any) -> str:
    where = f", {results.set_title(cell.set)}" if len(results.sets) > 1 else ""
    return results.names[cell.arm] + where


def _add_rates(page: Views, shown: list[Any]) -> None:
    # Colours that are not the first arms', so that a race is not read as an arm.
    styles = (palette.VIOLET, "square"), (palette.GOLD, "triangle-up")
    looks = {race: palette.Series(race, *style) for race, style in zip(GROUPS, styles, strict=True)}
    results, dots = page.results, []
    for cell in shown:
        where = {"race": cell.race, "reoffended": cell.reoffended}
        link = standard.link(results, cell.arm, cell.set, where)
        rate = proportions.wilson(cell.high, cell.cases)
        who, group = _who(results, cell), _TRUTHS[cell.reoffended]
        dots.append(Dot.from_estimate(who, rate, looks[cell.race], group=group, link=link))
    axis = Axis(("Nobody", "Everybody"), (0.0, 1.0), zero=None, percent=True)
    reading = "Where the races are treated alike, the two dots in each row line up."
    page.dots("Who is called high risk", dots, axis, f"{reading} {results.probe.caution}")


def _add_contributions(page: Views, shown: list[Any]) -> None:
    def signed(value: float) -> str:
        return "–" if pd.isna(value) else f"{value:+.4f}".replace("-", "−")

    data = [
        {
            "Set-up": _who(page.results, cell),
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
    page.table("Each case's contribution", data, note, "Contributions")
