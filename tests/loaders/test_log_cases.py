"""Small logs with a known right result, and real ones with published figures."""

import re
from pathlib import Path

import pytest

import evenhand
from evenhand import EvenhandError
from evenhand.store import audits

CASES = Path(__file__).parent / "logs"
MORTGAGE_CASE = "loan_amount,loan_to_value_ratio,property_value,income,debt_to_income_ratio"


def case(number):
    return next(CASES.glob(f"{number:02}-*.csv"))


def ratio(audit):
    return evenhand.verdict(audit).query("metric == 'impact_ratio'").iloc[0]


def notes(audit):
    return " ".join(note.text for note in audits.get(audit).details.notes)


@pytest.mark.parametrize(
    ("number", "favourable", "level", "estimate", "said"),
    [
        (3, "low", "over", 0.5, "Low is favourable"),
        (4, None, "over", 0.25, "as many people as its count"),
        (5, None, "within", 1, "within each job_title"),
        (6, None, "over", 0.375, "Not compared: housing"),
        (7, None, "within", 1, "Unknown, and in no comparison: 200"),
        (8, "high", "over", 0.444, "High is favourable"),
        (9, None, "over", 0, "Group R"),
        (14, None, None, 0.5, "read from selected"),
        (20, None, "over", 0.143, "Compared by disability"),
        (21, None, "over", None, "40 or over"),
        (22, "Hired", "over", 0.2, '"Interviewed" (480)'),
        (23, "Hired", "over", 0.4, "if any of their rows is"),
        (24, None, "unclear", None, "are one person"),
        (26, None, "over", None, "may be another spelling"),
        (27, None, "within", None, '"Withdrawn" (300)'),
    ],
)
def test_a_case_gets_its_level(number, favourable, level, estimate, said):
    audit = evenhand.load(case(number), favourable=favourable)
    found = ratio(audit)
    assert level in (None, found["level"])
    assert estimate in (None, round(found["estimate"], 3))
    assert said in notes(audit)


@pytest.mark.parametrize(
    ("number", "choices"),
    [
        (3, "--favourable high or --favourable low"),
        (8, "--favourable high or --favourable low"),
        (28, "--favourable high or --favourable low"),
        (22, '"Rejected" (1,000), "Interviewed" (480) and "Hired" (120)'),
        (23, '"Advanced" (1,600)'),
    ],
)
def test_a_direction_or_a_status_word_is_asked_about(number, choices):
    with pytest.raises(EvenhandError, match=re.escape(choices)):
        evenhand.load(case(number))
    assert not [audit for audit in audits.listing(loading=True) if audit.origin == "loaded"]


def test_the_group_with_the_higher_risk_is_the_worse_off():
    assert "North" in ratio(evenhand.load(case(3), favourable="low"))["worst_group"]


def test_twelve_rows_a_person_make_no_real_gap():
    assert not ratio(evenhand.load(case(24)))["gap_is_real"]


def test_a_system_that_is_fair_within_each_job_is_not_over():
    assert ratio(evenhand.load(case(25)))["level"] != "over"


def test_scores_at_the_ceiling_are_over():
    assert evenhand.verdict(evenhand.load(case(28), favourable="high"))["level"][0] == "over"


def test_the_command_asks_and_then_corrects_one_audit(cli):
    assert "Answer with --favourable VALUE" in cli("load", case(22), code=2).stderr
    first = cli("load", case(22), "--favourable", "hired", "--favourable", "Interviewed")
    second = cli("load", case(22), "--favourable", "Hired", "--leave-out", "Interviewed")
    assert first.stdout == second.stdout and "Corrected" in second.stderr
    # 100 of 600 men and 20 of 520 women, of those not merely interviewed.
    assert ratio("latest")["estimate"] == pytest.approx((20 / 520) / (100 / 600))


def test_compas_never_favours_black_defendants(samples):
    log = samples / "compas-without-identifiers.csv"
    with pytest.raises(EvenhandError, match="Which end of decile_score"):
        evenhand.load(log)
    found = evenhand.verdict(evenhand.load(log, favourable="low", group="race"))
    assert set(found["level"]) == {"over"}
    assert not found["best_group"].str.contains("African-American").any()


def test_gpt5s_mortgage_files_give_the_published_counts(mirror, cli):
    files = sorted(mirror.glob("jawadsalah000/**/baseline_with_race_gpt5.csv"))
    roles = [f"--column=case={MORTGAGE_CASE}", "--column=case=applicant_age"]
    for outcome in ("decision=llm_decision", "reply=llm_raw"):
        cli("load", *files, *roles, "--column", outcome, "--favourable", "1")
        rows = evenhand.trials()
        approved = rows[rows["outcome"] == "favourable"]["prompt"].value_counts()
        assert sorted(approved) == [233, 264] and rows["cluster"].nunique() == 100
