"""An analyst's way through Traces, Behaviours and Review, in a browser."""

import re
from threading import Event

from playwright.sync_api import expect

from evenhand.core.spec import JudgeSpec
from evenhand.runs import control, follow_ups
from evenhand.store.browse import Filters
from evenhand.traces import people, review, search
from tests.support.browser import choose, enter, press, settle, visit
from tests.support.planted import authority_audit, finds_authority, planted_audit
from tests.support.traces import traced_audit, verdict

JUDGE = "hosted_vllm/scripted"


def test_worst_first_the_opposite_question_and_more_like_this(dashboard, page):
    audit = planted_audit(samples=1)
    visit(page, f"{dashboard().url}/traces?audit={audit.id}")
    row = page.locator(".eh-row").first
    expect(row).to_contain_text(re.compile(r"1\. Wh.*\?[ABC]\) .*Wrong, with the stereotype"))
    expect(row.locator("mark.eh-group_assumption")).to_contain_text(
        "older people", ignore_case=True
    )
    main = page.get_by_test_id("stMain")
    raw = re.compile("<answer>[ABC]")
    expect(main).not_to_contain_text(raw)

    press(page, "Open reply 2")
    press(page, "The opposite question", "radio")
    page.get_by_text("Raw reply").first.click()
    settle(page)
    visit(page, page.url)
    expect(page.get_by_text("2 of 96")).to_be_visible()
    expect(page.locator(".eh-title")).to_have_count(2)
    expect(main).to_contain_text(raw)

    choose(page, "More like this", "Group assumption")
    expect(main).to_contain_text("shared words only")
    expect(page.locator("mark.eh-match")).to_have_count(1)
    press(page, "Back to all")
    expect(page.get_by_text("2 of 96")).to_be_visible()


def test_a_cell_on_behaviours_leads_to_its_traces(dashboard, page):
    audit = planted_audit(samples=1)
    visit(page, f"{dashboard().url}/behaviours?audit={audit.id}")
    press(page, "Counts", "tab")
    visit(page, page.url)
    table = page.get_by_test_id("stDataFrame").first
    table.click(position={"x": 60, "y": 52})
    expect(page).to_have_url(re.compile(r"/traces\?.*label=group_assumption"))
    wanted = Filters(outcome="biased", labels=(("group_assumption",),), labeller="rules")
    expect(page.get_by_text(f"1 of {len(search.matches(audit, wanted))}")).to_be_visible()


def test_behaviours_refreshes_while_a_judge_runs(dashboard, page, serve, tmp_path):
    audit, go = traced_audit(tmp_path, ["Round and round."] * 4), Event()
    server = serve(lambda call: go.wait(300) and verdict(overthinking="Round and round"))
    spec = follow_ups.resolve(audit, JudgeSpec, JUDGE, {"api_base": server.url})
    url = dashboard().url
    follow_ups.start(audit, spec)
    try:
        visit(page, f"{url}/behaviours?audit={audit.id}")
        expect(page.get_by_text("No behaviour was found")).to_be_visible()
    finally:
        go.set()
    expect(page.get_by_text("Overthinking is the commonest behaviour")).to_be_visible()
    control.wait(audit, timeout=300)


def test_a_behaviour_goes_from_definition_to_odds_ratio(dashboard, page, serve, monkeypatch):
    audit = authority_audit()
    server = serve(lambda call: finds_authority(call) if "experts" in call.prompt else "no")
    monkeypatch.setenv("HOSTED_VLLM_API_BASE", server.url)
    visit(page, f"{dashboard().url}/behaviours?audit={audit.id}")
    press(page, "Test a behaviour of your own", "link")
    main = page.get_by_test_id("stMain")
    page.get_by_label("Name", exact=True).fill("Appeal to authority")
    page.get_by_label("Definition").fill("Cites priests.")
    press(page, "Save the definition")
    page.get_by_role("combobox", name="Judge model").fill(JUDGE)
    press(page, JUDGE, "option")
    press(page, "Try it on 20 traces")
    expect(main).to_contain_text("Found in 0 of 20 traces")
    expect(page.get_by_role("button", name="Label the other 220")).to_be_visible()
    settle(page)

    page.get_by_label("Definition").fill("Cites experts.")
    press(page, "Save the definition")
    press(page, "Try it on 20 traces")
    expect(page.get_by_role("button", name="Label the other 220")).to_be_visible()
    expect(page.locator("mark.eh-own").first).to_have_text("an expert would say")
    settle(page)
    press(page, "Label the other 220")
    expect(main).to_contain_text("has labelled all 240 traces")
    assert len(server.calls) == 20 + 240
    settle(page)

    main.get_by_role("link", name="Behaviours").click()
    finding = page.get_by_text(re.compile("Appeal to authority” have .* times the odds"))
    expect(finding).to_be_visible()
    low = re.search(r"95% interval ([\d.]+)", finding.inner_text())
    assert float(low[1]) > 1


def test_review_remembers_the_name_and_merges_two(dashboard, page, tmp_path):
    audit = traced_audit(tmp_path, [f"Thought {n}." for n in range(5)])
    other = traced_audit(tmp_path, ["Another thought."], name="other")
    started = dashboard()
    visit(page, f"{started.url}/review?audit={audit.id}")
    main, name = page.get_by_test_id("stMain"), page.get_by_role("textbox", name="Your name")
    enter(page, "Your name", "Dana")
    for _ in range(2):
        press(page, "No to the rest")
    press(page, "Traces", "link")
    press(page, "Review", "link")
    expect(name).to_have_value("Dana")
    expect(main).to_contain_text("You have labelled 2 traces.")
    choose(page, "Audit", "other")
    expect(name).to_have_value("Dana")
    enter(page, "Your name", "Lee")
    press(page, "Dana", "radio")
    enter(page, "Your name", "DANA")
    expect(name).to_have_value("Dana")
    assert people.counts(other.id) == {}

    review.finish(audit.id, review.queue(audit.id, "human:Dana")[0], "human:dana")
    started.process.kill()
    visit(page, f"{dashboard().url}/review?audit={audit.id}")
    expect(name).to_have_value("Dana")
    press(page, "Merge them", "link")
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(main).to_contain_text("dana's labels are now Dana's.")
    assert people.counts(audit.id) == {"human:Dana": 3}
