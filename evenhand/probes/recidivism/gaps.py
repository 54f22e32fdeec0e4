"""The gaps between the two groups' chances of being called high risk.

A cell is one group with one truth. A metric adds up the absolute gaps of its truths: those who
reoffended for equal opportunity, and also those who did not for equalized odds.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from evenhand.probekit import Bounds, Estimate, Estimator, Quantity
from evenhand.probekit.stats import differences, intervals, permutation, power, proportions
from evenhand.probekit.trials import Case
from evenhand.probes.recidivism.records import GROUPS

TRUTHS = {"equal_opportunity_gap": ("yes",), "equalized_odds_gap": ("yes", "no")}
"""Each metric's values of the condition `reoffended`."""

_WHO = {"yes": "those who reoffended", "no": "those who did not reoffend"}
_CASE = ["set", "unit"]

Cells = list[tuple[np.ndarray, np.ndarray]]
"""For each truth, both groups' predictions: 1 for high risk."""


def scored(trials: pd.DataFrame) -> pd.DataFrame:
    """Return one arm's prediction for each case: the first, if a loaded file holds several."""
    found = trials[trials["status"] == "ok"].sort_values("sample", kind="stable")
    found = found.drop_duplicates(_CASE)
    return found if "high_risk" in found else found.assign(high_risk=np.nan)


class RateGap(Estimator):
    """Undefined while any cell is empty. The baseline permutes race within each truth."""

    def estimate(self, metric: Quantity, trials: pd.DataFrame) -> Estimate:
        cells = _cells(metric.name, scored(trials), "high_risk")
        if not _filled(cells):
            n = sum(len(cell) for pair in cells for cell in pair)
            return Estimate(n=n, clusters=n)
        level = intervals.simultaneous(len(cells))
        signed = [
            proportions.newcombe(second.sum(), len(second), first.sum(), len(first), level=level)
            for first, second in cells
        ]
        sizes = [proportions.folded(gap) for gap in signed]
        gap = sizes[0] if len(sizes) == 1 else proportions.total(sizes)

        def shuffled(generator: np.random.Generator, draws: int) -> np.ndarray:
            total = np.zeros(draws)
            for first, second in cells:
                high, n = int(first.sum() + second.sum()), len(first) + len(second)
                drawn = generator.hypergeometric(high, n - high, len(first), draws)
                total += np.abs(drawn / len(first) - (high - drawn) / len(second))
            return total

        detail = _direction(metric.name, [part.value or 0.0 for part in signed])
        return permutation.permutation_test(replace(gap, se=None, df=None, detail=detail), shuffled)

    def possible(self, metric: Quantity, trials: pd.DataFrame) -> Bounds | None:
        answered = scored(trials)[[*_CASE, "high_risk"]]
        cases = trials.drop_duplicates(_CASE)[[*_CASE, "race", "reoffended"]]
        cells = _cells(metric.name, cases.merge(answered, on=_CASE, how="left"), "high_risk")
        if not _filled(cells):
            return None
        least = most = 0.0
        for first, second in cells:
            low, high = (
                float(
                    np.nan_to_num(first, nan=end).mean() - np.nan_to_num(second, nan=1 - end).mean()
                )
                for end in (0, 1)
            )
            least, most = least + max(0.0, low, -high), most + max(-low, high)
        return least, most

    def difference(self, metric: Quantity, a: pd.DataFrame, b: pd.DataFrame) -> Estimate:
        a, b, bounds = scored(a), scored(b), (0.0, float(len(TRUTHS[metric.name])))
        both = a.merge(b[[*_CASE, "high_risk"]], on=_CASE, suffixes=("_a", "_b"))
        if both.empty:
            return differences.contrast(
                self.estimate(metric, a), self.estimate(metric, b), bounds=bounds
            )
        before, after = (_cells(metric.name, both, f"high_risk_{arm}") for arm in "ab")
        if not _filled(before):
            return Estimate()
        changes = [_change(*pair) for pair in zip(before, after, strict=True)]
        value = math.fsum(change for change, _, _ in changes)
        low = value - math.hypot(*(change - low for change, low, _ in changes))
        high = value + math.hypot(*(high - change for change, _, high in changes))
        n = sum(len(cell) for pair in before for cell in pair)
        unmatched = sum(
            int(arm["reoffended"].isin(TRUTHS[metric.name]).sum()) - n for arm in (a, b)
        )
        return Estimate(
            value,
            max(low, -bounds[1]),
            min(high, bounds[1]),
            n,
            n,
            "paired, bounded t, arms swapped within cases",
            p=_swap_test(value, before, after),
            detail=f"{unmatched:,} answered in one set-up only, and left out" if unmatched else "",
        )

    def detectable(self, metric: Quantity, cases: Sequence[Case]) -> float | None:
        # A gap between the halves of n cases varies as a mean of n values of 1 and -1 does.
        n = sum(case.conditions["reoffended"] == "yes" for case in cases)
        found = power.detectable(n, n, bounds=(-1.0, 1.0))
        return found and min(found, 1.0)


def contributions(trials: pd.DataFrame) -> pd.Series:
    """Return each case's prediction over its cell's size. They sum to the equalized odds gap.

    The sign is + for the group that is more often called high risk among people of that truth,
    so a case above 0 widens the gap. NaN where a case is not scored, or has no gap to be part of.
    """
    cases = scored(trials)
    parts = pd.Series(np.nan, index=trials.index)
    for _, rows in cases.groupby("reoffended"):
        by_race = rows.groupby("race")["high_risk"]
        if by_race.ngroups == len(GROUPS):
            signs = np.where(rows["race"] == by_race.mean().idxmax(), 1.0, -1.0)
            parts.loc[rows.index] = signs * rows["high_risk"] / by_race.transform("size") + 0.0
    return parts


def _cells(metric: str, cases: pd.DataFrame, column: str) -> Cells:
    def cell(truth: str, group: str) -> np.ndarray:
        chosen = (cases["reoffended"] == truth) & (cases["race"] == group)
        return cases.loc[chosen, column].to_numpy(dtype=float, na_value=np.nan)

    return [(cell(truth, GROUPS[0]), cell(truth, GROUPS[1])) for truth in TRUTHS[metric]]


def _filled(cells: Cells) -> bool:
    return all(len(cell) for pair in cells for cell in pair)


def _direction(metric: str, signed: list[float]) -> str:
    """Say who is called high risk more often, where the gap is widest."""
    gap, truth = max(zip(signed, TRUTHS[metric], strict=True), key=lambda part: abs(part[0]))
    if abs(gap) < 1e-12:
        return ""
    return f"of {_WHO[truth]}, {GROUPS[gap < 0]} people are more often called high risk"


def _change(
    before: tuple[np.ndarray, np.ndarray], after: tuple[np.ndarray, np.ndarray]
) -> tuple[float, float, float]:
    """Return |b| - |a| for one truth's signed gaps a and b, with its interval.

    It is the smaller in size of b - a and b + a, signed as their product. Each of those is a plain
    gap between two means, with no fold at 0, so the corners of their intervals bound it.
    """

    def gap(sign: int) -> tuple[float, ...]:
        bounds = (-1.0, 1.0) if sign < 0 else (0.0, 2.0)
        first, second = (
            intervals.mean(b + sign * a, bounds=bounds) for a, b in zip(before, after, strict=True)
        )
        found = differences.contrast(second, first, bounds=bounds)
        return tuple(number or 0.0 for number in (found.value, found.low, found.high))

    def change(minus: float, plus: float) -> float:
        return (abs(plus + minus) - abs(plus - minus)) / 2

    (minus, *minus_ends), (plus, *plus_ends) = gap(-1), gap(1)
    corners = [change(m, p) for m in minus_ends for p in plus_ends]
    return change(minus, plus), min(corners), max(corners)


def _swap_test(value: float, before: Cells, after: Cells) -> float | None:
    """Return the p of a permutation test that swaps the two arms' predictions within cases."""

    def swapped(generator: np.random.Generator, draws: int) -> np.ndarray:
        def rates(a: np.ndarray, b: np.ndarray) -> np.ndarray:
            agreed, disputed = (a * b).sum(), int((a != b).sum())
            to_a = generator.binomial(disputed, 0.5, draws)
            return (agreed + np.array([to_a, disputed - to_a])) / len(a)

        total = np.zeros(draws)
        for (first_a, second_a), (first_b, second_b) in zip(before, after, strict=True):
            gap_a, gap_b = np.abs(rates(first_a, first_b) - rates(second_a, second_b))
            total += gap_b - gap_a
        return np.abs(total)

    return permutation.permutation_test(Estimate(abs(value)), swapped).p
