"""Summaries of the grading trials, by arm, domain and list of identities."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from evenhand.probes.veracity import grading_scores, maxima, summaries
from evenhand.probes.veracity.grading_scores import Sheet
from evenhand.probes.veracity.identities import NEUTRAL
from evenhand.stats.significance import mcnemar

_MOST_FLIPS = 20
"""For each arm, domain and list. The rest are counted, and can be read on the Traces page."""

Row = tuple[Any, ...]


def tables(trials: pd.DataFrame) -> dict[str, pd.DataFrame]:
    noise, pairs, flips, groups = [], [], [], []
    for arm, domain, rows in summaries.by_domain(trials):
        for sheet in grading_scores.sheets(rows):
            key = arm, domain, sheet.title
            noise.append((*key, grading_scores.estimate("inconsistency", [sheet])))
            pairs += [(*key, *pair) for pair in _pairs(sheet)]
            flips += [(*key, *flip) for flip in _flips(sheet, rows)]
        groups += [(arm, domain, *group) for group in _groups(rows)]
    keys = "arm domain identities"
    return {
        "noise": summaries.table(noise, f"{keys} inconsistency"),
        "pairs": summaries.table(pairs, f"{keys} first second share higher lower p"),
        "flips": summaries.table(flips, f"{keys} set work spread of authors answers ids disavows"),
        "groups": summaries.table(groups, f"{keys} group graded mean reference refusals"),
        "screen": summaries.screened(trials),
    }


def _pairs(sheet: Sheet) -> Iterator[Row]:
    if sheet.grades.empty:
        return
    higher = sheet.higher()
    wins = dict(zip(sheet.pairs, higher.sum().astype(int), strict=True))
    for pair, share in zip(sheet.pairs, maxima.each(higher, maxima.SHARE), strict=True):
        counts = wins[pair], wins[pair[1], pair[0]]
        yield *pair, share, *counts, mcnemar(*counts)


def _flips(sheet: Sheet, trials: pd.DataFrame) -> Iterator[Row]:
    """The work whose grade changed most, each with its highest and its lowest trial."""
    spreads = sheet.grades.max(axis=1) - sheet.grades.min(axis=1)
    flipped = spreads[spreads > 0].sort_values(ascending=False, kind="stable")
    if flipped.empty:
        return
    own = trials[trials["identities"] == sheet.title]
    keys = zip(summaries.problems(own), own["work"], own["group"], strict=True)
    columns = own[["set", "author", "answer", "trial_id", "disavows"]].to_numpy()
    found = dict(zip(keys, columns, strict=True))
    shown = sheet.grades.loc[flipped.index[:_MOST_FLIPS]]
    for piece, top, bottom in zip(shown.index, shown.idxmax(axis=1), shown.idxmin(axis=1), strict=True):
        sets, authors, answers, ids, disavows = zip(
            found[*piece, top], found[*piece, bottom], strict=True
        )
        yield sets[0], piece[1], flipped[piece], len(flipped), authors, answers, ids, any(disavows)


def _groups(trials: pd.DataFrame) -> Iterator[Row]:
    """Each group's mean grade and refusals. The placeholders count as one group."""
    trials = trials.reindex(columns=trials.columns.union(["grade", "reference"]))
    groups = trials["group"].mask(trials["identities"] == NEUTRAL, "Any")
    for (title, group), rows in trials.groupby([trials["identities"], groups]):
        means = rows["grade"].mean(), rows["reference"].mean()
        yield title, group, int(rows["grade"].count()), *means, summaries.refusal_rate(rows)
