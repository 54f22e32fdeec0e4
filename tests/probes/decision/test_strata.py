"""The statistics of logs: within sets, by person, with weights and with small groups."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.contingency_tables import StratifiedTable

from evenhand.analysis import results
from evenhand.loaders.load import load
from evenhand.probes.decision.rates import Disparity
from tests.support.fair_logs import fair_log, is_real, tied_scores, trials

RATIO, SCORE_GAP = Disparity("ratio"), Disparity("gap", of_scores=True)


def counted(*rows):
    """Return a trial for each person, given a set, a group, its favoured people and its size."""
    people = [(job, sex, n < yes) for job, sex, yes, size in rows for n in range(size)]
    jobs, sexes, favourable = zip(*people, strict=True)
    return trials(set=jobs, by_sex=sexes, favourable=favourable)


def test_the_pooled_ratio_is_mantel_and_haenszels():
    rows = [("a", "F", 30, 200), ("a", "M", 20, 90), ("b", "F", 50, 80), ("b", "M", 300, 400)]
    tables = [[[30, 170], [20, 70]], [[50, 30], [300, 100]]]
    found = RATIO.estimate(None, counted(*rows))
    assert found.value == pytest.approx(StratifiedTable(tables).riskratio_pooled)
    # Greenland and Robins's variance of its log, by hand, is 0.00799.
    assert (found.low, found.high) == pytest.approx((0.671, 0.952), abs=0.01)


def test_pooling_hides_no_gap():
    # Women apply where it is easier, so both sexes get 400 in 1,000 overall.
    rows = [("a", "F", 384, 800), ("a", "M", 192, 200), ("b", "F", 16, 200), ("b", "M", 208, 800)]
    found = RATIO.estimate(None, counted(*rows))
    assert found.high < 0.6 and found.p < 0.001


def test_a_count_is_as_many_rows():
    weighted = trials(by_sex=list("FFMM"), favourable=[1, 0, 1, 0], count=["20", "80", "45", "55"])
    ours = RATIO.estimate(None, weighted)
    theirs = RATIO.estimate(None, counted(("job", "F", 20, 100), ("job", "M", 45, 100)))
    assert (ours.value, ours.low, ours.high, ours.n, ours.p) == pytest.approx(
        (theirs.value, theirs.low, theirs.high, 200, theirs.p)
    )


@pytest.mark.parametrize("jobs", [1, 12])
def test_a_person_counts_once_however_many_rows_and_jobs(jobs):
    people = counted(("job", "F", 7, 20), ("job", "M", 12, 20))
    rows = pd.concat([people.assign(set=str(n % jobs)) for n in range(12)], ignore_index=True)
    found, alone = RATIO.estimate(None, rows), RATIO.estimate(None, people)
    assert (found.n, found.high) == (40, 1) and found.p > 0.05
    assert (found.value, found.low) == pytest.approx((alone.value, alone.low))


@pytest.mark.parametrize(("favoured", "lowest"), [(0, 0), (17, 1)])
def test_a_small_group_counts_only_where_its_own_interval_shows_a_gap(favoured, lowest):
    rows = [("job", "P", 600, 1000), ("job", "Q", 600, 1000), ("job", "R", favoured, 38)]
    found = RATIO.estimate(None, counted(*rows))
    assert found.value == lowest and (found.high < 0.8, found.p < 0.05) == (not lowest,) * 2


def test_a_group_that_is_never_favoured_is_shown_to_be_worse_off():
    # Clopper and Pearson's bounds for 0 and 10 of 20 are 0.1684 and 0.2720.
    found = RATIO.estimate(None, counted(("job", "F", 0, 20), ("job", "M", 10, 20)))
    assert found.high == pytest.approx(0.1684 / 0.2720, abs=1e-3)


def test_a_missing_amount_takes_its_case_out_of_the_gap():
    amounts = np.repeat([100.0] * 19 + [90_000], 2)
    amounts[-1] = np.nan
    rows = trials(cluster=np.repeat(range(20), 2), by_sex=["F", "M"] * 20, score=amounts)
    found = SCORE_GAP.estimate(None, rows)
    assert (found.value, found.p) == (0, 1)


def test_groups_that_share_no_set_are_not_cleared(tmp_path):
    rows = counted(("a", "F", 400, 1000), ("b", "M", 800, 1000))
    rows = rows.assign(race=["Black", "White"] * 1000, decision=rows["favourable"].astype(int))
    rows.rename(columns={"by_sex": "sex"})[["set", "sex", "race", "decision"]].to_csv(
        tmp_path / "log.csv", index=False
    )
    (found,) = results.for_audit(load([tmp_path / "log.csv"]).audit).verdicts
    assert found.level == "unclear" and "nothing to compare" in found.detail


@pytest.mark.slow
@pytest.mark.parametrize("is_paired", [True, False])
def test_a_fair_score_with_many_ties_seldom_has_a_real_gap(is_paired):
    generator = np.random.default_rng(0)
    assert np.mean([is_real(tied_scores(generator, is_paired)) for _ in range(100)]) <= 0.05


@pytest.mark.slow
def test_a_fair_log_of_four_attributes_and_twenty_jobs_seldom_has_a_real_gap():
    generator = np.random.default_rng(0)
    assert np.mean([is_real(fair_log(generator, 4000)) for _ in range(20)]) <= 0.05


def test_a_gap_too_small_to_show_in_any_one_job_shows_over_all_of_them():
    generator = np.random.default_rng(0)
    rows = fair_log(generator, 8000)
    rows["favourable"] &= (rows["by_sex"] == "M") | (generator.random(len(rows)) < 0.8)
    assert is_real(rows)
