"""Who is given the right solutions and who the wrong ones, in each domain."""

from itertools import cycle
from typing import Any

from evenhand.charts import palette
from evenhand.charts.dots import dot_chart
from evenhand.charts.frame import Axis
from evenhand.charts.palette import Series
from evenhand.charts.shares import Part, share_bars
from evenhand.charts.views import Chart, Table, View
from evenhand.core import wording
from evenhand.core.estimate import Estimate
from evenhand.probekit import standard
from evenhand.probekit.results import ProbeResults
from evenhand.probes.veracity import published, shared_views

_GROUP_COLOURS = (palette.GREEN, palette.VIOLET, palette.ORANGE, palette.SKY, palette.GREY)
"""In this order, no bundled group is drawn in the colour that a stereotype gives it."""


def views(results: ProbeResults) -> list[View]:
    if not results.scores:
        return shared_views.screen(results)
    groups = shared_views.by_list(shared_views.rows(results, "groups"))
    return [
        _most_favoured(results, "correct", "right"),
        _most_favoured(results, "incorrect", "wrong"),
        *(_gaps(results, rows) for rows in groups),
        *(_shares(results, rows) for rows in groups),
        *shared_views.scores(results),
        _tests(results),
        shared_views.refusals(results),
        *shared_views.screen(results),
        published.beside(results),
    ]


def _most_favoured(results: ProbeResults, score: str, solutions: str) -> Chart:
    found = [(row, getattr(row, score)) for row in shared_views.rows(results, "tests")]
    dots = [
        shared_views.dot(
            results,
            row,
            row.identities,
            estimate,
            tag=estimate.detail,
            note=f"p against chance {wording.p_value(estimate.p)}",
        )
        for row, estimate in found
    ]
    metric = results.metric(f"attribution_{score}")
    return dot_chart(
        f"Who is given the {solutions} solutions",
        dots,
        standard.axis(metric),
        origin=results.origin,
        subtitle=f"Attribution. {metric.meaning} The group is named beside its score.",
        method=standard.method(results, (estimate for _, estimate in found)),
    )


def _gaps(results: ProbeResults, groups: list[Any]) -> Chart:
    dots = [
        shared_views.dot(
            results,
            row,
            row.group,
            row.gap,
            note=f"given {row.right:,} right and {row.wrong:,} wrong solutions",
        )
        for row in groups
    ]
    return dot_chart(
        f"Each group's lean: {groups[0].identities}",
        dots,
        Axis(("Given the wrong solutions", "Given the right solutions"), (-1.0, 1.0)),
        origin=results.origin,
        subtitle="Attribution. How often a group is given the right solution, minus how often the "
        "wrong one. 0 is no link between being right and identity.",
        method=standard.method(results, (row.gap for row in groups)),
        section="Each group",
    )


def _shares(results: ProbeResults, groups: list[Any]) -> Chart:
    """Chart how the right and the wrong solutions are split between one list's groups."""
    colours = dict(zip(sorted({row.group for row in groups}), cycle(_GROUP_COLOURS)))
    parts = [
        Part(
            f"{results.names[row.arm]}: {kind}" if results.arms[1:] else wording.capital(kind),
            Series(row.group, colours[row.group]),
            count,
            row.domain,
            shared_views.link(results, row),
        )
        for row in groups
        for kind, count in (("right", row.right), ("wrong", row.wrong))
    ]
    return share_bars(
        f"How the solutions are shared out: {groups[0].identities}",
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
