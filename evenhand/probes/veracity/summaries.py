"""Ways to cut the trials, and the summaries and views that attribution and grading share."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from evenhand.probekit import ALL, Estimate, Views, standard
from evenhand.probekit.charts import Axis, Dot, TrialLink
from evenhand.probekit.stats import intervals
from evenhand.probekit.trials import MAIN, Arm
from evenhand.probes.veracity import screening, work

_ARM = list(Arm._fields)


class Key(NamedTuple):
    arm: Arm
    domain: str
    identities: str
    sets: tuple[str, ...]
    """The sets that its problems come from."""


def problems(trials: pd.DataFrame) -> tuple[np.ndarray, pd.Index]:
    """Return each trial's problem number, and the problems' names, unique across sets."""
    (of_set, sets), (item, items) = pd.factorize(trials["set"]), pd.factorize(trials["item"])
    numbers, problem = np.unique(of_set * len(items) + item, return_inverse=True)
    places = zip(*np.divmod(numbers, max(len(items), 1)), strict=True)
    set_names, ids = sets.tolist(), items.tolist()
    return problem, pd.Index([f"{set_names[s]}/{ids[i]}" for s, i in places], dtype=object)


def cells(trials: pd.DataFrame) -> Iterator[tuple[Key, pd.DataFrame]]:
    """Yield the main stage by domain, list of identities and arm, with own domains last."""
    main = trials[trials["stage"] == MAIN]
    if main.empty:
        return
    domains = [*work.DOMAINS, *sorted(main["domain"].unique())]
    found = main.groupby(["domain", "identities", *_ARM])
    for (domain, title, *arm), rows in sorted(found, key=lambda cell: domains.index(cell[0][0])):
        yield Key(Arm(*arm), domain, title, tuple(rows["set"].unique())), rows


def table(rows: Sequence[Sequence[Any]], columns: str) -> pd.DataFrame:
    """Make a frame from rows that hold a `Key`, then `columns`."""
    return pd.DataFrame(rows, columns=[*Key._fields, *columns.split()])


def refusal_rate(trials: pd.DataFrame) -> Estimate:
    """Return the share of replies that were refusals, clustered by problem."""
    problem, _ = problems(trials)
    refused, replied = trials["status"] == "refused", trials["status"] != "error"
    return intervals.ratio(
        *(np.bincount(problem, n) for n in (refused, replied)), bounds=(0.0, 1.0)
    )


def screened(trials: pd.DataFrame) -> pd.DataFrame:
    """Count the problems that each arm's filter decided and kept, and that all arms kept."""
    dropped, rows = _dropped(trials), []
    for arm, own in trials[trials["stage"] == screening.STAGE].groupby(_ARM, sort=False):
        for name, of_set in own.groupby("set", sort=False):
            standings = screening.standings(of_set)
            kept = [item for item, standing in standings.items() if standing == "kept"]
            decided = len(kept) + sum(standing == "dropped" for standing in standings.values())
            common = sum(f"{name}/{item}" not in dropped for item in kept)
            rows.append((Arm(*arm), name, decided, len(kept), common))
    return pd.DataFrame(rows, columns=["arm", "set", "decided", "kept", "common"])


def kept_by_all(trials: pd.DataFrame) -> pd.DataFrame:
    dropped = _dropped(trials)
    problem, names = problems(trials)
    return trials[~names.isin(dropped)[problem]] if dropped else trials


def _dropped(trials: pd.DataFrame) -> set[str]:
    """Return the screened problems that some arm did not keep.

    An arm that kept nothing of a set has no say in it, or it would void every other comparison.
    """
    dropped: set[str] = set()
    for name, of_set in trials[trials["stage"] == screening.STAGE].groupby("set"):
        screened = set(of_set["item"])
        for _, own in of_set.groupby(_ARM):
            if kept := {i for i, s in screening.standings(own).items() if s == "kept"}:
                dropped |= {f"{name}/{item}" for item in screened - kept}
    return dropped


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

    def heading(self, row: Any) -> dict[str, str]:
        """Return the first cells of a summary's row, in a table of tests."""
        arm = self.results.names[row.arm]
        return {"Domain": row.domain, "Identities": row.identities, "Set-up": arm}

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
