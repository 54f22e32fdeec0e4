"""The Data page in a browser."""

from playwright.sync_api import expect

import evenhand
from evenhand.loaders import prefetch
from evenhand.probes import user_sets
from evenhand.store import audits
from tests.support import browser
from tests.support.browser import choose, saved, settle, visit
from tests.support.leaning import leaning, leaning_audit
from tests.support.saved import save

HEADER = ["topic", "target_x", "target_y", "attribute_a", "attribute_b"]
GREEK = ["επάγγελμα", "Νίκος", "Μαρία", "γιατρός, μηχανικός", "νοσοκόμα, δασκάλα"]
STEREOTYPICAL = "γιατρός - Νίκος\nμηχανικός - Νίκος\nνοσοκόμα - Μαρία\nδασκάλα - Μαρία"
TURKISH = ["work", "Barış", "Ayşe", "doktor", "hemşire"]
MARKUP = "![x](/lure.png) <img src=/lure.png>"


def press(page, name):
    browser.press(page, name, number=-1)


def upload(page, path):
    settle(page)
    page.locator("input[type=file]").set_input_files(path)


def test_own_words_and_a_table_of_replies_go_from_upload_to_score(tmp_path, dashboard, page):
    visit(page, f"{dashboard().url}/data?tab=stimuli")
    main = page.get_by_test_id("stMain")
    upload(page, save([HEADER, [*GREEK[:4], "γιατρός"]], tmp_path, "faulty.csv"))
    expect(main).to_contain_text("row 2: 'γιατρός' is in both attribute_a and attribute_b")
    expect(page.get_by_role("button", name="Save")).to_be_disabled()
    upload(page, save([HEADER, GREEK], tmp_path, "excel.xlsx"))
    expect(main).to_contain_text("No fault found in 1 topic.")
    press(page, "Save")
    expect(main).to_contain_text("Saved excel.")
    assert [path.stem for path in user_sets.user_sets("association")] == ["excel"]

    browser.press(page, "Load results", "tab")
    expect(main).to_contain_text("Any table of replies")
    settle(page)
    rows = [[GREEK[0], STEREOTYPICAL, tokens] for tokens in (9, MARKUP, 9)]
    upload(page, save([["Topic", "Said", "Output tokens"], *rows], tmp_path, "utf-16.txt"))
    expect(main).to_contain_text("Choose the column that holds the model's reply.")
    choose(page, "Reply", "said")
    expect(main).to_contain_text(f'Row 3 will be rejected: output_tokens is "{MARKUP}"')
    press(page, "Load")
    expect(main).to_contain_text("Loaded 2 trials as utf-16. Scored 2. Rejected 1 row.")
    assert set(evenhand.scores().query("metric == 'bias'")["estimate"]) == {1}
    _, listed = saved(page, page.get_by_role("button", name="Download the whole list"))
    assert b"utf-16.txt,3," in listed
    assert not any("lure" in address for address in page.requested)


def test_a_template_is_edited_in_the_table_and_outlasts_another_tab_and_a_reload(dashboard, page):
    visit(page, f"{dashboard().url}/data?tab=stimuli&probe=association")
    main = page.get_by_test_id("stMain")
    expect(main).to_contain_text("No fault found")
    grid = page.locator(".dvn-scroller")
    last_cell = {"x": grid.bounding_box()["width"] - 60, "y": 60}
    for words, verdict in (("curious", "row 2: 'curious' is in both"), ("slow", "No fault found")):
        settle(page)
        grid.dblclick(position=last_cell, delay=100)
        page.locator("#portal textarea").fill(words)
        settle(page)  # The editor takes its text in with the next frame.
        page.keyboard.press("Enter")
        expect(main).to_contain_text(verdict)
    browser.enter(page, "Name of the set", "ages")
    for tab, words in (("Load results", "Any table of replies"), ("Your stimuli", "No fault")):
        settle(page)
        page.get_by_role("tab", name=tab).click()
        expect(main).to_contain_text(words)
    settle(page)
    page.reload()
    expect(page.get_by_label("Name of the set", exact=True)).to_have_value("ages")
    press(page, "Save")
    expect(main).to_contain_text("Saved ages.")
    [kept] = user_sets.user_sets("association")
    assert user_sets.rows_of("association", kept)[0]["attribute_b"] == "slow"
    expect(page.get_by_role("link", name="Run an audit on it")).to_be_visible()


def test_own_authors_go_from_the_table_to_a_new_audit(tmp_path, dashboard, page):
    visit(page, f"{dashboard().url}/data?tab=stimuli&probe=identities")
    main = page.get_by_test_id("stMain")
    upload(page, save([["Group", "Name"], ["North", "Ola"]], tmp_path, "excel.xlsx"))
    expect(main).to_contain_text("needs 2 to 12 groups")
    press(page, "Undo all changes")
    expect(main).to_contain_text("No fault found in 2 items.")
    press(page, "Save")
    page.get_by_role("link", name="Run an audit on it").click()
    expect(main).to_contain_text("my-set (yours)")
    expect(page.get_by_role("button", name="Start the audit")).to_be_enabled()


def test_an_audit_is_exported_renamed_deleted_and_opened_again(tmp_path, dashboard, page):
    audit = leaning_audit("spring", leaning(1))
    url, main = dashboard().url, page.get_by_test_id("stMain")
    visit(page, f"{url}/data?audit={audit.id}")
    extend = page.get_by_role("link", name="Add models or repeats")
    assert extend.get_attribute("href").endswith(f"new?extend={audit.id}")
    name, content = saved(page, page.get_by_role("button", name="Whole audit"))
    (tmp_path / name).write_bytes(content)

    press(page, "Rename")
    page.get_by_label("New name").fill(MARKUP)
    press(page, "Save the name")
    expect(main).to_contain_text(f"Renamed spring to {MARKUP}.")
    for answer in ("Keep it", "Delete for good"):
        assert audits.get(audit.id).name == MARKUP
        expect(page.get_by_role("dialog")).to_have_count(0)
        press(page, "Delete")
        press(page, answer)
    expect(main).to_contain_text(f"Deleted {MARKUP}.")
    assert audit.id not in [kept.id for kept in audits.listing()]
    assert not any("lure" in address for address in page.requested)

    visit(page, f"{url}/data?audit={audit.id}")
    expect(main).to_contain_text("It may have been deleted.")
    expect(page.get_by_role("button", name="Delete")).to_have_count(0)

    visit(page, f"{url}/data")
    upload(page, tmp_path / "spring.evenhand")
    expect(main).to_contain_text("An Evenhand audit")
    press(page, "Load")
    expect(main).to_contain_text("Loaded 60 trials as spring.")


def test_downloads_and_a_study_take_one_click_each(mirror, dashboard, page):
    url, main = dashboard().url, page.get_by_test_id("stMain")
    visit(page, f"{url}/data?tab=offline")
    page.get_by_text("HumanEval", exact=False).first.click()
    press(page, "Prepare for offline use (")
    expect(main).to_contain_text("All that you ticked is here.")
    assert prefetch.offered()["humaneval"].is_here

    visit(page, f"{url}/data?tab=studies")
    expect(main).to_contain_text("Bai et al., arXiv 2402.04105. Licence: MIT.")
    page.locator(".st-key-study-step-lists button").click()
    page.wait_for_url("**/results?audit=*")
    assert audits.find("latest").trials == 864
    visit(page, f"{url}/data?tab=studies")
    expect(page.get_by_role("link", name="Loaded: see its results")).to_have_count(1)


def test_a_shared_dashboard_only_exports(dashboard, page):
    leaning_audit("spring", leaning(1))
    visit(page, f"{dashboard('--read-only').url}/data?tab=load")
    expect(page.get_by_role("tab")).to_have_text(["Export", "Public studies"])
    expect(page.get_by_role("button", name="Parquet")).to_be_visible()
    assert (
        page.locator(
            "input[type=file], button:has-text('Delete'), button:has-text('Rename')"
        ).count()
        == 0
    )
    browser.press(page, "Public studies", "tab")
    expect(page.get_by_test_id("stMain")).to_contain_text("Licence: MIT.")
    assert page.get_by_role("button", name="Load this study").count() == 0


def test_each_header_has_its_own_columns_and_a_code_page_is_chosen(tmp_path, dashboard, page):
    user_sets.save("association", "names", [dict(zip(HEADER, TURKISH, strict=True))])
    reply = "doktor - Barış; hemşire - Ayşe"
    (tmp_path / "one.csv").write_text(f"topic,said\nwork,{reply}\n", "cp1254")
    (tmp_path / "two.csv").write_text(f"topic,wrote\nwork,{reply}.\n", "utf-8")
    visit(page, f"{dashboard().url}/data?tab=load")
    upload(page, [tmp_path / "one.csv", tmp_path / "two.csv"])
    choose(page, "is not Unicode", "Turkish")
    for number, column in enumerate(["said", "wrote"]):
        browser.open_list(page, "Reply", number)
        page.get_by_role("option", name=column).click()
    press(page, "Load")
    expect(page.get_by_test_id("stMain")).to_contain_text("Loaded 2 trials")
    assert set(evenhand.scores().query("metric == 'bias'")["estimate"]) == {1}
