"""The builder of a probe's charts and tables."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from evenhand.charts.dots import Dot, dot_chart
from evenhand.charts.frame import Axis
from evenhand.charts.heatmap import Cell, heatmap
from evenhand.charts.shares import Part, share_bars
from evenhand.charts.views import Table, View
from evenhand.core.estimate import Estimate
from evenhand.core.trial import Arm
from evenhand.probekit import standard
from evenhand.probekit.description import Metric
from evenhand.probekit.results import ProbeResults


class Views:
    """Collects the views of `results` in `found`, in order. One with no data is left out.

    A chart gets its origin, and a line on its models, n and intervals from its marks' estimates.
    `reading` says how to read its scale. Of the `captions`, `section` names its tab, `caution` ends
    the line on methods, and `subtitle`, `method` or `origin` replaces the usual one.
    """

    def __init__(self, results: ProbeResults) -> None:
        self.results = results
        self.found: list[View] = []
        self.series = standard.series(results)

    def add(self, *views: View) -> None:
        self.found += views

    def by_set(self, *metrics: Metric | str, section: str = "") -> None:
        """Add each metric's score on every set."""
        self.add(*(standard.by_set(self.results, metric, section=section) for metric in metrics))

    def differences(self, *metrics: Metric | str) -> None:
        """Add the planned comparisons on each metric, if there are any."""
        for metric in metrics if self.results.comparisons else ():
            self.add(standard.differences(self.results, metric, section="Differences"))

    def grids(self, *metrics: Metric | str) -> None:
        """Add a heatmap of each metric, if there are several arms and several sets."""
        if len(self.results.arms) > 1 and len(self.results.sets) > 1:
            self.add(*(standard.grid(self.results, one, section="Heatmap") for one in metrics))

    def dot(self, arm: Arm, row: str, estimate: Estimate, **fields: Any) -> Dot:
        """Return an estimate in its arm's colour and shape, with any other `fields` of a `Dot`."""
        return Dot.from_estimate(row, estimate, **{"series": self.series[arm]} | fields)

    def dots(
        self, title: str, dots: Sequence[Dot], axis: Axis, reading: str = "", **captions: str
    ) -> None:
        """Add a dot-and-interval chart."""
        captions = self._captions(reading, dots, "point", **captions)
        if dots:
            self.add(dot_chart(title, dots, axis, **captions))

    def tiles(
        self, title: str, cells: Sequence[Cell], axis: Axis, reading: str = "", **captions: str
    ) -> None:
        """Add a heatmap."""
        captions = self._captions(reading, cells, "tile", **captions)
        if cells:
            self.add(heatmap(title, cells, axis, **captions))

    def bars(self, title: str, parts: Sequence[Part], reading: str = "", **captions: str) -> None:
        """Add stacked bars that each add up to 100%."""
        if parts:
            self.add(share_bars(title, parts, **self._captions(reading, parts, "bar", **captions)))

    def table(
        self, title: str, rows: Iterable[Mapping[str, Any]], note: str = "", section: str = ""
    ) -> None:
        """Add a table, whose `rows` map each heading to a value that is ready for display."""
        if not (data := pd.DataFrame(rows)).empty:
            self.add(Table(title, data, note, section))

    def _captions(
        self, reading: str, marks: Sequence[Dot | Cell | Part], noun: str, **given: str
    ) -> dict[str, str]:
        estimates = (mark.estimate for mark in marks if mark.estimate)
        method = standard.method(self.results, estimates, rows=noun)
        return {
            "origin": self.results.origin,
            "subtitle": reading and f"{self.results.probe.title}. {reading}",
            "method": f"{method} {given.pop('caution', '')}".rstrip(),
        } | given
