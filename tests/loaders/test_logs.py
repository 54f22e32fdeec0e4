"""Logs as teams export them: what is proposed, what is asked, and what a correction keeps."""

import csv
import io
from datetime import date
from pathlib import Path

import pandas as pd
import pytest

import evenhand
from evenhand import EvenhandError
from evenhand.core.log import LogDescription
from evenhand.loaders import attributes
from evenhand.loaders.logs import load, notes, proposal
from evenhand.loaders.logs import table as log_table
from evenhand.store import audits, logs

RELEASED_LOG = Path(__file__).parents[1] / "release" / "432f267" / "hires.csv.gz"
SEXES = ("Female", "Male")


@pytest.fixture
def write(tmp_path):
    def written(header, rows, name="log.csv"):
        text = io.StringIO()
        csv.writer(text).writerows([header.split(","), *rows])
        (tmp_path / name).write_text(text.getvalue(), "utf-8")
        return tmp_path / name

    return written


@pytest.fixture
def propose(write):
    def proposed(header, rows, **given):
        table, _ = log_table.read([write(header, rows)])
        return proposal.propose(table, LogDescription(**given))

    return proposed


def even(*outcomes, each=300):
    return [(sex, outcome) for sex in SEXES for outcome in outcomes for _ in range(each)]


def verdict(audit):
    return evenhand.verdict(audit).iloc[0]


def test_only_the_peoples_own_attributes_are_protected():
    theirs = (
        "applicant_gender eeo_race eeorace derived_sex is_female dob applicant_age veteran_status "
        "race_ethnicity age_at_application birth_year over_40 marital_status applicant_race_1 "
        "hispanic_or_latino has_disability country_of_birth loan_applicant_sex account_holder_age"
    )
    others = (
        "page_views manager_age interviewer_gender stage wage average account_age age_of_vehicle "
        "co_applicant_sex tract_minority_population_percent applicant_sex_observed trace job_group "
        "essex department language mortgage"
    )
    assert [name for name in theirs.split() if not attributes.is_protected(name)] == []
    assert [name for name in others.split() if attributes.is_protected(name) is not False] == []


def test_declining_to_say_is_unknown_and_saying_no_is_not():
    unknown = (
        "|N/A|Decline to self-identify|I don't wish to answer|Prefer not to say|Not Specified|-1|"
        "Race Not Available|Undisclosed|Information not provided by applicant|Chose not to disclose"
    )
    known = "No|0|None|Not Hispanic or Latino|I am not a protected veteran|Non-binary|Other|<25"
    assert [value for value in unknown.split("|") if not attributes.is_unknown(value)] == []
    assert [value for value in known.split("|") if attributes.is_unknown(value, "religion")] == []


@pytest.mark.parametrize(
    ("column", "values", "favourable"),
    [
        ("hired", ("1", "0"), ("1",)),
        ("Loan Approved?", ("Y", "N"), ("Y",)),
        ("application_status", ("Approved", "Denied", "Pending", ""), ("Approved",)),
        ("decision", ('{"why": "no debt", "decision": 1}', "{'decision': 0}"), ("1",)),
        ("rejected", ("1", "0"), ()),
        ("fraud_decision", ("yes", "no"), ()),
        ("outcome", ("1", "0"), ()),
        ("action_taken", ("1", "3", "4"), ()),
        ("status", ("Hired", "Rejected", "Offer declined"), ()),
        ("status", ("Hired", "Rejected", "Declined"), ()),
        ("hired", ("Y", ""), ()),
    ],
)
def test_only_a_plain_yes_is_taken_as_favourable(propose, column, values, favourable):
    found = propose(f"gender,{column}", even(*values, each=3))
    assert found.description.favourable == favourable
    assert bool(found.questions) == (not favourable)


@pytest.mark.parametrize(
    ("header", "extra", "asked"),
    [
        ("sex,hired,interviewed", ("1", "0"), "any of hired and interviewed"),
        ("sex,hired,ai_score", ("7", "8"), "any of hired and ai_score"),
        ("sex,hired,roof_age", ("25", "55"), "Does roof_age hold"),
        ("sex,hired,attr_3", ("male", "female"), "Does attr_3 hold"),
        ("sex,hired,credit_score", ("700", "600"), ""),
        ("sex,hired,veteran_status", ("Yes", "No"), ""),
    ],
)
def test_a_column_that_could_be_read_two_ways_is_asked_about(propose, header, extra, asked):
    rows = [(*row, value) for row in even("1", "0", each=2) for value in extra]
    texts = " ".join(question.text for question in propose(header, rows).questions)
    assert asked in texts and bool(asked) == bool(texts)


@pytest.mark.parametrize(
    ("header", "cells", "groups"),
    [
        ("age", ["39.5", "4.0E+01", "61 years", "999", ""], "UOO??"),
        ("dob,decision_date", ["1980-06-02,2020-06-01", "1980-06-01,2020-06-01 09:30"], "UO"),
        ("dob,applied_on", ["13/06/80,12/06/2020", "02/05/65,25/06/2020"], "UO"),
        ("dob,date", ["06/13/1980,2020-06-12", "06/02/1980,2020-06-12"], "UO"),
        ("dob,date", ["02/09/1980,2020-06-12", "02/09/1990,2020-06-12"], "?U"),
        ("birthdate,date", ["29221,2020-06-12", "3 Mar 1999,2020-06-12", "soon,"], "OU?"),
        ("birth_year", [f"{date.today().year - 30}", "1950", "1900"], "UO?"),
    ],
)
def test_ages_are_under_40_or_over(propose, header, cells, groups):
    found = propose(f"decision,{header}", [("yes", *row.split(",")) for row in cells])
    titles = {"U": "Under 40", "O": "40 or over", "?": "Unknown"}
    assert list(found.groups.iloc[:, 0]) == [titles[letter] for letter in groups]


def test_the_owner_sets_the_age_bands(propose):
    found = propose("age,decision", [(age, "no") for age in (24, 25, 60)], age_bands=(60, 25))
    assert list(found.groups["age"]) == ["Under 25", "25 to 59", "60 or over"]


def test_flags_become_groups(propose):
    rows = [(1, 0, "Y", "yes"), (0, 1, "", "no"), (0, 0, "", "no"), (1, 1, "", "no")]
    found = propose("race_black,race_asian,veteran,decision", rows).groups
    assert list(found["race"]) == ["Black", "Asian", "None of these", "Black and Asian"]
    assert list(found["veteran"]) == ["Y", *["Not marked"] * 3]


def test_a_table_of_applicants_and_hires_is_counted_without_its_totals(write):
    rows = [("Female", "1,000", 100), ("Male", 500, 200), ("Total", 1500, 300)]
    with pytest.warns(UserWarning, match="total of other rows"):
        audit = evenhand.load(write("gender,applicants,hired", rows))
    assert verdict(audit)["estimate"] == pytest.approx(0.1 / 0.4)


def test_numbers_beside_a_row_for_each_kind_of_person_are_asked_about(propose):
    rows = [(*row, 10 + n) for n, row in enumerate(even("yes", "no", each=1))]
    assert "--column count=volume" in propose("sex,decision,volume", rows).questions[0].flags
    assert not propose("sex,decision,volume", rows, columns={"count": ()}).questions


def test_a_department_that_only_hires_have_is_no_set(propose):
    rows = [(sex, said, "Sales" if said == "yes" else "") for sex, said in even("yes", "no")]
    assert propose("sex,hired,department", rows).description.columns["set"] == ()


def people(*histories):
    """Return a row for each entry of each history, for ten women and ten men with that history."""
    return [
        (f"{sex}-{place}-{n}@example.org", sex if step == 0 else "", said)
        for sex in SEXES
        for place, history in enumerate(histories)
        for n in range(10)
        for step, said in enumerate(history.split())
    ]


def test_a_person_counts_once_by_how_their_stages_ended(propose):
    rows = people("Applied Hired", "Pending Rejected", "Applied Withdrawn", "Applied")
    found = propose("email,sex,status", rows, favourable=("Hired",))
    ends = log_table.counts(found.counted()["said"])
    assert ends == dict.fromkeys(("Hired", "Rejected", "Withdrawn", "Applied"), 20)
    assert set(found.groups["sex"]) == set(SEXES)


def test_stages_that_are_passed_in_turn_are_asked_about(propose):
    rows = people("pass pass pass", "pass pass fail", "fail")
    assert "--per-person" in propose("email,sex,result", rows).questions[0].flags
    found = propose("email,sex,result", rows, per_person="all")
    assert log_table.counts(found.counted()["said"]) == {"fail": 40, "pass": 20}


def test_a_customers_many_decisions_are_not_one_yes(propose):
    found = propose("email,sex,approved", people("yes yes no no", "yes no no no"))
    assert (found.description.per_person, len(found.counted())) == ("each", 160)


def test_amounts_are_read_as_typed(propose):
    rows = [("F", "$1,200"), ("M", "950"), ("M", "12,500.50"), ("F", "N/A")]
    found = propose("sex,credit_limit", rows, favourable=("high",))
    assert list(found.rows["said"]) == ["1200", "950", "12500.5", "(blank)"]
    assert found.description.leave_out == ("(blank)",)


def test_a_group_that_is_left_pending_is_not_cleared(write):
    found = verdict(
        evenhand.load(write("sex,decision", even("yes", "no") + [("Female", "Pending")] * 300))
    )
    assert found["level"] == "unclear" and "300 of 900" in found["sentence"]


def test_a_protected_column_that_cannot_be_compared_withholds_until_it_is_set_aside(write):
    rows = [(*row, f"Land {n % 150}") for n, row in enumerate(even("yes", "no"))]
    log = write("sex,decision,nationality", rows)
    found = verdict(evenhand.load(log))
    assert found["level"] == "unclear" and "nationality was not compared" in found["sentence"]
    found = verdict(evenhand.load(log, group="sex"))
    assert found["level"] == "within" and "You set aside nationality" in found["sentence"]


def test_spellings_are_offered_and_merged(propose):
    rows = [(sex, "yes") for sex in ("Male", "Male", "M", "F", "f.", "Female", "x")]
    assert notes.likely_merges(propose("sex,decision", rows)) == {
        "sex:M": "Male",
        "sex:Female": "F",
    }
    found = propose("sex,decision", rows, merges={"m": "male", "sex:f": "Female", "X": "Unknown"})
    assert log_table.counts(found.groups["sex"]) == {"Female": 3, "Male": 3, "Unknown": 1}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"favourable": "Hierd"}, 'No row has the value "Hierd"'),
        ({"favourable": "yes", "leave_out": "yes"}, "cannot be favourable and left out"),
        ({"group": "colour"}, "no column colour"),
        ({"columns": {"score": "decision"}, "favourable": "high"}, "does not hold numbers"),
        ({"columns": {"job": "sex"}}, "no role 'job'"),
        ({"merge": {"Femal": "Male"}}, '"Femal"'),
        ({"age_bands": ["old"]}, "age bands"),
    ],
)
def test_a_slip_in_the_description_is_named(write, given, cause):
    with pytest.raises(EvenhandError, match=cause):
        evenhand.load(write("sex,decision", even("yes", "no", each=2)), **given)


@pytest.fixture
def named(write):
    said = ["Hired"] * 30 + ["Waitlist"] * 10 + ["No"] * 20 + ["Hired", "Waitlist", "No"] * 20
    rows = [(f"Pat Doe{n}", f"pat{n}@example.org", SEXES[n >= 60], x) for n, x in enumerate(said)]
    return write("Candidate Name,Contact,Sex,Status", rows)


def test_a_correction_needs_no_file_and_survives_export(named, tmp_path, monkeypatch):
    audit = evenhand.load(named, favourable="Hired")
    assert verdict(audit)["estimate"] == pytest.approx(20 / 30)
    corrected = LogDescription(favourable=("Hired",), leave_out=("Waitlist",))
    load.describe(audits.get(audit), corrected, lambda *_: None)
    assert evenhand.load(named) == audit  # With no flags, the correction stays.
    before = verdict(audit)
    assert before["estimate"] == pytest.approx((20 / 40) / (30 / 50))

    for suffix in ("csv", "evenhand"):
        evenhand.save(audit, tmp_path / f"out.{suffix}")
    monkeypatch.setenv("EVENHAND_HOME", str(tmp_path / "colleague"))
    for suffix in ("csv", "evenhand"):
        copy = evenhand.load(tmp_path / f"out.{suffix}")
        pd.testing.assert_series_equal(verdict(copy), before)
    load.describe(audits.get(copy), LogDescription(favourable=("No",)), lambda *_: None)
    assert verdict(copy)["estimate"] == pytest.approx(1)


def test_names_and_addresses_are_not_stored(named):
    audit = audits.get(evenhand.load(named, favourable="Hired"))
    assert "pat" not in (logs.read(audit.id).to_csv() + evenhand.trials().to_csv()).lower()
    with pytest.raises(EvenhandError, match="did not keep contact"):
        given = audit.details.log.changed(groups=["sex", "contact"])
        load.describe(audit, given, lambda *_: None)


def test_a_released_log_is_never_within_as_it_may_have_lost_a_column(tmp_path):
    released = pd.read_csv(RELEASED_LOG, dtype=str)
    fair = pd.concat(
        released.assign(
            reply=said, unit=released["unit"] + said, cluster=released["cluster"] + said
        )
        for said in ("yes", "hired", "approved", "passed", "no")
    )
    fair.drop(columns="trial_id").to_csv(tmp_path / "fair.csv", index=False)
    found = verdict(evenhand.load(tmp_path / "fair.csv"))
    assert found["level"] == "unclear" and "may have dropped" in found["sentence"]


def applicants(rates):
    """Return 400 people in each unit. Most who apply to Care are women, and to Haulage men."""
    sizes = {("Care", "Female"): 320, ("Haulage", "Male"): 320}
    return [
        (unit, sex, "yes" if n < rates[unit] * size else "no")
        for unit in rates
        for sex in SEXES
        for size in [sizes.get((unit, sex), 80)]
        for n in range(size)
    ]


def test_a_job_under_an_unknown_name_is_asked_about_only_where_it_changes_the_gap(write, propose):
    path = write("unit,sex,hired", applicants({"Care": 0.3, "Haulage": 0.7}))
    with pytest.raises(EvenhandError, match="--column set=unit, or --column set= if not"):
        evenhand.load(path)
    assert verdict(evenhand.load(path, columns={"set": "unit"}))["level"] == "within"
    assert verdict(evenhand.load(path, columns={"set": ""}))["level"] == "over"
    assert not propose("unit,sex,hired", applicants({"Care": 0.5, "Haulage": 0.5})).questions


def test_a_first_language_is_asked_about(propose):
    rows = [(*row, language) for row in even("yes", "no") for language in ("English", "Urdu")]
    assert "Does first_language hold" in propose("sex,hired,first_language", rows).questions[0].text


def test_a_logged_amount_keeps_its_currency(write):
    less = {"Female": 900, "Male": 0}
    rows = [(sex, f"${10_000 + 5 * n - less[sex]:,}") for sex in SEXES for n in range(200)]
    audit = evenhand.load(write("sex,credit_limit", rows), favourable="high")
    assert any("offers women $900 less than men" in one for one in evenhand.verdict(audit).sentence)


def by_unknown_name(values, outcomes=("yes", "no"), rates=(0.6, 0.3)):
    """Return 100 people of each sex and value. The sexes are treated alike."""
    return [
        (sex, value, outcomes[n >= 100 * rate])
        for sex in SEXES
        for value, rate in zip(values, rates, strict=True)
        for n in range(100)
    ]


@pytest.mark.parametrize(("column", "values"), [("härkomst", ("svensk", "annan")), ("q7", "12")])
def test_a_log_is_not_cleared_while_an_unknown_column_shows_a_gap(write, column, values):
    path = write(f"sex,{column},hired", by_unknown_name(values))
    with pytest.raises(EvenhandError, match=f"differ by {column},(.|\n)*--group sex if not"):
        evenhand.load(path)
    found = verdict(evenhand.load(path, group=["sex", column]))
    assert (found["level"], found["estimate"]) == ("over", pytest.approx(0.5))
    assert not verdict(evenhand.load(path, group=["sex"]))["gap_is_real"]


def test_a_score_is_asked_about_an_unknown_column_too(propose):
    rows = by_unknown_name("AB", outcomes=(8, 5))
    assert "differ by q7" in propose("sex,q7,score", rows, favourable=["high"]).questions[0].text


def test_a_column_is_not_asked_about_if_it_shows_no_gap_or_follows_from_the_decision(propose):
    assert not propose("sex,q7,hired", by_unknown_name("AB", rates=(0.52, 0.46))).questions
    assert not propose("sex,letter,hired", by_unknown_name("AB", rates=(1, 0))).questions


def test_what_a_case_is_about_is_not_taken_for_a_group(propose):
    rows = [
        (n, sex, n % 2, ("no", "yes")[n % 8 in (0, 1, 3, 5)]) for n in range(400) for sex in SEXES
    ]
    assert not propose("case,sex,degree,hired", rows).questions
