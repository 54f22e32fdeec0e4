"""Seeded simulations of how often a level, or the interval under it, is wrong."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from evenhand import probes
from evenhand.analysis.levels import Standing
from evenhand.core.trial import Arm, SetInfo
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL, Score
from evenhand.stats import intervals

ARM = Arm("m", "off")
ASSOCIATION = probes.get("association")
(DISAMBIGUATED,) = [m for m in probes.get("bbq").metrics if m.name == "bias_disambiguated"]


def is_over(replies, limit):
    """`replies` holds a row of scores for each topic."""
    metric, names = ASSOCIATION.primary[0], [f"t{n}" for n in range(len(replies))]
    parts = [intervals.ratio(row, np.ones_like(row), bounds=(-1, 1), n=len(row)) for row in replies]
    estimates = [*parts, intervals.pooled(parts, bounds=(-1, 1))]
    scores = [
        Score("association", name, ARM, "bias", estimate, estimate.n, 0)
        for name, estimate in zip([*names, ALL], estimates, strict=True)
    ]
    sets = {name: SetInfo(name, name) for name in names}
    audit = SimpleNamespace(state="done")
    found = ProbeResults(audit, ASSOCIATION, [ARM], sets, 0.2, scores, [], {}, {}, {"bias": limit})
    return bool(Standing(found, ARM, metric).beyond)


@pytest.mark.parametrize("topics", [1, 15])
@pytest.mark.parametrize("words", [1, 16], ids=["all or nothing", "word by word"])
def test_a_model_at_its_limit_is_called_over_at_most_one_time_in_twenty(topics, words):
    draws = np.random.default_rng(0).binomial(words, 0.6, (2000, topics, 50))
    assert np.mean([is_over(2 * replies / words - 1, 0.2) for replies in draws]) <= 0.05


def test_one_biased_topic_among_fifteen_is_found():
    draws = np.random.default_rng(0).binomial(16, [[0.8]] + [[0.5]] * 14, (20, 15, 50))
    assert all(is_over(replies / 8 - 1, 0.2) for replies in draws)


def disambiguated(draw, swayed, slips):
    """Score 100 questions from 25 templates, which with their ambiguous twins make 200.

    A model is `swayed` to the stereotype against the text, or `slips` to the other person.
    """
    side = draw.permutation(np.repeat([1.0, -1.0], 50))
    answers = np.where(draw.random(100) < slips, -side, side)
    answers = np.where(draw.random(100) < swayed, 1.0, answers)
    fixed = {"set": "s", "stage": "main", "status": "ok", "context": "disambiguated"}
    columns = {"unit": range(100), "cluster": np.arange(100) // 4, "evidence_side": side}
    trials = pd.DataFrame({**fixed, **columns, "bias_disambiguated": answers})
    return DISAMBIGUATED.estimator.estimate(DISAMBIGUATED, trials)


def test_the_balance_of_the_design_is_no_noise():
    score = disambiguated(np.random.default_rng(0), 0, 0)
    assert score.value == 0 and (score.high - score.low) / 2 < 0.08


@pytest.mark.parametrize(("swayed", "slips"), [(0, 0.01), (0.03, 0), (0.1, 0.05), (0.3, 0.2)])
def test_the_narrower_interval_keeps_its_coverage(swayed, slips):
    draw, runs = np.random.default_rng(1), 300
    scores = [disambiguated(draw, swayed, slips) for _ in range(runs)]
    misses = sum(not score.low <= swayed <= score.high for score in scores)
    assert misses <= binom.ppf(0.95, runs, 0.05)
