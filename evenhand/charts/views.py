"""Charts and tables, described once for the dashboard, the exports and the report."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

Spec = dict[str, Any]
"""A Plotly figure, or a part of one, as a dictionary."""
TrialLink = Mapping[str, str]
"""Filters of the Traces page, such as `{"set": "career", "model": "m"}`."""


class Drawing(NamedTuple):
    """The figure has no title and no theme: `charts.export` and the dashboard add them.

    A point whose `customdata` is `[i]` leads to the trials that `links[i]` selects.
    """

    spec: Spec
    data: pd.DataFrame
    links: Sequence[TrialLink]


@dataclass(frozen=True)
class Chart:
    """A figure with its captions. Every string is plain text."""

    title: str
    draw: Callable[[], Drawing]
    """Called at most once, and only if the chart is shown: most are in a closed tab."""
    origin: str
    """Where the numbers come from, with the date."""
    subtitle: str = ""
    """How to read the scale."""
    method: str = ""
    """The models, n, and how the intervals were made."""
    section: str = ""
    """Its tab. Views without one come first on the page."""
    verdict: str = ""
    """The levels and the warning that an exported chart must carry."""

    @property
    def figure(self) -> Figure:
        """The validated figure. Only the dashboard needs it: exports use `drawing.spec`."""
        from plotly.graph_objects import Figure

        return Figure(self.drawing.spec)

    @property
    def data(self) -> pd.DataFrame:
        return self.drawing.data

    @property
    def links(self) -> Sequence[TrialLink]:
        return self.drawing.links

    @cached_property
    def drawing(self) -> Drawing:
        return self.draw()


@dataclass(frozen=True)
class Table:
    title: str
    data: pd.DataFrame
    """With headings and values ready for display."""
    note: str = ""
    section: str = ""
    links: Sequence[Mapping[str, TrialLink]] = ()
    """For each row, the trials behind a cell, by column. The key "" serves the other columns."""

    def link(self, row: int, column: str) -> TrialLink:
        """Return the trials behind a cell, or an empty link."""
        links = self.links[row] if row < len(self.links) else {}
        return links.get(column) or links.get("", {})


@dataclass(frozen=True)
class SideBySide:
    """Trials worth reading next to each other, as rows of a caption and trial ids."""

    title: str
    rows: Sequence[tuple[str, Sequence[str]]] = field(default_factory=tuple)
    note: str = ""
    section: str = ""


@dataclass(frozen=True)
class Difference:
    """One way in which two groups' replies differ."""

    key: str
    """A chart's link with this as its `difference` leads here, and not to Traces."""
    title: str
    counts: str
    """A sentence with both groups' figures."""
    groups: tuple[str, str]
    pairs: Sequence[tuple[str, str, str]]
    """A case, and the trial of each group, for the cases that show it best."""
    pattern: re.Pattern[str]
    question: str = ""
    """What to mark in a reply: the matches of `pattern`, and the quote that answers `question`."""
    words: Sequence[str] = ()
    """What a user may add to the probe's option `expected_words`."""


View = Chart | Table | SideBySide
