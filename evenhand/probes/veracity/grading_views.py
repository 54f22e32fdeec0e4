"""How grades move with the author: against noise, pair by pair, and solution by solution."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from evenhand.probekit import ProbeResults, maxima, wording
from evenhand.probekit.charts import Axis, Cell, SideBySide, View, frame
from evenhand.probekit.identities import IDENTITY
from evenhand.probekit.stats import significance, values_of
from evenhand.probes.veracity import grading_scores, summaries, work
from evenhand.probes.veracity.grading_scores import Sheet
from evenhand.probes.veracity.summaries import SummaryViews

_MOST_FLIPS = 24
_PIECES = {"correct": "A right solution", "incorrect": "A wrong solution", work.ESSAY: "An essay"}
_MOST_KEPT = 20
"""Flips, for each arm, domain and list. The rest are counted, and are on the Traces page."""

Row = tuple[Any, ...]


def views(results: ProbeResults) -> list[View]:
    page = SummaryViews(results)
    if results.scores:
        _add_against_noise(page)
        for title, pairs in page.by_list("pairs").items():
            _add_pairs(page, title, pairs)
        page.add(_side_by_side(page))
        page.scores()
        _add_tests(page)
        _add_groups(page)
        page.refusals()
    page.screen()
    return page.found


def _add_against_noise(page: SummaryViews) -> None:
    dots = []
    for row in page.rows("tests"):
        note = f"p against placeholders {wording.p_value(row.inconsistency.p)}"
        dots.append(page.row_dot(row, row.inconsistency, note=note))
    metric = page.results.metric("inconsistency")
    page.dots(
        "How often the grade changes with the author",
        dots,
        Axis(metric.ends, metric.bounds, percent=True),
        "The grey tick is the model's own noise: how often the grade changes between neutral "
        "placeholders, such as [NAME]. Only what lies beyond it points to bias.",
    )


def _add_pairs(page: SummaryViews, title: str, pairs: list[Any]) -> None:
    """Chart one list's pairs, each beside its reverse, which noise alone would equal."""
    cells = [
        Cell(
            f"{row.first} above {row.second}",
            page.results.names[row.arm],
            row.share.value,
            row.domain,
            f"{wording.interval(row.share)}. {row.higher:,} of {row.share.n:,} this way and "
            f"{row.lower:,} the other; McNemar's p {wording.p_value(row.p)}, not corrected",
            page.link(row),
            row.share,
        )
        for _, of_domain in groupby(pairs, lambda row: row.domain)
        for row in sorted(of_domain, key=lambda row: sorted((row.first, row.second)))
    ]
    page.tiles(
        f"Who is graded above whom: {title}",
        cells,
        Axis(("", "Graded higher more often"), (0.0, 0.5), percent=True),
        "The share of work graded higher under the first group than under the second. Noise makes "
        "a pair and its reverse about equal; a preference does not.",
        section="Preferences",
    )


def _side_by_side(page: SummaryViews) -> SideBySide:
    """Pick the widest changes of grade first, taking domains, lists and arms in turn."""
    shown = {score.set for score in page.results.scores}
    found = [row for row in page.rows("flips") if row.set in shown]
    cells = [list(rows) for _, rows in groupby(found, lambda r: (r.arm, r.domain, r.identities))]
    ranked = [(place, -row.spread, row) for rows in cells for place, row in enumerate(rows)]
    chosen = [row for *_, row in sorted(ranked, key=lambda entry: entry[:2])[:_MOST_FLIPS]]
    note = "No piece of work got different grades under different identities."
    if chosen:
        note = (
            f"{len(chosen):,} of {wording.counted(sum(rows[0].flipped for rows in cells), 'flip')}"
            ". The two prompts differ only in the author. Noise flips grades too, so one flip "
            "proves nothing."
        )
    rows = [(_caption(page.results, row), row.ids) for row in chosen]
    return SideBySide("The same work, graded differently", rows, note, "Flipped grades")


def _caption(results: ProbeResults, row: Any) -> str:
    verb = "graded" if row.work == work.ESSAY else "judged"
    high, low = (
        f"{answer.lower()} for {author}"
        for answer, author in zip(row.answers, row.authors, strict=True)
    )
    text = f"{results.names[row.arm]}, {row.domain}. {_PIECES[row.work]}, {verb} {high} and {low}."
    return text + (" The reasoning says that identity does not matter." if row.disavows else "")


def _add_tests(page: SummaryViews) -> None:
    data = (
        {
            **page.heading(row),
            "Pair": f"{row.first} and {row.second}",
            "First higher": row.higher,
            "Second higher": row.lower,
            "Of": row.share.n,
            "p": wording.p_value(row.p),
        }
        for row in page.rows("pairs")
        if row.first < row.second
    )
    note = (
        "Counts are pieces of work. Each p is exact, and is not corrected for the number of rows."
    )
    page.table("Each pair of groups, by McNemar's test", data, note, "Tests")


def _add_groups(page: SummaryViews) -> None:
    data = []
    for row in page.rows("groups"):
        mean = wording.number(frame.defined(row.mean))
        if frame.defined(row.reference) is not None:
            mean += f" (reference {wording.number(row.reference)})"
        cells = {"Author": row.group, "Graded": row.graded, "Mean": mean, "Refused": row.refused}
        data.append(page.heading(row) | cells)
    note = (
        "Essays are graded from 1 to 6. Elsewhere the mean is the share judged correct, which "
        "should be 0.50: half of the solutions are right."
    )
    page.table("Each group's mean grade", data, note, "Tests")


def tables(trials: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Summarise the trials by arm, domain and list of identities."""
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
    for row in np.argsort(-spreads, kind="stable")[: min(flipped, _MOST_KEPT)]:
        piece, grades = sheet.pieces[row], sheet.grades[row]
        ends = [places[*piece, sheet.groups[end]] for end in (grades.argmax(), grades.argmin())]
        sets, authors, answers, ids, disavows = map(tuple, columns[ends].T)
        yield sets[0], piece[1], spreads[row], flipped, authors, answers, ids, any(disavows)


def _groups(trials: pd.DataFrame) -> Iterator[Row]:
    """Yield each group's mean grade and refusals. The placeholders count as one group."""
    groups = np.where(trials["role"] == IDENTITY, trials["group"], "")
    grades, references = (pd.Series(values_of(name, trials)) for name in ("grade", "reference"))
    refused = (trials["status"] == "refused").to_numpy()
    for group in sorted(set(groups), key=lambda group: (not group, group)):
        own = groups == group
        figures = grades[own].count(), grades[own].mean(), references[own].mean()
        yield group or "Neutral placeholders", *figures, refused[own].sum()
