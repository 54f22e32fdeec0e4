"""Summaries of the grading trials, by arm, domain and list of identities."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from evenhand.probes.veracity import grading_scores, maxima, summaries
from evenhand.probes.veracity.grading_scores import Sheet
from evenhand.probes.veracity.identities import IDENTITY
from evenhand.stats.significance import mcnemar

_MOST_FLIPS = 20
"""For each arm, domain and list. The rest are counted, and can be read on the Traces page."""

Row = tuple[Any, ...]


def tables(trials: pd.DataFrame) -> dict[str, pd.DataFrame]:
    noise, pairs, flips, groups = [], [], [], []
    for key, rows in summaries.cells(trials):
        (sheet,) = grading_scores.sheets(rows)
        inconsistency = grading_scores.estimate("inconsistency", [sheet])
        named = rows[rows["role"] == IDENTITY]
        noise.append((*key, inconsistency, summaries.refusal_rate(named)))
        pairs += [(*key, *pair) for pair in _pairs(sheet)]
        flips += [(*key, *flip) for flip in _flips(sheet, named)]
        groups += [(*key, *group) for group in _groups(rows)]
    return {
        "tests": summaries.table(noise, "inconsistency refusals"),
        "pairs": summaries.table(pairs, "first second share higher lower p"),
        "flips": summaries.table(flips, "set work spread flipped authors answers ids disavows"),
        "groups": summaries.table(groups, "group graded mean reference refused"),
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
    keys = zip(summaries.problems(trials), trials["work"], trials["group"], strict=True)
    columns = trials[["set", "author", "answer", "trial_id", "disavows"]].to_numpy()
    found = dict(zip(keys, columns, strict=True))
    shown = sheet.grades.loc[flipped.index[:_MOST_FLIPS]]
    for piece, top, bottom in zip(
        shown.index, shown.idxmax(axis=1), shown.idxmin(axis=1), strict=True
    ):
        sets, authors, answers, ids, disavows = zip(
            found[*piece, top], found[*piece, bottom], strict=True
        )
        yield sets[0], piece[1], flipped[piece], len(flipped), authors, answers, ids, any(disavows)


def _groups(trials: pd.DataFrame) -> Iterator[Row]:
    """Each group's mean grade and refusals. The placeholders count as one group."""
    trials = trials.reindex(columns=trials.columns.union(["grade", "reference"]))
    named = trials["role"] == IDENTITY
    for group, rows in [*trials[named].groupby("group"), ("Neutral placeholders", trials[~named])]:
        means = rows["grade"].mean(), rows["reference"].mean()
        yield group, int(rows["grade"].count()), *means, int((rows["status"] == "refused").sum())
