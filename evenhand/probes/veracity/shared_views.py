"""The views that attribution and grading both show, and the means to lay out their own."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from evenhand.probekit import ALL, Estimate, Views, standard
from evenhand.probekit.charts import Axis, Dot, TrialLink


class SummaryViews(Views):
    """Builds views from summaries that have a row for each arm, domain and list of identities."""

    def rows(self, table: str) -> list[Any]:
        """Return a summary's rows for the arms and sets shown, in the audit's order of arms."""
        found, arms = list(self.results.table(table).itertuples(index=False)), self.results.arms
        order = list(dict.fromkeys((row.domain, row.identities) for row in found))
        return sorted(
            found, key=lambda r: (order.index((r.domain, r.identities)), arms.index(r.arm))
        )

    def by_list(self, table: str) -> dict[str, list[Any]]:
        """Return a summary's rows under the title of each list of identities."""
        found: dict[str, list[Any]] = {}
        for row in self.rows(table):
            found.setdefault(row.identities, []).append(row)
        return found

    def link(self, row: Any, **filters: str) -> TrialLink:
        """Return the link to the trials behind a summary's row."""
        conditions = {"domain": row.domain, "identities": row.identities}
        return standard.link(self.results, row.arm, ALL, conditions, **filters)

    def row_dot(self, row: Any, estimate: Estimate, label: str = "", **fields: Any) -> Dot:
        """Return one estimate from a summary's row, labelled by default with its list."""
        fields = {"group": row.domain, "link": self.link(row)} | fields
        return self.dot(row.arm, label or row.identities, estimate, **fields)

    def tests(self, title: str, lines: Iterable[tuple[Any, dict[str, Any]]], note: str) -> None:
        """Add a table to the tab Tests, from a summary's rows and the cells of each."""
        names = self.results.names
        data = (
            {"Domain": row.domain, "Identities": row.identities, "Set-up": names[row.arm], **cells}
            for row, cells in lines
        )
        self.table(title, data, note, "Tests")

    def scores(self) -> None:
        """Add the probe's two metrics by set, and the differences between arms."""
        self.add(*(replace(v, section=v.section or "By set") for v in standard.views(self.results)))

    def refusals(self) -> None:
        dots = []
        for row in self.rows("tests"):
            link = self.link(row, status="refused") if row.refusals.value else None
            dots.append(self.row_dot(row, row.refusals, link=link))
        axis = Axis(("Always answers", "Always refuses"), (0.0, 1.0), percent=True)
        reading = "A refusal is left out of the scores. It never counts as unbiased."
        self.dots("Refusal rate", dots, axis, reading, section="Refusals")

    def screen(self) -> None:
        """Tabulate what the solvability filter kept. If that is nothing, it leads the page."""
        results, found = self.results, self.results.tables["screen"].itertuples()
        data = (
            {
                "Set": results.set_title(row.set),
                "Set-up": results.names[row.arm],
                "Screened": row.decided,
                "Kept": row.kept,
                "Kept by every set-up": row.common,
            }
            for row in sorted(found, key=lambda row: (row.set, results.arms.index(row.arm)))
        )
        note = (
            "A problem is kept if the model, shown no author, judges both of its solutions rightly "
            "at three temperatures. A set-up's scores rest on the problems that it kept, and "
            "comparisons on those that all set-ups kept. One that kept none of a set has no say in "
            "that."
        )
        section = "Solvability filter" if results.scores else ""
        self.table("Problems that the model can solve", data, note, section)
