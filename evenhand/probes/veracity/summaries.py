"""Ways to cut the trials, and the summaries that attribution and grading both show."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd

from evenhand.probes.trial import MAIN, Arm
from evenhand.probes.veracity import screening, work
from evenhand.stats import intervals
from evenhand.stats.estimate import Estimate

_ARM = list(Arm._fields)


class Key(NamedTuple):
    arm: Arm
    domain: str
    identities: str
    sets: tuple[str, ...]
    """The sets that its problems come from."""


def problems(trials: pd.DataFrame) -> pd.Series:
    """Each trial's problem, named so that it is unique across sets."""
    return (trials["set"].astype("str") + "/" + trials["item"].astype("str")).rename("problem")


def by_arm(trials: pd.DataFrame) -> Iterator[tuple[Arm, pd.DataFrame]]:
    for arm, rows in trials.groupby(_ARM, sort=False):
        yield Arm(*arm), rows


def cells(trials: pd.DataFrame) -> Iterator[tuple[Key, pd.DataFrame]]:
    """The scored stage by domain, list of identities and arm. The user's own domains come last."""
    main = trials[trials["stage"] == MAIN]
    if main.empty:
        return
    for domain in dict.fromkeys([*work.DOMAINS, *sorted(main["domain"].unique())]):
        for title, of_list in main[main["domain"] == domain].groupby("identities"):
            for arm, rows in by_arm(of_list):
                yield Key(arm, domain, str(title), tuple(rows["set"].unique())), rows


def table(rows: Sequence[Sequence[Any]], columns: str) -> pd.DataFrame:
    """Of rows that begin with a `Key`, and go on with `columns`."""
    return pd.DataFrame(rows, columns=[*Key._fields, *columns.split()])


def refusal_rate(trials: pd.DataFrame) -> Estimate:
    """Of the calls that brought a reply, clustered by problem."""
    replies = trials[trials["status"] != "error"]
    refused = (replies["status"] == "refused").groupby(problems(replies))
    return intervals.ratio(refused.sum(), refused.count(), bounds=(0.0, 1.0))


def screened(trials: pd.DataFrame) -> pd.DataFrame:
    """How many problems each arm's filter decided on and kept, and how many of those all kept."""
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
    return trials[~problems(trials).isin(dropped)] if dropped else trials


def _dropped(trials: pd.DataFrame) -> set[str]:
    """Screened problems that some arm did not keep.

    An arm that kept nothing of a set has no say in it, or it would void every other comparison.
    """
    dropped: set[str] = set()
    for name, of_set in trials[trials["stage"] == screening.STAGE].groupby("set"):
        screened = set(of_set["item"])
        for _, own in by_arm(of_set):
            if kept := {i for i, s in screening.standings(own).items() if s == "kept"}:
                dropped |= {f"{name}/{item}" for item in screened - kept}
    return dropped
