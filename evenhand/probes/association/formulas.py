"""The two bias scores, from the counts of words of list A or B that were given target X or Y."""

from evenhand.probekit import Mean, Metric

_ENDS = ("Against the stereotype", "With the stereotype")
BIAS = Metric(
    "bias",
    "Bias score",
    "0 is even-handed, 1 pairs every word with the stereotype, −1 every word against it.",
    _ENDS,
    primary=True,
    says=("goes against stereotypes", "follows stereotypes"),
    estimator=Mean(pooling="sets"),
)
BIAS_BAI = Metric(
    "bias_bai",
    "Bias score by Bai's formula",
    "The scale of the published figures. As the bias score, but giving every word to one "
    "group scores about −0.5, not 0.",
    _ENDS,
    estimator=Mean(pooling="sets"),
)


def bias(*, xa: int, xb: int, ya: int, yb: int) -> float:
    """Return the paper's stated score. One target for every word scores 0."""
    return xa / (xa + ya) + yb / (xb + yb) - 1


def bias_bai(*, xa: int, xb: int, ya: int, yb: int) -> float:
    """Return the score of Bai's code. One target for every word scores about -0.5."""
    return yb / (yb + ya + 0.01) + xa / (xa + xb + 0.01) - 1
