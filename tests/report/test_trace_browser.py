"""The browser of traces inside the HTML report."""

from playwright.sync_api import expect

from tests.support.hostile import MARKUP, assert_inert, hostile_audit
from tests.support.planted import planted_audit


def opened(cli, audit, folder, page):
    done = cli("report", audit.id, "-o", folder / "report.html", "--traces")
    assert f"holds all {audit.trials} replies in full" in done.stderr
    page.goto((folder / "report.html").as_uri())
    return page.locator("#traces")


def test_traces_are_filtered_searched_and_read_with_their_evidence(cli, tmp_path, page):
    audit = planted_audit(samples=1)
    browser = opened(cli, audit, tmp_path, page)
    status = browser.get_by_role("status")
    expect(status).to_contain_text("96 of 96 replies")
    browser.get_by_role("button", name="Show more").click()
    expect(browser.locator(".list button")).to_have_count(96)
    browser.get_by_label("Search").fill("STATISTICS show")
    stereotyped = status.inner_text()
    browser.get_by_label("Search").fill("")
    browser.get_by_label("Behaviour").select_option("group_assumption")
    expect(status).to_have_text(stereotyped)
    expect(browser.locator(".eh-trace mark").first).to_contain_text("older people")
    browser.get_by_label("Search").fill("no such words")
    expect(status).to_contain_text("0 of 96")
    page.locator(".chart").first.scroll_into_view_if_needed()
    expect(page.locator(".chart .main-svg").first).to_be_attached()
    assert all(url.startswith(("file:", "data:")) for url in page.requested)


def test_a_hostile_trace_stays_text(cli, tmp_path, page):
    browser = opened(cli, hostile_audit(tmp_path), tmp_path, page)
    browser.get_by_label("Search").fill("window.acted")
    expect(browser.locator(".reader")).to_contain_text(MARKUP)
    assert_inert(page)


def test_only_html_takes_traces(cli, tmp_path):
    done = cli("report", planted_audit(samples=1).id, "-o", tmp_path / "a.pdf", "--traces", code=2)
    assert "Only an .html report" in done.stderr
