"""The result type of every statistic."""

from dataclasses import dataclass

Bounds = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value with its 95% interval. What is undefined is None, never 0."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    n: int = 0
    clusters: int = 0
    method: str = ""
    se: float | None = None
    df: float | None = None
    p: float | None = None
    baseline: float | None = None
    """The mean under permutation, for a maximum or an absolute value."""
    detail: str = ""
    """What the value is about, in words, such as the group that a maximum fell on."""
    units: float | None = None
    """The sample size behind a bounded t interval, which lets it be redone at another level."""
    flawless: float | None = None
    """What a model with no error would score, where the questions keep that from the ideal."""
    scores: Bounds | None = None
    """For a difference, the two scores that it lies between, on the same trials."""
    error_share: float = 1.0
    """The part of the error rate that its interval may use: under 1 after an early stop."""
