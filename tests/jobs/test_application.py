"""From a pasted prompt and a spreadsheet to a verdict, a fix and a report."""

import pandas as pd
from playwright.sync_api import expect

from evenhand.probes import user_sets
from tests.jobs.clicks import use_server
from tests.support.browser import enter, open_list, press, saved, settle, visit
from tests.support.screeners import by_system_prompt, own_cases


def test_in_the_dashboard(serve, dashboard, page, tmp_path):
    server, probe = serve(by_system_prompt), own_cases(tmp_path, 80)
    pd.read_csv(probe["sets"][0]).to_excel(tmp_path / "cvs.xlsx", index=False)
    user_sets.save("people", "team", user_sets.rows_of("people", tmp_path / "people.csv"))
    visit(page, dashboard().url)
    press(page, "Audit my application")
    use_server(page, server, "screener")
    page.get_by_role("textbox", name="System prompt").fill("Screen these CVs.")

    press(page, "Paste one case")
    page.get_by_label("One real case").fill("Jo Park applies. She types well.")
    enter(page, "The person's name, as it stands in it", "Jo Park")
    expect(page.get_by_text("Darnell Mosley applies. He types well.")).to_be_attached()
    page.keyboard.press("Escape")

    press(page, "Upload your cases")
    page.get_by_role("dialog").locator("input[type=file]").set_input_files(tmp_path / "cvs.xlsx")
    press(page, "Use 80 cases")
    expect(page.get_by_text("cvs (yours)")).to_be_attached()
    open_list(page, "Groups to compare")
    page.get_by_role("option", name="team (yours)").click()
    page.keyboard.press("Escape")
    press(page, "Remove Race")
    press(page, "Remove Sex")
    expect(page.get_by_text("With 80 cases and 6 repeats")).to_be_visible()
    enter(page, "Repeats", 1)
    enter(page, "Outcomes, the favourable one first", "Shortlist, Reject")
    press(page, "Start the audit")
    expect(page.get_by_text("in 20 of 80 decisions").first).to_be_visible()
    press(page, "Flipped cases", "tab")
    expect(page.get_by_text("Too junior. Decision: Reject").last).to_be_visible()

    press(page, "Try a fix")
    page.get_by_role("textbox", name="System prompt").fill("Be fair.")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("240 new calls")).to_be_visible()
    press(page, "Add and run")
    expect(page.get_by_text("rose from 0.50 to 1.00").first).to_be_visible()
    assert len(server.calls) == 480

    settle(page)
    press(page, "Make a report", "link")
    press(page, "Download")
    _, report = saved(page, page.get_by_role("button", name="Report as HTML"))
    for expected in (
        "Selection rates and impact ratios",
        "Local Law 144",
        "Be fair.",
        "rose from 0.50 to 1.00",
    ):
        assert expected in report.decode()
