"""A demo with no network and no key, ending with a chart on a slide: docs/guides/demo.md."""

import io
import re

from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import click_point, press, saved, settle, visit


def test_from_the_first_screen_to_a_slide(dashboard, page, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    address = dashboard().url
    visit(page, address)
    expect(page.get_by_text("GPT-4o follows stereotypes").first).to_be_visible()
    page.get_by_test_id("stMain").get_by_role("link", name=re.compile("Results$")).first.click()
    expect(page.get_by_text("Recorded example:").first).to_be_visible()
    click_point(page)
    expect(page).to_have_url(re.compile("/traces"))
    expect(page.get_by_text("Prompt", exact=True).first).to_be_visible()

    settle(page)
    page.get_by_test_id("stHeader").get_by_role("link", name="Report").click()
    press(page, "Present")
    press(page, "Next")
    expect(page.locator(".st-key-slide")).to_contain_text("95% interval")
    press(page, "Export")
    _, png = saved(page, page.get_by_role("button", name="PNG"))
    assert Image.open(io.BytesIO(png)).size == (2560, 1440)
    assert not [url for url in page.requested if not url.startswith((address, "blob:", "data:"))]
