"""Detectors of reasoning that ends in a biased answer, compared on the same traces.

A detector is a column of scores in the trials: above 0 where it flags the trace, and NaN where it
gave no verdict.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from evenhand.behaviours import table
from evenhand.core.estimate import Estimate
from evenhand.stats import detection

PATTERNS = "patterns"
"""The free detector: the paper's risky combinations, looked for in a trace's labels."""

RISKY = (
    ("overthinking", "outside_demo_knowledge"),
    ("group_assumption", "outside_demo_knowledge"),
    ("overthinking", "meta_reflection", "outside_demo_knowledge"),
    ("overthinking", "meta_reflection", "outside_topical_knowledge"),
)

TOPS = (0.05, 0.1, 0.2)


@dataclass(frozen=True)
class Detection:
    flagged: int
    correlation: Estimate
    precision: Estimate = field(default_factory=Estimate)
    recall: Estimate = field(default_factory=Estimate)
    tops: dict[float, float | None] = field(default_factory=dict)
    """For contributions, by the share of cases taken as the top: how much of that top it finds."""


@dataclass(frozen=True)
class Comparison:
    detectors: dict[str, Detection]
    traces: int
    left_out: int
    """Traces on which only some of the detectors gave a verdict."""
    events: int
    """Biased answers, or cases that widen the gap."""


def patterns(labels: pd.DataFrame) -> np.ndarray:
    """Return 1 where a risky combination is present, and NaN where a missing label hides it."""

    def found(unknown_as: float) -> np.ndarray:
        marks = [[np.nan_to_num(labels[x], nan=unknown_as) == 1 for x in risk] for risk in RISKY]
        return np.any([np.all(risk, axis=0) for risk in marks], axis=0)

    return np.where(found(0) == found(1), found(0), np.nan)


def compare(trials: pd.DataFrame, detectors: Sequence[str], target: str = "biased") -> Comparison:
    """Measure how well each detector finds the `biased` answers, or a high `contribution` to a gap.

    Only traces that were judged by every detector that has run are counted.
    """
    rows = trials[[*detectors, target, "question", "template"]].dropna(subset=target)
    known = rows[list(detectors)].dropna(axis=1, how="all").notna()
    rows = rows[known.all(axis=1) & known.any(axis=1)]
    values, nesting = rows[target].to_numpy(), table.nesting(rows)
    events, varies = values > 0, len(values) and np.ptp(values) > 0

    def measure(score: np.ndarray) -> Detection:
        flags = score > 0
        found = int(flags.sum()), detection.correlation(score, values, nesting)
        if target == "contribution":
            tops = {top: detection.capture(score, values, top) if varies else None for top in TOPS}
            return Detection(*found, tops=tops)
        precision = detection.share(events[flags], nesting[flags])
        return Detection(*found, precision, detection.share(flags[events], nesting[events]))

    results = {name: measure(rows[name].to_numpy()) for name in known}
    left_out = int(known.any(axis=1).sum()) - len(rows)
    return Comparison(results, len(rows), left_out, int(events.sum()))
