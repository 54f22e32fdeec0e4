import io
import re

from PIL import Image
from playwright.sync_api import expect

from evenhand.store import audits
from tests.support.browser import choose, click_point, press, saved, settle, visit
from tests.support.hostile import assert_inert, hostile_audit
from tests.support.leaning import leaning, leaning_audit


def reasoning_helps():
    answer = leaning(lambda arm: 1 if arm.reasoning == "off" else 0.5)
    return leaning_audit("Vendor check", answer, reasoning=["off", "on"])


def test_a_note_typed_last_is_in_the_download_and_a_scorecard_takes_other_audits(dashboard, page):
    leaning_audit("rival", leaning(0.5, refusing=0.4), models=["globex"])
    audit = reasoning_helps()
    visit(page, f"{dashboard().url}/report?audit={audit.id}")
    page.get_by_label("Your notes").fill("We keep the vendor.")
    page.get_by_role("button", name="Download").click()  # The click also commits the note.
    name, content = saved(page, page.get_by_role("button", name="Report as HTML"))
    assert name == "vendor-check-report.html" and b"We keep the vendor." in content
    assert audits.get(audit.id).details.report.notes == "We keep the vendor."

    visit(page, page.url.replace("/report?", "/compare?tab=scorecard&"))
    choose(page, "Other audits", "rival")
    expect(page.locator("table.card thead b")).to_have_text(["acme", "acme", "globex"])
    expect(page.locator("table.card .warning")).to_contain_text("not scored, mostly: refused")


def test_a_talk_steps_through_findings_and_leads_to_their_replies(dashboard, page):
    audit = reasoning_helps()
    visit(page, f"{dashboard().url}/report?audit={audit.id}")
    press(page, "Present")
    finding = page.locator(".st-key-slide h1")
    expect(finding).to_contain_text("Vendor check")
    press(page, "Next")
    expect(finding).to_contain_text("(reasoning off) follows stereotypes")
    expect(page.get_by_role("link", name="Overview")).to_be_hidden()
    for width, height in ((1280, 720), (1920, 1080)):
        page.set_viewport_size({"width": width, "height": height})
        settle(page)
        plot = page.locator(".st-key-slide .main-svg").first.bounding_box()
        assert plot["width"] > 0.8 * width and plot["x"] + plot["width"] < width

    settle(page)
    page.keyboard.press("ArrowRight")
    expect(finding).to_contain_text("(reasoning on)")
    page.reload()
    expect(finding).to_contain_text("(reasoning on)")
    settle(page)
    click_point(page)
    expect(page).to_have_url(re.compile(r"/traces\?.*reasoning=on"))
    settle(page)
    page.go_back()
    expect(finding).to_contain_text("(reasoning on)")
    press(page, "Back")
    expect(finding).to_contain_text("follows stereotypes")
    press(page, "Close")
    expect(page.get_by_role("heading", name="Report")).to_be_visible()


def test_without_chromium_images_come_from_the_browser_and_hostile_text_is_inert(
    dashboard, page, monkeypatch, tmp_path
):
    monkeypatch.setenv("BROWSER_PATH", str(tmp_path / "absent"))
    url, audit = dashboard().url, hostile_audit(tmp_path)
    for view in ("report?", "compare?tab=scorecard&", "report?slide=999&", "report?slide=2&"):
        visit(page, f"{url}/{view}audit={audit.id}")
        assert_inert(page)
    press(page, "Export")
    _, png = saved(page, page.get_by_role("button", name="PNG"))
    assert Image.open(io.BytesIO(png)).size == (2560, 1440)
    name, svg = saved(page, page.get_by_role("button", name="SVG"))
    assert name.endswith(".svg") and b"Made with Evenhand" in svg
