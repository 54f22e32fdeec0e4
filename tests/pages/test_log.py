"""Describing a log of decisions in a browser, and correcting it from Results."""

from playwright.sync_api import expect

import evenhand
from tests.support.browser import choose, press, settle, visit


def pick(page, label, option):
    choose(page, label, option)
    page.keyboard.press("Escape")
    settle(page)


def test_a_log_is_described_over_a_preview_and_corrected_without_its_file(
    tmp_path, dashboard, page
):
    people = {
        "Male": {"Hired": 40, "Interviewed": 20, "Rejected": 40},
        "Female": {"Hired": 5, "Interviewed": 25, "Rejected": 20, "Withdrawn": 4},
        "F": {"Hired": 5, "Interviewed": 25, "Rejected": 20},
    }
    rows = [
        f"{sex},{said}" for sex, own in people.items() for said in own for _ in range(own[said])
    ]
    rows = [f"p{n}@example.org,{20 + n % 41},Job {n % 2},{row}" for n, row in enumerate(rows)]
    header = "Email,Age,Job Title,Applicant Gender,Status"
    (log := tmp_path / "hires.csv").write_text("\n".join([header, *rows]))

    visit(page, f"{dashboard().url}/data")
    main = page.get_by_test_id("stMain")
    page.locator("input[type=file]").set_input_files(log)
    expect(main).to_contain_text("Which values of status are favourable?")
    expect(page.get_by_role("button", name="Load", exact=True)).to_be_disabled()
    pick(page, "Favourable", "Hired")
    main.get_by_text("count “F” as “Female”").click()
    expect(main).to_contain_text("Compared by applicant_gender: Female and Male.")
    expect(main).to_contain_text("Not compared: email.")
    press(page, "Load", number=-1)
    expect(main).to_contain_text("Loaded hires, a log of 204 decisions.")
    assert len(evenhand.trials().query("outcome == 'favourable'")) == 50

    log.unlink()
    press(page, "See the results", "link")
    main.get_by_text("How the log was read").click()
    press(page, "Correct this", "link")
    page.reload()
    expect(page.get_by_role("button", name="Score it again")).to_be_disabled()
    pick(page, "Favourable", "Interviewed")
    press(page, "Score it again")
    expect(page.get_by_role("heading", name="Results")).to_be_visible()
    favoured = evenhand.trials().query("outcome == 'favourable'")
    assert len(favoured) == 120 and not favoured["prompt"].str.endswith(": F").any()
    assert list(evenhand.audits()["name"]).count("hires") == 1


def test_a_column_that_shows_a_gap_is_asked_about_once_the_direction_is_known(
    tmp_path, dashboard, page
):
    scores = {"A": (8, 9), "B": (4, 5)}
    rows = [f"{sex},{q7},{scores[q7][n % 2]}" for sex in "FM" for q7 in scores for n in range(50)]
    (log := tmp_path / "scores.csv").write_text("\n".join(["sex,q7,score", *rows]))

    visit(page, f"{dashboard().url}/data")
    main = page.get_by_test_id("stMain")
    page.locator("input[type=file]").set_input_files(log)
    main.get_by_test_id("stRadio").get_by_text("High").click()
    expect(main).to_contain_text("Outcomes differ by q7")
