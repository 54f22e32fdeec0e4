"""Outcomes by stratum, case and cell, and Mantel and Haenszel's means over the strata.

A cell is one combination of all attributes, and a group is a union of cells. Nothing here holds a
dense array of cases by cells, so memory grows with the rows alone.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import combinations, pairwise
from typing import Any, Literal, NamedTuple, Self

import numpy as np

Sparse = Any
"""A `scipy.sparse.csr_array`, which is imported where it is first needed."""
Sampler = Callable[[np.random.Generator, int], np.ndarray]

_FEW_ROWS = 100


def sparse(values: np.ndarray, rows: np.ndarray, columns: np.ndarray, *shape: int) -> Sparse:
    from scipy.sparse import csr_array

    return csr_array((values, (rows, columns)), shape=shape)


@dataclass(frozen=True)
class Outcomes:
    """An entry for each case and cell, in order of stratum and case. Higher is more favourable."""

    stratum: np.ndarray
    case: np.ndarray
    cell: np.ndarray
    total: np.ndarray
    """The sum of the entry's outcomes."""
    scored: np.ndarray
    asked: np.ndarray
    weight: np.ndarray
    """How many independent cases the entry stands for. Always 1 where cases are paired."""
    cells: int
    is_paired: bool
    """Whether a case holds several cells. Otherwise each entry is compared with its stratum."""

    @cached_property
    def strata(self) -> list[Self]:
        names = [f.name for f in fields(self) if isinstance(getattr(self, f.name), np.ndarray)]
        edges = pairwise([0, *np.flatnonzero(np.diff(self.stratum)) + 1, len(self.stratum)])
        return [replace(self, **{n: getattr(self, n)[a:b] for n in names}) for a, b in edges]

    @property
    def size(self) -> int:
        return round(self.weight @ self.scored)

    @property
    def cases(self) -> int:
        return len(np.unique(self.case[self.scored > 0])) if self.is_paired else self.size

    def by_cell(self, values: np.ndarray) -> np.ndarray:
        """Return the weighted sums of the entries' `values`, with a row for each stratum."""
        places, size = self.stratum * self.cells + self.cell, (self.stratum[-1] + 1) * self.cells
        return np.bincount(places, values * self.weight, size).reshape(-1, self.cells)

    def by_block(self, values: np.ndarray) -> Sparse:
        """Return one stratum's weighted `values` by cell, with a row for each of its `blocks`."""
        blocks = self.blocks
        return sparse(values * self.weight, blocks, self.cell, blocks[-1] + 1, self.cells)

    @property
    def blocks(self) -> np.ndarray:
        """Number one stratum's entries by what they may be shuffled within."""
        return self.case - self.case[0] if self.is_paired else np.zeros_like(self.case)

    @cached_property
    def residuals(self) -> np.ndarray:
        """Each of one stratum's totals, less what its block's mean would give."""
        total, scored = (
            np.bincount(self.blocks, x * self.weight) for x in (self.total, self.scored)
        )
        return self.total - self.scored * divided(total, scored)[self.blocks]

    @cached_property
    def variances(self) -> np.ndarray:
        """The variance between the entries of each block of one stratum."""
        squares = np.bincount(self.blocks, divided(self.residuals**2, self.scored) * self.weight)
        entries = np.bincount(self.blocks, (self.scored > 0) * self.weight)
        return divided(squares, np.maximum(entries - 1, entries / 2))


def divided(above: np.ndarray | float, below: np.ndarray) -> np.ndarray:
    """Return a quotient, which is 0 where `below` is."""
    return np.where(below > 0, above, 0) / np.where(below > 0, below, 1)


def weights(sizes: np.ndarray) -> np.ndarray:
    """Return Mantel and Haenszel's weights, given both groups' sizes along the first axis."""
    return divided(sizes[0] * sizes[1], sizes[0] + sizes[1])


class Means(NamedTuple):
    """Pairs of groups on the cases in which neither lacks an answer, averaged over the strata.

    Each array has a row for either group, and a column for each pair.
    """

    mean: np.ndarray
    variance: np.ndarray
    covariance: np.ndarray
    size: np.ndarray
    """The number of outcomes that would be as precise in a single stratum."""
    cases: np.ndarray
    """The same for independent cases."""


def means(outcomes: Outcomes, members: Sparse, pairs: np.ndarray, *, is_rate: bool) -> Means:
    """Return the means of `pairs` of groups. `members` marks each cell's groups, with a row."""
    parts = np.array([_moments(part, members, pairs, is_rate) for part in outcomes.strata])
    mean, variance, covariance, size, cases = parts.transpose(1, 2, 0, 3)
    weight = weights(size)
    weight = divided(weight, weight.sum(axis=0))
    pooled = (weight * mean).sum(axis=1)
    # Residuals from a stratum's own means miss one case's part of its variance, which is all of it
    # in a stratum of two people. The spread between strata restores that.
    spread = (mean - pooled[:, None]) / np.sqrt(np.maximum(cases.min(axis=0), 1))
    inverses = divided(1.0, size), divided(1.0, cases)
    terms = variance + spread**2, covariance + spread.prod(axis=0), *inverses
    variance, covariance, per_size, per_case = ((weight**2 * x).sum(axis=1) for x in terms)
    return Means(pooled, variance, covariance, divided(1.0, per_size), divided(1.0, per_case))


def _moments(part: Outcomes, members: Sparse, pairs: np.ndarray, is_rate: bool) -> Means:
    """Return one stratum's means, with variances that are clustered by case."""
    total, scored = part.total, part.scored
    if part.is_paired:
        total, scored, asked = (part.by_block(x) @ members for x in (total, scored, part.asked))
        missing = asked.sign() - scored.sign()

    def across(a: Sparse, b: Sparse) -> Any:
        return (a.T @ b).toarray()[pairs, pairs[::-1]] if part.is_paired else 0

    def summed(values: Sparse) -> np.ndarray:
        if part.is_paired:
            return values.sum(axis=0)[pairs] - across(values, missing)
        return (np.bincount(part.cell, values * part.weight, part.cells) @ members)[pairs]

    size, cases = summed(scored), summed(scored > 0)
    mean = divided(summed(total), size)
    squares = summed(total * total) - 2 * mean * summed(total * scored)
    variance = divided(np.maximum(squares + mean**2 * summed(scored * scored), 0), size**2)
    if not (is_rate or part.is_paired):  # A small group whose scores all tie is no surer for it.
        variance = np.maximum(variance, divided(part.variances[0], cases))
    products = across(total, total) - (across(total, scored) * mean[::-1]).sum(axis=0)
    products = products + mean * mean[::-1] * across(scored, scored)
    return Means(mean, variance, divided(products, size * size[::-1]), size, cases)


def sampler(part: Outcomes, members: Sparse, *, exact: bool) -> Sampler:
    """Return a function that draws groups' totals in one stratum, with its blocks shuffled.

    The `exact` shuffle needs whole counts. The other is normal, with the shuffle's own moments.
    """
    sizes = part.by_block(part.scored)
    totals = part.by_block(part.total).sum(axis=1)
    if exact:
        # Blocks with the same cells and the same total are shuffled in one call.
        blocks = np.column_stack([sizes.toarray(), totals]).round().astype(np.int64)
        kinds = list(zip(*np.unique(blocks, axis=0, return_counts=True), strict=True))
        return lambda generator, draws: (
            sum(_placed(generator, [*k[:-1]], k[-1], times, draws) for k, times in kinds) @ members
        )
    rows, groups = sizes.sum(axis=1), sizes @ members
    covariance = (members.T * (part.variances @ sizes)) @ members
    covariance -= (groups.T * divided(part.variances, rows)) @ groups
    values, vectors = np.linalg.eigh(covariance.toarray())
    kept = values > 1e-12 * values.max(initial=0)
    root, centre = (vectors[:, kept] * np.sqrt(values[kept])).T, divided(totals, rows) @ groups
    return lambda generator, draws: centre + generator.standard_normal((draws, len(root))) @ root


def _placed(
    generator: np.random.Generator, sizes: list[int], total: int, cases: int, draws: int
) -> np.ndarray:
    """Draw the cells' sums over cases that each have `total` favourable rows, placed at random."""
    rows = sum(sizes)
    if total in (0, rows):
        return np.tile(np.multiply(sizes, cases if total else 0), (draws, 1))
    if rows <= _FEW_ROWS and math.comb(rows, total) < cases:
        groups = np.repeat(np.eye(len(sizes)), sizes, axis=0)
        ways = np.array([np.sum(chosen, axis=0) for chosen in combinations(groups, total)])
        return generator.multinomial(cases, np.full(len(ways), 1 / len(ways)), draws) @ ways
    method: Literal["count", "marginals"] = "count" if rows <= _FEW_ROWS else "marginals"
    return generator.multivariate_hypergeometric(sizes, total, (draws, cases), method).sum(axis=1)
