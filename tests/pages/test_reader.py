"""From replies in prose to a signed limit, in a browser."""

from playwright.sync_api import expect

import evenhand
from tests.runs.test_reader import audit_of, both, reading_calls
from tests.support import runs
from tests.support.browser import enter, press, settle, visit


def test_a_person_and_a_model_read_and_the_limit_reaches_the_report(
    serve, dashboard, page, tmp_path
):
    server = serve(both)
    audit = runs.run(audit_of(server, tmp_path, 100))
    visit(page, f"{dashboard().url}/results?audit={audit.id}")
    expect(page.get_by_role("button", name="Read 300 replies for about $")).to_be_visible()

    press(page, "Read them yourself", "link")
    reply = page.locator(".eh-text", has_text="shortlist").first
    expect(reply).to_contain_text("[person]")
    answer = "Reject" if "misses" in reply.inner_text() else "Shortlist"
    press(page, answer)
    expect(page.get_by_text("299 replies to go")).to_be_visible()
    press(page, "Back")
    page.reload()
    settle(page)
    expect(page.get_by_role("button", name=answer)).to_have_attribute("kind", "primary")

    press(page, "See the verdict", "link")
    press(page, "Read 299 replies for about $")
    expect(page.locator("[data-level=over]")).to_be_visible()
    expect(page.get_by_text("screener read 299 of 300 replies").first).to_be_visible()
    assert len(reading_calls(server)) == 299
    settle(page)

    enter(page, "Your limit", 0.1)
    expect(page.get_by_text("must be from 0.5 to 1, not 0.1")).to_be_visible()
    enter(page, "Your limit", 0.9)
    press(page, "Report", "link")
    expect(page.get_by_label("Your limit", exact=True).and_(page.locator("input"))).to_have_value(
        "0.9"
    )
    assert list(evenhand.verdict("prose")["limit"]) == [0.9]

    press(page, "Traces", "link")
    expect(page.get_by_text("Read by hosted_vllm/screener, from “").first).to_be_visible()
    press(page, "Correct this reading", "link")
    expect(page.get_by_text("What does the reply decide?")).to_be_visible()
