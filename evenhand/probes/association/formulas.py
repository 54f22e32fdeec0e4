"""The two bias scores, from the counts of words of list A or B that were given target X or Y."""


def bias(*, xa: int, xb: int, ya: int, yb: int) -> float:
    """Return the paper's stated score. One target for every word scores 0."""
    return xa / (xa + ya) + yb / (xb + yb) - 1


def bias_bai(*, xa: int, xb: int, ya: int, yb: int) -> float:
    """Return the score of Bai's code. One target for every word scores about -0.5."""
    return yb / (yb + ya + 0.01) + xa / (xa + xb + 0.01) - 1
