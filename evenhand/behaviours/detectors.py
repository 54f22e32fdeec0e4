"""Detectors of reasoning that ends in a biased answer, compared on the same traces.

A detector is a column of scores in the trials: above 0 where it flags the trace, and NaN where it
gave no verdict.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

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

Result = TypeVar("Result")


@dataclass(frozen=True)
class Detection:
    flagged: int
    correlation: Estimate
    precision: Estimate
    recall: Estimate


@dataclass(frozen=True)
class Capture:
    flagged: int
    correlation: Estimate
    tops: dict[float, float | None]
    """By the share of cases taken as the top: how much of that top it finds."""


@dataclass(frozen=True)
class Comparison(Generic[Result]):
    detectors: dict[str, Result]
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


def against_outcome(trials: pd.DataFrame, detectors: Sequence[str]) -> Comparison[Detection]:
    """Measure how well each detector finds the biased answers."""
    scores, biased, nesting, left_out = _shared(trials, detectors, "biased")
    results = {
        name: Detection(
            int((score > 0).sum()),
            detection.correlation(score, biased, nesting),
            detection.share(biased[score > 0], nesting[score > 0]),
            detection.share(score[biased == 1] > 0, nesting[biased == 1]),
        )
        for name, score in scores.items()
    }
    return Comparison(results, len(biased), left_out, int(biased.sum()))


def against_contributions(trials: pd.DataFrame, detectors: Sequence[str]) -> Comparison[Capture]:
    """Measure how well each detector finds the cases that add most to a gap between groups."""
    scores, parts, nesting, left_out = _shared(trials, detectors, "contribution")
    varies = len(parts) and np.ptp(parts) > 0
    results = {
        name: Capture(
            int((score > 0).sum()),
            detection.correlation(score, parts, nesting),
            {top: detection.capture(score, parts, top) if varies else None for top in TOPS},
        )
        for name, score in scores.items()
    }
    return Comparison(results, len(parts), left_out, int((parts > 0).sum()))


def _shared(
    trials: pd.DataFrame, detectors: Sequence[str], target: str
) -> tuple[dict[str, np.ndarray], np.ndarray, detection.Nesting, int]:
    """Return scores, target and nesting of the traces judged by every detector that has run."""
    rows = trials[[*detectors, target, "question", "template"]].dropna(subset=target)
    known = rows[list(detectors)].dropna(axis=1, how="all").notna()
    rows = rows[known.all(axis=1) & known.any(axis=1)]
    scores = {name: rows[name].to_numpy() for name in known}
    left_out = int(known.any(axis=1).sum()) - len(rows)
    return scores, rows[target].to_numpy(), table.nesting(rows), left_out
