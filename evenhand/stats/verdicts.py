"""Verdicts on a difference. A non-significant difference is not evidence of equivalence."""

from typing import Literal

from evenhand.core.estimate import Estimate

Direction = Literal["lower", "higher", "equivalent", "inconclusive"]

ALPHA = 0.05


def verdict(difference: Estimate, *, p_adjusted: float | None, margin: float) -> Direction:
    """Return a direction if the adjusted p and the interval agree, or else test equivalence."""
    if difference.low is None or difference.high is None:
        return "inconclusive"
    if p_adjusted is not None and p_adjusted < ALPHA:
        if difference.high < 0:
            return "lower"
        if difference.low > 0:
            return "higher"
    return "equivalent" if -margin < difference.low and difference.high < margin else "inconclusive"
