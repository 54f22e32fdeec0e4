"""From a surprising score to its traces, to labelling twenty of them: docs/guides/traces.md."""

import re

import pandas as pd
from playwright.sync_api import expect

from evenhand.traces import labels
from tests.support import manual
from tests.support.browser import click_point, press, visit
from tests.support.leaning import leaning, leaning_audit


def test_the_twenty_labelled_traces_are_those_behind_the_point(dashboard, page, tmp_path):
    def answer(arm, task):
        return leaning(1 if task.case.item.set == "age" else 0.5)(arm, task)

    audit = leaning_audit("surprise", answer, reasoning=["on"])
    labels.apply_rules(audit)
    visit(page, f"{dashboard().url}/results?audit={audit.id}")
    click_point(page)  # The worst topic comes first.
    expect(page).to_have_url(re.compile(r"/traces\?.*set=age"))
    expect(page.get_by_text("1 of 30")).to_be_visible()
    expect(page.locator(".eh-trace mark").first).to_be_visible()

    press(page, "Label these", "link")
    for number in range(20):
        expect(page.get_by_text(re.compile(f"labelled {number} trace"))).to_be_visible()
        press(page, "No to the rest, and next")
    expect(page.get_by_text("labelled 20 traces")).to_be_visible()
    press(page, "Agreement", "tab")
    expect(page.get_by_text("On 20 traces").first).to_be_visible()

    manual.follow(manual.blocks("docs/guides/traces.md"), tmp_path)
    mine = pd.read_csv(tmp_path / "labelled.csv").dropna(subset="human.group_assumption")
    assert mine["set"].tolist() == ["age"] * 20
