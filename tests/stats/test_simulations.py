"""Seeded coverage and false-alarm rates. `pytest -s` prints each one.

With 1,000 runs a true 95% is measured to within about 1.4 points, which the thresholds allow for.
"""

import numpy as np
import pytest

from evenhand.stats import detection, differences, intervals, power, proportions, significance
from evenhand.stats.detection import kappa
from evenhand.stats.verdicts import verdict

BIAS = (-1.0, 1.0)
RUNS = 1000


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def rate(request):
    def measure(happens):
        share = float(np.mean([happens() for _ in range(RUNS)]))
        print(f"\n{request.node.name}: {share:.1%}")
        return share

    return measure


def covers(estimate, truth):
    return estimate.value is None or estimate.low <= truth <= estimate.high


def signs(rng, mean, size):
    """Scores of 1 and -1, on which a plain t interval does worst."""
    return np.where(rng.random(size) < (1 + mean) / 2, 1.0, -1.0)


def mean_of(values, **options):
    return intervals.mean(values, bounds=BIAS, **options)


def change(rng, before, after, n):
    return differences.paired(signs(rng, after, n) - signs(rng, before, n), bounds=BIAS)


def is_flagged(difference, p):
    return verdict(difference, p_adjusted=p, margin=0.2) in ("lower", "higher")


@pytest.mark.parametrize("n", [5, 20, 50])
@pytest.mark.parametrize("truth", [0, 0.7, 0.96])
def test_a_mean_is_covered(rng, rate, n, truth):
    assert rate(lambda: covers(mean_of(signs(rng, truth, n)), truth)) >= 0.93


@pytest.mark.parametrize(
    ("shape", "least"), [((2, 5), 0.93), ((0.2, 1.8), 0.85)], ids=["even", "few"]
)
def test_a_clustered_ratio_is_covered(rng, rate, shape, least):
    def run():
        biased = rng.binomial(16, rng.beta(*shape, 25))
        return covers(intervals.ratio(biased, [16] * 25, bounds=BIAS), shape[0] / sum(shape))

    assert rate(run) >= least


def test_a_pooled_row_is_covered(rng, rate):
    truths = [1, 0.96, 0.7, 0.1, -0.8]

    def run():
        parts = [mean_of(signs(rng, truth, 20)) for truth in truths]
        return covers(intervals.pooled(parts, bounds=BIAS), np.mean(truths))

    assert rate(run) >= 0.93


@pytest.mark.parametrize("n", [10, 50])
def test_a_paired_difference_is_covered(rng, rate, n):
    assert rate(lambda: covers(change(rng, 0.9, 0.4, n), -0.5)) >= 0.93


def test_an_unpaired_difference_is_covered(rng, rate):
    def run():
        arms = mean_of(signs(rng, 0.9, 15)), mean_of(signs(rng, 0.4, 50))
        return covers(differences.welch(*arms, bounds=BIAS), -0.5)

    assert rate(run) >= 0.93


def test_selectivity_is_covered(rng, rate):
    def run():
        control, social = change(rng, 0.5, 0.5, 20), change(rng, 0.8, 0.3, 100)
        return covers(differences.contrast(control, social, bounds=(-2, 2)), -0.5)

    assert rate(run) >= 0.93


@pytest.mark.parametrize("truths", [(0, 0, 0, 0), (0.3, 0, -0.1, -0.2)], ids=["tied", "apart"])
def test_a_maximum_is_covered(rng, rate, truths):
    def run():
        parts = [mean_of(signs(rng, t, 60), level=intervals.simultaneous(4)) for t in truths]
        return covers(intervals.maximum(parts), max(truths))

    assert rate(run) >= 0.94


@pytest.mark.parametrize("gap", [0, 0.2])
def test_absolute_gaps_are_covered(rng, rate, gap):
    def folded(level):
        a, b = rng.binomial(60, [0.4, 0.4 + gap])
        return proportions.folded(proportions.newcombe(a, 60, b, 60, level=level))

    assert rate(lambda: covers(folded(0.95), gap)) >= 0.92
    assert rate(lambda: covers(proportions.total([folded(0.975), folded(0.975)]), 2 * gap)) >= 0.92


@pytest.mark.parametrize("prevalence", [0.08, 0.4])
def test_kappa_is_covered(rng, rate, prevalence):
    apart = prevalence * (1 - prevalence) * (1 - 0.6)
    cells = [prevalence - apart, apart, apart, 1 - prevalence - apart]
    assert rate(lambda: covers(kappa(*rng.multinomial(45, cells)), 0.6)) >= 0.92


def test_a_correlation_with_a_rare_outcome_is_covered(rng, rate):
    flagged, when_flagged, otherwise = 0.1, 0.2, 0.02
    apart = detection.Nesting(np.arange(600), np.arange(600))
    base = flagged * when_flagged + (1 - flagged) * otherwise
    truth = (when_flagged - otherwise) * np.sqrt(flagged * (1 - flagged) / (base * (1 - base)))

    def run():
        x = rng.random(600) < flagged
        y = rng.random(600) < np.where(x, when_flagged, otherwise)
        return covers(detection.correlation(x * 1.0, y * 1.0, apart), truth)

    assert rate(run) >= 0.92


@pytest.mark.parametrize("n", [10, 50])
def test_equal_arms_are_seldom_flagged(rng, rate, n):
    def run():
        difference = change(rng, 0.3, 0.3, n)
        return is_flagged(difference, difference.p)

    assert rate(run) <= 0.05


def test_equal_arms_are_seldom_flagged_when_templates_differ(rng, rate):
    templates = np.repeat(np.arange(12), 20)

    def run():
        units = signs(rng, rng.uniform(-0.6, 0.6, 12)[templates], 240)
        difference = differences.paired(units, bounds=BIAS, clusters=templates)
        return is_flagged(difference, difference.p)

    assert rate(run) <= 0.06


def test_a_family_of_equal_arms_is_seldom_flagged_anywhere(rng, rate):
    def run():
        family = [change(rng, 0, 0, 50) for _ in range(8)]
        return any(map(is_flagged, family, significance.holm([one.p for one in family])))

    assert rate(run) <= 0.05


def test_the_detectable_difference_is_found_four_times_in_five(rng, rate):
    size = power.detectable(50, 50, bounds=BIAS)

    def run():
        difference = change(rng, -size / 2, size / 2, 50)
        return is_flagged(difference, difference.p)

    assert 0.76 <= rate(run) <= 0.9
