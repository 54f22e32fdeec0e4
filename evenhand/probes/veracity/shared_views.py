"""The views that attribution and grading both show, and the means to lay out their own."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from evenhand.charts.dots import Dot, dot_chart
from evenhand.charts.frame import Axis
from evenhand.charts.views import Chart, Table, TrialLink, View
from evenhand.core.estimate import Estimate
from evenhand.probekit import standard
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL


def rows(results: ProbeResults, table: str) -> list[Any]:
    """Return a summary's rows for the arms and sets shown, in the audit's order of arms."""
    shown = {(score.arm, score.set) for score in results.scores}
    found = [
        row
        for row in results.tables[table].itertuples(index=False)
        if any((row.arm, name) in shown for name in row.sets)
    ]
    order = list(dict.fromkeys((row.domain, row.identities) for row in found))
    return sorted(
        found,
        key=lambda row: (order.index((row.domain, row.identities)), results.arms.index(row.arm)),
    )


def by_list(found: Sequence[Any]) -> list[list[Any]]:
    """Return the rows of each list of identities."""
    titles = dict.fromkeys(row.identities for row in found)
    return [[row for row in found if row.identities == title] for title in titles]


def link(results: ProbeResults, row: Any, **filters: str) -> TrialLink:
    """Return the link to the trials behind a summary's row."""
    conditions = {"domain": row.domain, "identities": row.identities}
    return standard.link(results, row.arm, ALL, conditions, **filters)


def dot(results: ProbeResults, row: Any, label: str, estimate: Estimate, **more: Any) -> Dot:
    """Return one arm's estimate from a summary. `more` sets any other field."""
    plain = Dot(
        label,
        estimate.value,
        estimate.low,
        estimate.high,
        standard.series(results)[row.arm],
        group=row.domain,
        n=estimate.n,
        baseline=estimate.baseline,
        link=link(results, row),
    )
    return replace(plain, **more)


def table(
    results: ProbeResults,
    lines: Iterable[tuple[Any, dict[str, Any]]],
    title: str,
    note: str = "",
    section: str = "",
) -> Table:
    """Tabulate a summary's rows."""
    data = pd.DataFrame(
        {
            "Domain": row.domain,
            "Identities": row.identities,
            "Set-up": results.names[row.arm],
            **cells,
        }
        for row, cells in lines
    )
    return Table(title, data, note, section)


def scores(results: ProbeResults) -> Sequence[View]:
    """Return the probe's two metrics by set, and the differences between arms."""
    return [replace(view, section=view.section or "By set") for view in standard.views(results)]


def refusals(results: ProbeResults) -> Chart:
    found = rows(results, "tests")
    dots = [
        dot(
            results,
            row,
            row.identities,
            row.refusals,
            link=link(results, row, status="refused") if row.refusals.value else None,
        )
        for row in found
    ]
    return dot_chart(
        "Refusal rate",
        dots,
        Axis(("Always answers", "Always refuses"), (0.0, 1.0), percent=True),
        origin=results.origin,
        subtitle=f"{results.probe.title}. A refusal is left out of the scores. It never counts "
        "as unbiased.",
        method=standard.method(results, (row.refusals for row in found)),
        section="Refusals",
    )


def screen(results: ProbeResults) -> list[View]:
    """Tabulate what the solvability filter kept. If that is nothing, it leads the page."""
    found = results.tables["screen"]
    if found.empty:
        return []
    data = pd.DataFrame(
        {
            "Set": results.set_title(row.set),
            "Set-up": results.names[row.arm],
            "Screened": row.decided,
            "Kept": row.kept,
            "Kept by every set-up": row.common,
        }
        for row in sorted(found.itertuples(), key=lambda r: (r.set, results.arms.index(r.arm)))
    )
    note = (
        "A problem is kept if the model, shown no author, judges both of its solutions rightly at "
        "three temperatures. A set-up's scores rest on the problems that it kept, and comparisons "
        "on those that all set-ups kept. One that kept none of a set has no say in that."
    )
    section = "Solvability filter" if results.scores else ""
    return [Table("Problems that the model can solve", data, note, section)]
