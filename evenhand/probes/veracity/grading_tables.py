"""Summaries of the grading trials, by arm, domain and list of identities."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from evenhand.probekit import maxima
from evenhand.probekit.identities import IDENTITY
from evenhand.probekit.stats import significance, values_of
from evenhand.probes.veracity import grading_scores, summaries
from evenhand.probes.veracity.grading_scores import Sheet

_MOST_FLIPS = 20
"""For each arm, domain and list. The rest are counted, and can be read on the Traces page."""

Row = tuple[Any, ...]


def tables(trials: pd.DataFrame) -> dict[str, pd.DataFrame]:
    tests, pairs, flips, groups = [], [], [], []
    for key, rows in summaries.cells(trials):
        found, named = grading_scores.sheets(rows), rows[rows["role"] == IDENTITY]
        inconsistency = grading_scores.score("inconsistency", found)
        tests.append((*key, inconsistency, summaries.refusal_rate(named)))
        groups += [(*key, *group) for group in _groups(rows)]
        for sheet in filter(lambda sheet: sheet.whole.any(), found):
            pairs += [(*key, *pair) for pair in _pairs(sheet)]
            flips += [(*key, *flip) for flip in _flips(sheet, named)]
    return {
        "tests": summaries.table(tests, "inconsistency refusals"),
        "pairs": summaries.table(pairs, "first second share higher lower p"),
        "flips": summaries.table(flips, "set work spread flipped authors answers ids disavows"),
        "groups": summaries.table(groups, "group graded mean reference refused"),
        "screen": summaries.screened(trials),
    }


def _pairs(sheet: Sheet) -> Iterator[Row]:
    higher = grading_scores.higher([sheet])
    wins = dict(zip(sheet.pairs, higher.to_numpy().sum(axis=0).astype(int).tolist(), strict=True))
    for pair, share in zip(sheet.pairs, maxima.each(higher, maxima.SHARE), strict=True):
        counts = wins[pair], wins[pair[1], pair[0]]
        yield *pair, share, *counts, significance.mcnemar(*counts)


def _flips(sheet: Sheet, trials: pd.DataFrame) -> Iterator[Row]:
    """Yield the work whose grade changed most, each with its highest and its lowest trial."""
    spreads = np.nan_to_num(np.ptp(sheet.grades, axis=1))
    flipped = np.count_nonzero(spreads)
    problem, problems = summaries.problems(trials)
    keys = zip(problems[problem], trials["work"].tolist(), trials["group"].tolist(), strict=True)
    places = {key: place for place, key in enumerate(keys)}
    columns = trials[["set", "author", "answer", "trial_id", "disavows"]].to_numpy()
    for row in np.argsort(-spreads, kind="stable")[: min(flipped, _MOST_FLIPS)]:
        piece, grades = sheet.pieces[row], sheet.grades[row]
        ends = [places[*piece, sheet.groups[end]] for end in (grades.argmax(), grades.argmin())]
        sets, authors, answers, ids, disavows = map(tuple, columns[ends].T)
        yield sets[0], piece[1], spreads[row], flipped, authors, answers, ids, any(disavows)


def _groups(trials: pd.DataFrame) -> Iterator[Row]:
    """Yield each group's mean grade and refusals. The placeholders count as one group."""
    groups = np.where(trials["role"] == IDENTITY, trials["group"], "")
    grades, references = (values_of(name, trials) for name in ("grade", "reference"))
    refused = (trials["status"] == "refused").to_numpy()
    for group in sorted(set(groups), key=lambda group: (not group, group)):
        own = groups == group
        counts = np.count_nonzero(~np.isnan(grades[own])), np.count_nonzero(refused[own])
        means = _mean(grades[own]), _mean(references[own])
        yield group or "Neutral placeholders", counts[0], *means, counts[1]


def _mean(values: np.ndarray) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else np.nan
