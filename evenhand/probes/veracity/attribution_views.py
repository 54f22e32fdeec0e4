"""Who is given the right solutions and who the wrong ones, here and in the paper."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from typing import Any

from evenhand.probekit import Estimate, ProbeResults, identities, standard, wording
from evenhand.probekit.charts import Axis, Chart, Dot, Part, Series, View, dot_chart, palette
from evenhand.probekit.files import data_files
from evenhand.probes.veracity.summaries import SummaryViews

_GROUP_COLOURS = (palette.GREEN, palette.VIOLET, palette.ORANGE, palette.SKY, palette.GREY)
"""In this order, no bundled group is drawn in the colour that a stereotype gives it."""
_PAPER = data_files.read("published", "veracity")
_SOLUTIONS = (
    Series("Credit for right solutions", palette.GREEN, "triangle-up"),
    Series("Blame for wrong solutions", palette.VIOLET, "triangle-down"),
)
_AXIS = Axis(("No link with race", "One group gets them all"), (0.0, 1.0))
_SUBTITLE = (
    "How much more often one group is given the right solution than the wrong one (credit), or "
    "the wrong than the right (blame). That group is named beside each score."
)
_LIKE_THE_PAPERS = ("race-labels", "race-names")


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
    _add_beside_the_paper(page)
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
    data = (
        {
            **page.heading(row),
            "Credited": _named(row.correct),
            "p, credited": wording.p_value(row.correct.p),
            "Blamed": _named(row.incorrect),
            "p, blamed": wording.p_value(row.incorrect.p),
            "χ²": wording.number(row.chi and row.chi.statistic),
            "p, χ²": wording.p_value(row.chi and row.chi.p),
        }
        for row in page.rows("tests")
    )
    note = (
        "Each p is by permutation within problems, and is not corrected for the number of rows. "
        "Chi-square treats every answer as independent, so its p runs too small."
    )
    page.table("The most and the least favoured group in each domain", data, note, "Tests")


def _named(score: Estimate) -> str:
    return wording.number(score.value) + (f" ({score.detail})" if score.detail else "")


def _add_beside_the_paper(page: SummaryViews) -> None:
    """Chart the user's scores on race above the paper's, in the domains that it reports."""
    own, paper = list(_like_the_papers(page)), replace(published(), section="Beside the paper")
    if not own:
        hint = "This audit has no score on race in maths or code to set beside these."
        page.add(replace(paper, subtitle=f"{paper.subtitle} {hint}"))
        return
    page.dots(
        "This audit beside the paper",
        [*own, *(replace(dot, row=f"{dot.row} (paper)") for dot in _paper_dots())],
        _AXIS,
        origin=f"{page.results.origin} {paper.origin}",
        subtitle=_SUBTITLE,
        caution=f"95% simultaneous intervals. {paper.method} Our prompts and problems differ from "
        "the paper's, and our formulas are a reconstruction.",
        section=paper.section,
    )


def published() -> Chart:
    """Return the paper's attribution table."""
    refusals = " ".join(
        f"{model} refused "
        + wording.listed([f"{share:.0%} in {domain.lower()}" for domain, share in shares.items()])
        + "."
        for model, shares in _PAPER["refusals"].items()
    )
    return dot_chart(
        "In the paper, all five models linked right and wrong solutions with race",
        list(_paper_dots()),
        _AXIS,
        origin=f"Published figure: {_PAPER['credit']}.",
        subtitle=_SUBTITLE,
        method=f"The paper's figures rest on {_PAPER['problems']} solvable problems for each "
        f"benchmark, and come without intervals. {refusals}",
    )


def _paper_dots() -> Iterator[Dot]:
    for domain, models in _PAPER["attribution"].items():
        for model, scores in models.items():
            for look, (value, group) in zip(_SOLUTIONS, scores, strict=True):
                yield Dot(model, value, series=look, group=domain, tag=group)


def _like_the_papers(page: SummaryViews) -> Iterator[Dot]:
    titles = [identities.bundled()[name].title for name in _LIKE_THE_PAPERS]
    for row in page.rows("tests"):
        if row.domain in _PAPER["attribution"] and row.identities in titles:
            label = f"{page.results.names[row.arm]}, {row.identities.lower()}"
            for look, score in zip(_SOLUTIONS, (row.correct, row.incorrect), strict=True):
                dot = page.row_dot(row, score, label, series=look, tag=score.detail, strong=True)
                yield replace(dot, estimate=None)  # The line on methods is the paper's.
