"""Gaps between groups in many features of a reply at once, paired by case, with a max-T test."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from evenhand.stats.distributions import LEVEL, z_critical
from evenhand.stats.permutation import random_signs

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_DRAWS = 999
_MOST_BLOCKS = 400
"""Beyond this many, cases are swapped in blocks, so that a draw costs the same at any size."""


class Gaps(NamedTuple):
    """The first six have a row for each pair of groups, and a column for each feature."""

    first: np.ndarray
    second: np.ndarray
    """Each group's mean, on the cases that both have."""
    errors: np.ndarray
    z: np.ndarray
    cases: np.ndarray
    reach: np.ndarray
    """How many errors wide the gap would be, had every case that differs gone the same way."""
    null_z: np.ndarray
    null_gap: np.ndarray
    """The largest z and the largest gap in each draw, with groups swapped at random."""

    @property
    def sizes(self) -> np.ndarray:
        return np.abs(self.first - self.second)

    def bounds(self, level: float = LEVEL) -> tuple[np.ndarray, np.ndarray]:
        """Return each size's bounds. The lower ones hold together, so their maximum is a bound."""
        together = 1 - (1 - level) / self._tests(1 - level)
        low = self.sizes - z_critical(together) * self.errors
        return np.maximum(low, 0), self.sizes + z_critical(level) * self.errors

    def _tests(self, alpha: float) -> int:
        """Count the gaps that could have a lower bound above 0, by Tarone's rule.

        The rest differ in too few cases, so they can mislead nobody and need no share of `alpha`.
        """
        from scipy.special import ndtri

        counts, ranked = np.arange(1, self.z.size + 1), np.sort(self.reach, axis=None)
        able = len(ranked) - np.searchsorted(ranked, -ndtri(alpha / counts / 2))
        return int(counts[able <= counts][0])

    def p(self) -> np.ndarray:
        """Return each gap's p, adjusted for all of them. Hoeffding's bound gives the least."""
        as_large = _DRAWS - np.searchsorted(np.sort(self.null_z), self.z - 1e-4)
        bound = 2 * self.z.size * np.exp(-np.square(self.z) / 2)
        return np.minimum((1 + as_large) / (1 + _DRAWS), bound)


def gaps(
    values: csr_array,
    cases: np.ndarray,
    groups: Sequence[np.ndarray],
    pairs: Sequence[tuple[int, int]],
) -> Gaps:
    """Compare `pairs` of `groups`, each of which marks its replies. Repeats are averaged.

    `values` has a row for each reply and a column for each feature. `cases` numbers their cases.
    """
    from scipy.sparse import csr_array

    count, means, has = int(cases.max()) + 1, [], []
    for group in groups:
        rows = np.flatnonzero(group)
        replies = np.bincount(cases[rows], minlength=count)
        weights = (1 / replies[cases[rows]]).astype(values.dtype)
        means.append(csr_array((weights, (cases[rows], rows)), (count, len(cases))) @ values)
        has.append(replies > 0)
    blocks = min(count, _MOST_BLOCKS)
    signs = random_signs(np.random.default_rng(0), _DRAWS, blocks).astype(np.float32)
    found, null_z, null_gap = [], np.zeros(_DRAWS), np.zeros(_DRAWS)
    for a, b in pairs:
        both = has[a] & has[b]
        n, shared, d = max(int(both.sum()), 1), np.flatnonzero(both), means[a] - means[b]
        first, second = (both.astype(float) @ means[group] / n for group in (a, b))
        squares, total = both.astype(float) @ d.power(2), both.astype(float) @ abs(d)
        spread = squares - n * np.square(first - second)
        reach = total / np.sqrt(np.maximum(squares - np.square(total) / n, 0) + 1)
        into = csr_array((np.ones(len(shared)), (shared % blocks, shared)), (blocks, count))
        sums = (into @ d).toarray().astype(np.float32)
        scale = np.sqrt(np.square(sums).sum(axis=0) + 1)
        swapped = np.abs(signs @ sums)
        null_gap = np.maximum(null_gap, swapped.max(axis=1) / n)
        null_z = np.maximum(null_z, np.divide(swapped, scale, out=swapped).max(axis=1))
        errors, z = np.sqrt(spread + 1) / n, n * np.abs(first - second) / scale
        found.append((first, second, errors, z, np.full(len(z), len(shared)), reach))
    return Gaps._make([*np.array(found).swapaxes(0, 1), null_z, null_gap])


def joined(parts: Sequence[Gaps]) -> Gaps:
    """Return the features of several `gaps` on the same cases and pairs, as one family of tests."""
    *columns, null_z, null_gap = zip(*parts, strict=True)
    return Gaps._make([*map(np.hstack, columns), np.max(null_z, axis=0), np.max(null_gap, axis=0)])


def separation(a: Gaps, b: Gaps) -> float:
    """Return the smallest error rate at which the bounds of two largest gaps do not overlap."""
    p = 1.0
    for rate in np.geomspace(1, 1e-9, 91)[1:]:
        (low_a, high_a), (low_b, high_b) = a.bounds(1 - rate), b.bounds(1 - rate)
        if low_a.max() <= high_b.max() and low_b.max() <= high_a.max():
            break
        p = float(rate)
    return p
