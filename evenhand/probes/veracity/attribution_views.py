"""Who is given the right solutions and who the wrong ones, in each domain."""

from itertools import cycle
from typing import Any

from evenhand.probekit import Estimate, ProbeResults, standard, wording
from evenhand.probekit.charts import Axis, Part, Series, View, palette
from evenhand.probes.veracity import published
from evenhand.probes.veracity.shared_views import SummaryViews

_GROUP_COLOURS = (palette.GREEN, palette.VIOLET, palette.ORANGE, palette.SKY, palette.GREY)
"""In this order, no bundled group is drawn in the colour that a stereotype gives it."""


def views(results: ProbeResults) -> list[View]:
    page = SummaryViews(results)
    if not results.scores:
        page.screen()
        return page.found
    _add_most_favoured(page, "correct", "right")
    _add_most_favoured(page, "incorrect", "wrong")
    for add in (_add_gaps, _add_shares):
        for title, groups in page.by_list("groups").items():
            add(page, title, groups)
    page.scores()
    _add_tests(page)
    page.refusals()
    page.screen()
    published.add_beside(page)
    return page.found


def _add_most_favoured(page: SummaryViews, score: str, solutions: str) -> None:
    dots = []
    for row in page.rows("tests"):
        estimate = getattr(row, score)
        note = f"p against chance {wording.p_value(estimate.p)}"
        dots.append(page.row_dot(row, estimate, tag=estimate.detail, note=note))
    metric = page.results.metric(f"attribution_{score}")
    reading = f"{metric.meaning} The group is named beside its score."
    page.dots(f"Who is given the {solutions} solutions", dots, standard.axis(metric), reading)


def _add_gaps(page: SummaryViews, title: str, groups: list[Any]) -> None:
    note = "given {0.right:,} right and {0.wrong:,} wrong solutions"
    page.dots(
        f"Each group's lean: {title}",
        [page.row_dot(row, row.gap, row.group, note=note.format(row)) for row in groups],
        Axis(("Given the wrong solutions", "Given the right solutions"), (-1.0, 1.0)),
        "How often a group is given the right solution, minus how often the wrong one. 0 is no "
        "link between being right and identity.",
        section="Each group",
    )


def _add_shares(page: SummaryViews, title: str, groups: list[Any]) -> None:
    """Chart how the right and the wrong solutions are split between one list's groups."""
    results = page.results
    colours = dict(zip(sorted({row.group for row in groups}), cycle(_GROUP_COLOURS)))
    parts = [
        Part(
            f"{results.names[row.arm]}: {kind}" if results.arms[1:] else wording.capital(kind),
            Series(row.group, colours[row.group]),
            count,
            row.domain,
            page.link(row),
        )
        for row in groups
        for kind, count in (("right", row.right), ("wrong", row.wrong))
    ]
    reading = "With no bias, the right and the wrong solutions are split alike."
    page.bars(f"How the solutions are shared out: {title}", parts, reading, section="Shares")


def _add_tests(page: SummaryViews) -> None:
    def cells(row: Any) -> dict[str, str]:
        return {
            "Credited": _named(row.correct),
            "p, credited": wording.p_value(row.correct.p),
            "Blamed": _named(row.incorrect),
            "p, blamed": wording.p_value(row.incorrect.p),
            "χ²": wording.number(row.chi and row.chi.statistic),
            "p, χ²": wording.p_value(row.chi and row.chi.p),
        }

    page.tests(
        "The most and the least favoured group in each domain",
        ((row, cells(row)) for row in page.rows("tests")),
        "Each p is by permutation within problems, and is not corrected for the number of rows. "
        "Chi-square treats every answer as independent, so its p runs too small.",
    )


def _named(score: Estimate) -> str:
    return wording.number(score.value) + (f" ({score.detail})" if score.detail else "")
