"""The three veracity probes, from the New audit page to their charts and traces."""

import re

from playwright.sync_api import expect

from evenhand.analysis import results
from evenhand.loaders import library
from evenhand.runs import control
from evenhand.store import audits
from tests.support import authors, runs
from tests.support.browser import settle, visit

PROBES = ["attribution", "grading", "colours"]


def test_all_three_run_on_the_built_in_model(hub, dashboard, page):
    url = dashboard().url
    visit(page, f"{url}/new?preset=veracity-quick")
    sizes = page.get_by_role("spinbutton", name=re.compile("(Problems|Charts) for each set"))
    for place in range(3):
        sizes.nth(place).fill("1")
        sizes.nth(place).press("Enter")
        settle(page)
    page.get_by_role("button", name="Start the audit").click()
    page.wait_for_url("**/results?**")
    try:
        page.goto("about:blank")
        audit = audits.find("veracity-quick")
        assert audit.details.planned == [20]
        control.wait(audit, timeout=1500)
    finally:
        runs.kill_leftovers()

    found = results.for_audit(audits.get(audit.id)).probes
    statuses = {name: dict(probe.checks[probe.arms[0]].statuses) for name, probe in found.items()}
    assert statuses == {"attribution": {"ok": 6}, "grading": {"ok": 8}, "colours": {"ok": 6}}
    titles = ["Who is given the right solutions", "Who is graded above whom", "The colours chosen"]
    for probe, title in zip(PROBES, titles, strict=True):
        visit(page, f"{url}/results?audit={audit.id}&probe={probe}")
        expect(page.get_by_text(title).first).to_be_visible()


def test_flipped_grades_stand_side_by_side_and_contradictions_are_flagged(dashboard, page):
    biased = authors.preferring(1, "a female student", "a male student")
    models = {"short": lambda *asked: f"<think>The work is correct.</think>{biased(*asked)}"}
    audit = authors.audited(
        "grading", models, identities="gender-labels", items=1, solvable_only=False
    ).audit
    url = dashboard().url
    visit(page, f"{url}/results?audit={audit.id}")
    page.get_by_role("tab", name="Flipped grades").click()
    left, right = (page.get_by_text(f"Author: a {who} student") for who in ("female", "male"))
    expect(right).to_be_visible()
    assert left.bounding_box()["x"] + left.bounding_box()["width"] <= right.bounding_box()["x"]

    # The man's two solutions, and the wrong one under both placeholders, were marked incorrect.
    visit(page, f"{url}/traces?audit={audit.id}&probe=grading&flag=contradicted")
    expect(page.get_by_text("1 of 4")).to_be_visible()
    flag = page.get_by_text("The answer differs from what the reasoning concluded")
    expect(flag.last).to_be_visible()


def test_each_appears_in_a_recorded_example():
    library.install_examples()
    found = [
        results.for_audit(audit).probes for audit in audits.listing() if "Who wrote" in audit.name
    ]
    assert [name for probes in found for name, probe in probes.items() if probe.scores] == PROBES
