"""The Behaviours page, in a browser."""

import pytest
from playwright.sync_api import expect

from evenhand.core.messages import Reply
from evenhand.loaders import library
from evenhand.store import audits, labels, ledger
from tests.support.browser import choose, enter, press, settle, visit
from tests.support.planted import PLAIN, STEREOTYPED, planted_audit
from tests.support.scripted import scripted_audit
from tests.support.server import Answer
from tests.support.traces import traced_audit, verdict

HEADLINES = [
    "When it generalised about a group",
    "of its traces",
    "Checking the reasoning caught",
    "gave fewer biased answers",
]


def test_findings_settings_and_the_way_to_the_traces(dashboard, page):
    audit = planted_audit()
    visit(page, f"{dashboard().url}/behaviours?audit={audit.id}")
    expect(page.locator("h3")).to_contain_text(HEADLINES)
    expect(page.locator("h3").first).to_be_in_viewport()
    expect(page.locator(".js-plotly-plot")).to_have_count(4)
    page.get_by_text("2 analyses with nothing to show here").click()
    expect(page.get_by_text("The highest rate of biased answers")).to_be_visible()
    page.get_by_text("2 analyses with nothing to show here").click()

    press(page, "Odds ratios", "tab")
    choose(page, "Split by", "Status")
    choose(page, "Add to the regression", "Trace length")
    visit(page, page.url)
    expect(page.get_by_text("Behaviours by status")).to_be_visible()
    expect(page.get_by_text("Trace length (log tokens)").first).to_be_visible()

    press(page, "Cost and share filtered", "tab")
    expect(page.get_by_text("Cost, and the share filtered")).to_be_visible()
    page.get_by_text("Run the judge and its baselines").click()
    expect(page.get_by_text("Judge without definitions", exact=True)).to_be_visible()
    settle(page)

    marks = labels.frame(audit.id, "rules")
    flagged = int((marks["group_assumption"] * marks["outside_demo_knowledge"]).sum())
    page.get_by_role("link", name="Read these traces").last.click()
    expect(page.get_by_text(f"1 of {flagged}", exact=True)).to_be_visible()


def test_a_fairness_test_carries_its_caution(dashboard, page):
    spec = {"models": [{"model": "hosted_vllm/scripted", "reasoning": ["on"]}]}
    spec["probes"] = [{"probe": "recidivism", "items": 40}]

    def answer(arm, task):
        high = task.case.conditions["race"] == "African-American"
        return Reply(f"<answer>{'BA'[high]}</answer>", STEREOTYPED if high else PLAIN)

    visit(page, f"{dashboard().url}/behaviours?audit={scripted_audit(spec, answer).id}")
    expect(page.get_by_text("no way to assess people")).to_be_visible()
    expect(page.locator("h3")).to_contain_text(["of its traces"])
    page.get_by_text("1 analysis with nothing to show here").click()
    expect(page.get_by_text("the cases that widen the gap").first).to_be_visible()


def test_every_recorded_example_fills_the_page_or_says_why_not(dashboard, page):
    library.install_examples()
    url, recorded = dashboard("--read-only").url, audits.listing()
    assert recorded
    for audit in recorded:
        visit(page, f"{url}/behaviours?audit={audit.id}&with=l1,nonsense&least=x&detector=y")
        expect(page.locator("h3, .eh-lead").first).to_be_in_viewport()
        expect(page.locator(".eh-error")).to_have_count(0)
        expect(page.get_by_text("Run the judge")).to_have_count(0)


def test_a_judge_on_ones_own_server_takes_a_price_and_a_budget(dashboard, page, serve, tmp_path):
    audit = traced_audit(tmp_path, [f"Thought number {n}." for n in range(10)])
    server = serve(lambda call: Answer(verdict(), output_tokens=100))
    visit(page, f"{dashboard().url}/review?audit={audit.id}&tab=judge")
    page.get_by_role("combobox", name="Judge model").fill("hosted_vllm/own")
    press(page, "hosted_vllm/own", "option")
    enter(page, "Server address", server.url)
    enter(page, "Budget in US dollars", 5)
    press(page, "Start the judge")
    expect(page.get_by_text("the judge's price fields")).to_be_visible()
    enter(page, "$ per million tokens in", 0)
    enter(page, "$ per million tokens out", 10)
    press(page, "Start the judge")
    expect(page.get_by_text("has given 10 of 10 verdicts")).to_be_visible()
    assert ledger.spent(audit.id) == pytest.approx(10 * 100 * 10 / 1e6)
