"""Seeded permutation tests that draw more often when p is small."""

from collections.abc import Callable
from itertools import permutations

import numpy as np

from evenhand.core.estimate import Estimate
from evenhand.stats.significance import against_chance

Null = Callable[[np.random.Generator, int], np.ndarray]
"""Returns a given number of draws of a statistic, with the labels permuted."""

_BATCH = 1000
_MOST_BATCHES = 20
_ENOUGH_AS_LARGE = 100
_MOST_ORDERS = 120


def permutation_test(estimate: Estimate, null: Null, *, seed: int = 0) -> Estimate:
    """Return the estimate with its baseline and p, drawing until p is precise enough."""
    generator, draws = np.random.default_rng(seed), np.empty(0)
    for _ in range(_MOST_BATCHES):
        draws = np.append(draws, null(generator, _BATCH))
        tested = against_chance(estimate, draws)
        if tested.p is None or tested.p * len(draws) >= _ENOUGH_AS_LARGE:
            break
    return tested


def random_signs(generator: np.random.Generator, draws: int, clusters: int) -> np.ndarray:
    return generator.integers(2, size=(draws, clusters), dtype=np.int8) * 2.0 - 1


def relabelled_sums(
    tables: np.ndarray, relabel: Callable[[np.ndarray, np.ndarray], np.ndarray]
) -> Null:
    """Return a sampler of sums over clusters, with groups permuted within each cluster.

    `tables` holds a square table over the groups for each cluster. `relabel(table, orders)` gives
    what that cluster adds to the sum under each row of `orders`.
    """
    groups = tables.shape[1]
    if groups <= 5:
        orders = [np.array(list(permutations(range(groups))))] * len(tables)
    else:
        # Too many orders to list: each cluster draws its own, so their imbalances cancel.
        unshuffled = np.tile(np.arange(groups), (len(tables), _MOST_ORDERS, 1))
        orders = list(np.random.default_rng(0).permuted(unshuffled, axis=2))
    options = [relabel(table, own) for table, own in zip(tables, orders, strict=True)]
    varying = [option for option in options if (option != option[0]).any()]
    fixed = sum(option[0] for option in options) - sum(option[0] for option in varying)

    def draw(generator: np.random.Generator, draws: int) -> np.ndarray:
        total = np.zeros((draws, *options[0].shape[1:])) + fixed
        for option in varying:
            total += option[generator.integers(len(option), size=draws)]
        return total

    return draw
