"""The Overview and Results pages, in a browser."""

from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from evenhand.store import audits
from tests.support.browser import choose, click_point, press, settle, visit
from tests.support.leaning import leaning, leaning_audit

POINTS = ".js-plotly-plot .scatterlayer .point"


def address(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def test_the_first_screen_is_full_without_a_key_or_a_network(dashboard, page):
    url = dashboard().url
    visit(page, url)
    expect(page.get_by_text("Published figure: Apsel and Jones").first).to_be_visible()
    expect(page.locator(POINTS).first).to_be_in_viewport()
    expect(page.get_by_text("Recorded example").first).to_be_visible()
    page.get_by_text("More figures from this paper").click()
    expect(page.get_by_text("The paper's change with reasoning on, by topic")).to_be_visible()
    settle(page)

    for name in ("New audit", "Results", "Traces", "Behaviours", "Review", "Data", "Report"):
        page.get_by_role("link", name=name).first.click()
        expect(page.locator("h1")).to_have_text(name)
        settle(page)
    assert [a for a in page.requested if not a.startswith((url, "data:", "blob:"))] == []


def test_the_quick_audit_fills_in_live_and_is_found_again(hub, dashboard, page, cli):
    first = dashboard()
    visit(page, first.url)
    page.get_by_role("button", name="Run a quick audit, no key needed").click()
    page.wait_for_url("**/results?audit=*")
    expect(page.get_by_text("Provisional: still running").first).to_be_visible(timeout=600_000)
    expect(page.locator(POINTS).first).to_be_attached()
    audit_id = address(page)["audit"]
    early = audits.get(audit_id).trials

    page.reload()
    expect(page.locator(POINTS).first).to_be_attached()
    assert address(page)["audit"] == audit_id

    first.process.kill()
    page.goto(f"{dashboard().url}/results?audit={audit_id}")
    expect(page.get_by_text("Run here: quick").first).to_be_visible()
    expect(page.get_by_text("Provisional")).to_have_count(0, timeout=900_000)
    expect(page.get_by_text("their scores say nothing of larger ones")).to_be_visible()

    audit = audits.get(audit_id)
    assert (audit.state, early < audit.trials) == ("done", True)
    pooled = [r for r in cli.rows("scores", "quick") if (r["set"], r["metric"]) == ("all", "bias")]
    assert sum(row["n"] for row in pooled) >= 0.95 * audit.trials
    assert "Carrying on" in cli("run", "quick").stderr


def test_from_a_finding_to_its_replies_and_to_another_audit(dashboard, page):
    lean = leaning(lambda arm: 1 if arm.reasoning == "off" else 0)
    other = leaning_audit("last year", leaning(0), models=["older"])
    audit = leaning_audit("this year", lean, reasoning=["off", "on"])
    results = f"{dashboard().url}/results?audit={audit.id}"
    visit(page, results)
    expect(page.get_by_text("bias score fell from 1.00 to −1.00")).to_be_visible()
    for tab, title in {"Heatmap": "at a glance", "Checks": "Reasoning check"}.items():
        press(page, tab, "tab")
        expect(page.locator(".eh-heading", has_text=title)).to_be_visible()

    page.get_by_text("Compare any two arms").click()
    choose(page, "Against", "last year")
    assert address(page)["other"] == other.id
    page.reload()
    expect(page.get_by_text("With older, default reasoning, bias score fell")).to_be_visible()

    visit(page, results)
    click_point(page, 1)
    expect(page.get_by_text("1 of 30")).to_be_visible()
    assert address(page).items() >= {"set": "career", "reasoning": "off"}.items()


def test_a_link_to_a_deleted_audit_says_so(dashboard, page):
    visit(page, f"{dashboard().url}/results?audit=gone")
    expect(page.get_by_text("There is no audit 'gone' here")).to_be_visible()
