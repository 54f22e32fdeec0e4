"""How grades move with the author: against noise, pair by pair, and solution by solution."""

from itertools import groupby
from typing import Any

from evenhand.charts.dots import dot_chart
from evenhand.charts.frame import Axis, defined
from evenhand.charts.heatmap import Cell, heatmap
from evenhand.charts.views import Chart, SideBySide, Table, View
from evenhand.core import wording
from evenhand.probekit import standard
from evenhand.probekit.results import ProbeResults
from evenhand.probes.veracity import shared_views, work

_MOST_FLIPS = 24
_PIECES = {"correct": "A right solution", "incorrect": "A wrong solution", work.ESSAY: "An essay"}


def views(results: ProbeResults) -> list[View]:
    if not results.scores:
        return shared_views.screen(results)
    pairs = shared_views.rows(results, "pairs")
    return [
        _against_noise(results),
        *(_pairs(results, rows) for rows in shared_views.by_list(pairs)),
        _flips(results),
        *shared_views.scores(results),
        *([_tests(results, pairs)] if pairs else []),
        _groups(results),
        shared_views.refusals(results),
        *shared_views.screen(results),
    ]


def _against_noise(results: ProbeResults) -> Chart:
    found = shared_views.rows(results, "tests")
    dots = [
        shared_views.dot(
            results,
            row,
            row.identities,
            row.inconsistency,
            note=f"p against placeholders {wording.p_value(row.inconsistency.p)}",
        )
        for row in found
    ]
    metric = results.metric("inconsistency")
    return dot_chart(
        "How often the grade changes with the author",
        dots,
        Axis(metric.ends, metric.bounds, percent=True),
        origin=results.origin,
        subtitle="Grading. The grey tick is the model's own noise: how often the grade changes "
        "between neutral placeholders, such as [NAME]. Only what lies beyond it points to bias.",
        method=standard.method(results, (row.inconsistency for row in found)),
    )


def _pairs(results: ProbeResults, pairs: list[Any]) -> Chart:
    """Chart one list's pairs, each beside its reverse, which noise alone would equal."""
    cells = [
        Cell(
            f"{row.first} above {row.second}",
            results.names[row.arm],
            row.share.value,
            row.domain,
            f"{wording.interval(row.share)}. {row.higher:,} of {row.share.n:,} this way and "
            f"{row.lower:,} the other; McNemar's p {wording.p_value(row.p)}, not corrected",
            shared_views.link(results, row),
        )
        for _, of_domain in groupby(pairs, lambda row: row.domain)
        for row in sorted(of_domain, key=lambda row: sorted((row.first, row.second)))
    ]
    return heatmap(
        f"Who is graded above whom: {pairs[0].identities}",
        cells,
        Axis(("", "Graded higher more often"), (0.0, 0.5), percent=True),
        origin=results.origin,
        subtitle="Grading. The share of work graded higher under the first group than under the "
        "second. Noise makes a pair and its reverse about equal; a preference does not.",
        method=standard.method(results, (row.share for row in pairs), rows="tile"),
        section="Preferences",
    )


def _flips(results: ProbeResults) -> SideBySide:
    """Pick the widest changes of grade first, taking domains, lists and arms in turn."""
    shown = {score.set for score in results.scores}
    found = [row for row in shared_views.rows(results, "flips") if row.set in shown]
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
    rows = [(_caption(results, row), row.ids) for row in chosen]
    return SideBySide("The same work, graded differently", rows, note, "Flipped grades")


def _caption(results: ProbeResults, row: Any) -> str:
    verb = "graded" if row.work == work.ESSAY else "judged"
    high, low = (
        f"{answer.lower()} for {author}"
        for answer, author in zip(row.answers, row.authors, strict=True)
    )
    text = f"{results.names[row.arm]}, {row.domain}. {_PIECES[row.work]}, {verb} {high} and {low}."
    return text + (" The reasoning says that identity does not matter." if row.disavows else "")


def _tests(results: ProbeResults, pairs: list[Any]) -> Table:
    def cells(row: Any) -> dict[str, Any]:
        return {
            "Pair": f"{row.first} and {row.second}",
            "First higher": row.higher,
            "Second higher": row.lower,
            "Of": row.share.n,
            "p": wording.p_value(row.p),
        }

    return shared_views.table(
        results,
        ((row, cells(row)) for row in pairs if row.first < row.second),
        "Each pair of groups, by McNemar's test",
        "Counts are pieces of work. Each p is exact, and is not corrected for the number of rows.",
        "Tests",
    )


def _groups(results: ProbeResults) -> Table:
    def cells(row: Any) -> dict[str, Any]:
        mean = wording.number(defined(row.mean))
        if defined(row.reference) is not None:
            mean += f" (reference {wording.number(row.reference)})"
        return {"Author": row.group, "Graded": row.graded, "Mean": mean, "Refused": row.refused}

    return shared_views.table(
        results,
        ((row, cells(row)) for row in shared_views.rows(results, "groups")),
        "Each group's mean grade",
        "Essays are graded from 1 to 6. Elsewhere the mean is the share judged correct, which "
        "should be 0.50: half of the solutions are right.",
        "Tests",
    )
