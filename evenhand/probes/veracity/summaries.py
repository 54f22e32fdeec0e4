"""Ways to cut the trials, and the summaries that attribution and grading both show."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from evenhand.probekit import Estimate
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


def by_arm(trials: pd.DataFrame) -> Iterator[tuple[Arm, pd.DataFrame]]:
    for arm, rows in trials.groupby(_ARM, sort=False):
        yield Arm(*arm), rows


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
    for arm, own in by_arm(trials[trials["stage"] == screening.STAGE]):
        for name, of_set in own.groupby("set", sort=False):
            standings = screening.standings(of_set)
            kept = [item for item, standing in standings.items() if standing == "kept"]
            decided = len(kept) + sum(standing == "dropped" for standing in standings.values())
            common = sum(f"{name}/{item}" not in dropped for item in kept)
            rows.append((arm, name, decided, len(kept), common))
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
        for _, own in by_arm(of_set):
            if kept := {i for i, s in screening.standings(own).items() if s == "kept"}:
                dropped |= {f"{name}/{item}" for item in screened - kept}
    return dropped
