"""What is known of well-known models, as figures that need no download.

scripts/compute_findings.py computes them from the public studies and the first paper's table.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from evenhand.charts import palette
from evenhand.charts.dots import Dot, dot_chart
from evenhand.charts.frame import Axis
from evenhand.charts.palette import Series
from evenhand.charts.views import Chart
from evenhand.core import data_files

QUESTIONS = {
    "bias": "Is it biased?",
    "reasoning": "Does reasoning help?",
    "cause": "What goes wrong in the reasoning?",
}

_METHOD = "Lines are 95% intervals."
_LOOKS = {
    "": Series("", palette.ORANGE),
    "off": Series("Without reasoning", palette.ORANGE),
    "on": Series("With reasoning", palette.BLUE, "diamond"),
}


@dataclass(frozen=True)
class Card:
    question: str
    """A key of `QUESTIONS`. Its first card leads."""
    headline: str
    detail: str
    caveat: str
    credit: str
    title: str
    """The chart's."""
    axis: Mapping[str, Any]
    rows: Sequence[tuple[str, str, float, float, float, int | None]]
    """Each has a title, `off` or `on` where both are shown, an estimate, its interval and n."""
    study: str = ""
    """The public study behind it. Empty for a paper's own figures."""
    page: str = "traces"
    link: Mapping[str, str] = field(default_factory=dict)
    """The page's filters that lead to its replies, once the study is loaded."""

    @property
    def chart(self) -> Chart:
        dots = [
            Dot(row, value, low, high, _LOOKS[look], n=n)
            for row, look, value, low, high, n in self.rows
        ]
        source = "Computed by Evenhand from a public study" if self.study else "Published figures"
        chart = dot_chart(
            self.title, dots, Axis(**self.axis), origin=f"{source}: {self.credit}", method=_METHOD
        )
        return replace(chart, verdict=f"{self.headline} {self.detail} {self.caveat}")


def bundled() -> list[Card]:
    return [Card(**entry) for entry in data_files.read("published", "findings")]


def answers(question: str) -> list[Card]:
    return [card for card in bundled() if card.question == question]
