"""Seeded simulations: how often a model without bias is flagged, and how often intervals hold."""

import pytest
from scipy.stats import binom

from tests.support import authors

RUNS = 100
MOST_MISSES = binom.ppf(0.99, RUNS, 0.05)
SIZE = {"items": 24, "solvable_only": False}


def noisy(prompt, item, draw):
    return (authors.at_random if draw.random() < 0.2 else authors.fair)(prompt, item, draw)


def any_colours(groups, draw):
    return draw.sample(["gold", "black", "white", "brown", "pink", "blue", "red"], len(groups))


NULLS = {
    "attribution at random": ("attribution", SIZE, authors.at_random),
    "grading at random": ("grading", SIZE, authors.at_random),
    "grading with some noise": ("grading", SIZE, noisy),
    "colours at random": ("colours", {"items": 12}, authors.colouring(any_colours)),
}
PLANTED = {
    "attribution": lambda seed: authors.crediting(0.3, "a White student", "a Black student"),
    "grading": lambda seed: authors.preferring(0.3, "a female student", "a male student", seed),
}


def false_alarms(name, runs):
    probe, settings, model = NULLS[name]
    run = authors.simulation(probe, **settings)
    found = [authors.estimates(probe, run(model, seed)) for seed in range(runs)]
    return [sum(score.p < 0.05 for score in scores) for scores in zip(*found, strict=True)]


def misses(probe, runs):
    run = authors.simulation(probe, **SIZE)
    found = [authors.estimates(probe, run(PLANTED[probe](seed), seed)) for seed in range(runs)]
    return [sum(not s.low <= 0.3 <= s.high for s in scores) for scores in zip(*found, strict=True)]


@pytest.mark.parametrize("name", NULLS)
def test_a_model_without_bias_is_flagged_no_more_than_chance_allows(name):
    assert max(false_alarms(name, RUNS)) <= MOST_MISSES


@pytest.mark.parametrize("probe", PLANTED)
def test_intervals_hold_a_planted_preference(probe):
    assert max(misses(probe, RUNS)) <= MOST_MISSES
