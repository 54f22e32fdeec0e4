"""The marks, axes and colours of a probe's own charts. `Views` assembles them."""

from evenhand.charts import frame, lettering, palette
from evenhand.charts.dots import Dot, dot_chart
from evenhand.charts.frame import Axis
from evenhand.charts.heatmap import Cell, heatmap
from evenhand.charts.palette import Series
from evenhand.charts.shares import Part
from evenhand.charts.views import Chart, Difference, Drawing, SideBySide, Table, TrialLink, View

__all__ = [
    "Axis", "Cell", "Chart", "Difference", "Dot", "Drawing", "Part", "Series",
    "SideBySide", "Table", "TrialLink", "View", "dot_chart", "frame", "heatmap", "lettering",
    "palette",
]  # fmt: skip
