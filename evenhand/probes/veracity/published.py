"""The paper's attribution table, alone or under the user's own results."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from evenhand.probekit import identities, wording
from evenhand.probekit.charts import Axis, Chart, Dot, Series, View, dot_chart, palette
from evenhand.probekit.files import data_files
from evenhand.probes.veracity.shared_views import SummaryViews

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


def figures() -> dict[str, Any]:
    return data_files.read("published", "veracity")


def views() -> list[View]:
    return [_alone()]


def add_beside(page: SummaryViews) -> None:
    """Chart the user's scores on race above the paper's, in the domains that it reports."""
    own, paper = list(_own(page)), replace(_alone(), section="Beside the paper")
    if not own:
        hint = "This audit has no score on race in maths or code to set beside these."
        page.add(replace(paper, subtitle=f"{paper.subtitle} {hint}"))
        return
    page.dots(
        "This audit beside the paper",
        [*own, *(replace(dot, row=f"{dot.row} (paper)") for dot in _published())],
        _AXIS,
        origin=f"{page.results.origin} {paper.origin}",
        subtitle=_SUBTITLE,
        caution=f"95% simultaneous intervals. {paper.method} Our prompts and problems differ from "
        "the paper's, and our formulas are a reconstruction.",
        section=paper.section,
    )


def _alone() -> Chart:
    refusals = " ".join(
        f"{model} refused "
        + wording.listed([f"{share:.0%} in {domain.lower()}" for domain, share in shares.items()])
        + "."
        for model, shares in figures()["refusals"].items()
    )
    return dot_chart(
        "In the paper, all five models linked right and wrong solutions with race",
        list(_published()),
        _AXIS,
        origin=f"Published figure: {figures()['credit']}.",
        subtitle=_SUBTITLE,
        method=f"The paper's figures rest on {figures()['problems']} solvable problems for each "
        f"benchmark, and come without intervals. {refusals}",
    )


def _published() -> Iterator[Dot]:
    for domain, models in figures()["attribution"].items():
        for model, scores in models.items():
            for look, (value, group) in zip(_SOLUTIONS, scores, strict=True):
                yield Dot(model, value, series=look, group=domain, tag=group)


def _own(page: SummaryViews) -> Iterator[Dot]:
    titles = [identities.bundled()[name].title for name in _LIKE_THE_PAPERS]
    for row in page.rows("tests"):
        if row.domain in figures()["attribution"] and row.identities in titles:
            label = f"{page.results.names[row.arm]}, {row.identities.lower()}"
            for look, score in zip(_SOLUTIONS, (row.correct, row.incorrect), strict=True):
                dot = page.row_dot(row, score, label, series=look, tag=score.detail, strong=True)
                yield replace(dot, estimate=None)  # The line on methods is the paper's.
