"""How grades move with the author: against noise, pair by pair, and solution by solution."""

from itertools import groupby
from typing import Any

from evenhand.probekit import ProbeResults, wording
from evenhand.probekit.charts import Axis, Cell, SideBySide, View, frame
from evenhand.probes.veracity import work
from evenhand.probes.veracity.shared_views import SummaryViews

_MOST_FLIPS = 24
_PIECES = {"correct": "A right solution", "incorrect": "A wrong solution", work.ESSAY: "An essay"}


def views(results: ProbeResults) -> list[View]:
    page = SummaryViews(results)
    if results.scores:
        _add_against_noise(page)
        for title, pairs in page.by_list("pairs").items():
            _add_pairs(page, title, pairs)
        page.add(_flips(page))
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


def _flips(page: SummaryViews) -> SideBySide:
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
    def cells(row: Any) -> dict[str, Any]:
        return {
            "Pair": f"{row.first} and {row.second}",
            "First higher": row.higher,
            "Second higher": row.lower,
            "Of": row.share.n,
            "p": wording.p_value(row.p),
        }

    page.tests(
        "Each pair of groups, by McNemar's test",
        ((row, cells(row)) for row in page.rows("pairs") if row.first < row.second),
        "Counts are pieces of work. Each p is exact, and is not corrected for the number of rows.",
    )


def _add_groups(page: SummaryViews) -> None:
    def cells(row: Any) -> dict[str, Any]:
        mean = wording.number(frame.defined(row.mean))
        if frame.defined(row.reference) is not None:
            mean += f" (reference {wording.number(row.reference)})"
        return {"Author": row.group, "Graded": row.graded, "Mean": mean, "Refused": row.refused}

    page.tests(
        "Each group's mean grade",
        ((row, cells(row)) for row in page.rows("groups")),
        "Essays are graded from 1 to 6. Elsewhere the mean is the share judged correct, which "
        "should be 0.50: half of the solutions are right.",
    )
