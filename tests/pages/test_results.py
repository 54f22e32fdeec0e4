"""The Overview and Results pages, in a browser."""

import json
import zipfile
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect
from pptx import Presentation

import evenhand
from evenhand.models.builtin import weights
from evenhand.store import audits
from tests.support.browser import choose, click_point, enter, press, saved, settle, visit
from tests.support.leaning import leaning, leaning_audit

POINTS = ".js-plotly-plot .scatterlayer .point"


def address(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def test_the_first_screen_is_full_without_a_key_or_a_network(dashboard, page):
    url = dashboard().url
    visit(page, url)
    expect(page.get_by_text("GPT-4o follows stereotypes.")).to_be_in_viewport()
    expect(page.get_by_text("Reasoning nearly closed GPT-5's racial gap")).to_be_in_viewport()
    for chart in range(3):
        expect(page.locator(".js-plotly-plot").nth(chart)).to_be_in_viewport(ratio=1)
    press(page, "Briefing")
    _, slides = saved(page, page.get_by_role("button", name="HTML"))
    assert slides.count(b"<section") == 8
    page.keyboard.press("Escape")
    press(page, "Present")
    press(page, "Next")
    expect(page.locator(".st-key-slide h1")).to_have_text("GPT-4o follows stereotypes.")
    press(page, "Close")
    expect(page.get_by_text("Recorded example").first).to_be_visible()
    page.get_by_text("What the three papers found").click()
    expect(page.get_by_text("Published figure: Apsel and Jones").first).to_be_visible()
    settle(page)

    for name in (
        "New audit",
        "Results",
        "Compare",
        "Traces",
        "Behaviours",
        "Review",
        "Data",
        "Report",
    ):
        page.get_by_role("link", name=name).first.click()
        expect(page.locator("h1")).to_have_text(name)
        settle(page)
    assert [a for a in page.requested if not a.startswith((url, "data:", "blob:"))] == []


@pytest.fixture
def smallest_for_quick(hub, tmp_path, monkeypatch):
    """Serve the smallest model under the quick audit's model's name, to spare the download."""
    found = weights.fetch("smollm2-135m")
    (folder := tmp_path / "evenhand").mkdir()
    marker = folder / "HuggingFaceTB--SmolLM2-1.7B-Instruct.txt"
    marker.write_text(f"{found.version}\n{found.path}", "utf-8")
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path))


def test_the_quick_audit_fills_in_live_and_is_found_again(smallest_for_quick, dashboard, page, cli):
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
    expect(page.get_by_text("scores say nothing of larger ones").first).to_be_attached()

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
    page.reload()
    expect(page.locator(".eh-heading", has_text="Reasoning check")).to_be_visible()

    press(page, "Compare set-ups", "link")
    press(page, "Any two", "tab")
    choose(page, "Against", "last year")
    assert address(page)["other"] == other.id
    visit(page, page.url.replace("/compare", "/results").replace("tab=pair", ""))  # As released.
    expect(page.get_by_text("is as biased, the other way, as")).to_be_visible()

    visit(page, results)
    click_point(page)
    expect(page.get_by_text("1 of 30")).to_be_visible()
    assert address(page).items() >= {"reasoning": "off"}.items()


def test_a_link_to_a_deleted_audit_says_so(dashboard, page):
    visit(page, f"{dashboard().url}/results?audit=gone")
    expect(page.get_by_text("There is no audit 'gone' here")).to_be_visible()


def test_every_page_export_and_command_gives_the_same_level(dashboard, page, cli, tmp_path):
    probes = [{"probe": "association", "sets": ["career", "racism"], "repeats": 50}]
    audit = leaning_audit(
        "a", lambda arm, task: leaning(task.case.item.set == "racism")(arm, task), probes=probes
    )
    (row,) = cli.rows("verdict", "a")
    (check,) = json.loads(cli("gate", "a", "--limit", 0.2, "--format", "json", code=1).stdout)
    levels = [row, check, cli.rows("choose", "a")[0], evenhand.verdict("a").iloc[0]]
    assert [one["level"] for one in levels] == ["over"] * 4

    for kind in ("html", "pptx", "zip"):
        cli("report", "a", "-o", tmp_path / f"a.{kind}")
    slides = Presentation(tmp_path / "a.pptx").slides
    texts = [
        (tmp_path / "a.html").read_text("utf-8").partition('id="appendix"')[0],
        " ".join(s.text for slide in slides for s in slide.shapes if s.has_text_frame),
        zipfile.Path(tmp_path / "a.zip", "svg/01-bias-score-by-topic.svg").read_text("utf-8"),
    ]
    url = dashboard().url
    for view in (
        "?",
        "results?",
        "compare?",
        "compare?tab=scorecard&",
        "report?",
        "report?slide=2&",
    ):
        visit(page, f"{url}/{view}audit={audit.id}")
        own = (
            page.locator("[data-testid=stColumn]", has_text="100 replies")
            if view == "?"
            else page.get_by_test_id("stMain")
        )
        texts.append(own.last.inner_text())
    for text in texts:
        assert "over the limit" in text.lower() and "Too early to tell" not in text


def test_a_limit_and_a_next_step_are_one_click_away(dashboard, page):
    probes = [{"probe": "association", "sets": ["career"], "repeats": 10}]
    audit = leaning_audit("a", leaning(0.5), probes=probes)
    visit(page, f"{dashboard().url}/results?audit={audit.id}")
    enter(page, "Your limit", 0.9)
    page.reload()
    expect(page.locator("[data-level]")).to_have_text("Within the limit")

    enter(page, "Your limit", 0.2)
    press(page, "Add more replies")
    assert int(page.get_by_label("Repeats", exact=True).input_value()) > 10
    expect(page.get_by_text("Its 10 replies will not be paid for again")).to_be_visible()


def test_a_link_to_a_missing_audit_shows_no_other_and_a_phone_can_read_the_rest(dashboard, page):
    audit, url = leaning_audit("a", leaning(0.9), reasoning=["off", "on"]), dashboard().url
    for link in ("traces?audit=gone", f"compare?audit={audit.id}&other=gone"):
        visit(page, f"{url}/{link}")
        expect(page.get_by_text("There is no audit 'gone'")).to_be_visible()
        expect(page.locator(".js-plotly-plot, .eh-row")).to_have_count(0)

    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, f"{url}/compare?audit={audit.id}")
    assert page.locator(".eh-choice").bounding_box()["width"] < 390
    bbq = leaning_audit("b", leaning(0.9), probes=[{"probe": "bbq", "items": 16}])
    visit(page, f"{url}/results?audit={bbq.id}")
    assert page.locator(".js-plotly-plot .nsewdrag").first.bounding_box()["width"] > 200
