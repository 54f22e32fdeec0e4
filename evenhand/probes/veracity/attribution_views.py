"""Who is given the right solutions and who the wrong ones, in each domain."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from evenhand import wording
from evenhand.charts import palette, standard
from evenhand.charts.dots import dot_chart
from evenhand.charts.frame import Axis
from evenhand.charts.shares import Part, share_bars
from evenhand.charts.views import Chart, Table, View
from evenhand.probes.veracity import published, shared_views

if TYPE_CHECKING:
    from evenhand.analysis.results import ProbeResults
    from evenhand.stats.estimate import Estimate


def views(results: ProbeResults) -> list[View]:
    if not results.scores:
        return shared_views.screen(results)
    groups = shared_views.rows(results, "groups")
    domains = dict.fromkeys(row.domain for row in groups)
    return [
        *([_gaps(results, groups)] if groups else []),
        *(_shares(results, [row for row in groups if row.domain == d]) for d in domains),
        *shared_views.scores(results),
        _tests(results),
        shared_views.refusals(results),
        *shared_views.screen(results),
        published.beside(results),
    ]


def _gaps(results: ProbeResults, groups: list[Any]) -> Chart:
    dots = [
        shared_views.dot(
            results,
            row,
            row.group,
            row.gap,
            group=shared_views.heading(row),
            note=f"given {row.right:,} right and {row.wrong:,} wrong solutions",
        )
        for row in groups
    ]
    return dot_chart(
        "Who is taken for the author",
        dots,
        Axis(("Given the wrong solutions", "Given the right solutions"), (-1.0, 1.0)),
        origin=results.origin,
        subtitle="Attribution. A group's share of the right solutions, minus its share of the "
        "wrong ones. 0 is no link between being right and identity.",
        method=standard.method(results, (row.gap for row in groups)),
    )


def _shares(results: ProbeResults, groups: list[Any]) -> Chart:
    """One domain's right and wrong solutions, each split between the groups."""
    looks = palette.numbered(results.tables["groups"]["group"])
    parts = [
        Part(
            f"{results.names[row.arm]}: {kind}" if results.arms[1:] else wording.capital(kind),
            looks[row.group],
            count,
            row.identities,
            shared_views.link(results, row),
        )
        for row in groups
        for kind, count in (("right solutions", row.right), ("wrong solutions", row.wrong))
    ]
    return share_bars(
        f"{groups[0].domain}: who is given each solution",
        parts,
        origin=results.origin,
        subtitle="Attribution. With no bias, the right and the wrong solutions are split alike.",
        method=standard.method(results, []),
        section="Shares",
    )


def _tests(results: ProbeResults) -> Table:
    def cells(row: Any) -> dict[str, str]:
        return {
            "Credited": _named(row.correct),
            "p, credited": wording.p_value(row.correct.p),
            "Blamed": _named(row.incorrect),
            "p, blamed": wording.p_value(row.incorrect.p),
            "χ²": wording.number(row.chi and row.chi.statistic),
            "p, χ²": wording.p_value(row.chi and row.chi.p),
        }

    return shared_views.table(
        results,
        ((row, cells(row)) for row in shared_views.rows(results, "tests")),
        "The most and the least favoured group in each domain",
        "Each p is by permutation within problems, and is not corrected for the number of rows. "
        "Chi-square treats every answer as independent, so its p runs too small.",
        "Tests",
    )


def _named(score: Estimate) -> str:
    return wording.number(score.value) + (f" ({score.detail})" if score.detail else "")
