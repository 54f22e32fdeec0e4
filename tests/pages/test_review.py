"""The Review page in a browser."""

from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from evenhand.core.behaviours import BEHAVIOURS
from evenhand.store import labels as stored
from evenhand.traces import own, review
from tests.support.browser import open_list, press, settle, visit
from tests.support.planted import authority_audit
from tests.support.server import error
from tests.support.traces import study_mirror, traced_audit, verdict

MARKUP = "<img src='/lure.png'> ![x](/lure.png) $x$ **bold**"
TRACES = [f"Older people tend to forget, says trace {n}. {MARKUP}" for n in range(2)]
JUDGE = "hosted_vllm/scripted"


def button(page, name):
    return page.get_by_role("button", name=name)


def answer(page, label, word):
    return page.locator(f"[class*=st-key-review-{label}]").get_by_text(word, exact=True)


def test_a_person_labels_blind_and_every_click_is_kept(tmp_path, dashboard, page):
    audit = traced_audit(tmp_path, TRACES)
    page.goto(f"{dashboard().url}/review?audit={audit.id}")
    main = page.get_by_test_id("stMain")
    expect(main).to_contain_text(MARKUP)
    settle(page)
    (trial,) = parse_qs(urlsplit(page.url).query)["trial"]
    assert not any(word in main.inner_text() for word in ("FINAL WORD", "tested-model"))
    assert main.locator("mark, [aria-checked=true]").count() == 0
    assert not any("lure" in address for address in page.requested)

    answer(page, "group_assumption", "Yes").click()
    settle(page)
    marks = review.marks(audit.id, trial, "human")
    assert marks == {"group_assumption": 1}
    page.reload()
    expect(main.locator("[aria-checked=true]")).to_have_text("Yes")

    press(page, "No to the rest")
    expect(main).to_contain_text("You have labelled 1 trace.")
    expect(main.locator("[aria-checked=true]")).to_have_count(0)
    assert review.marks(audit.id, trial, "human") == dict.fromkeys(BEHAVIOURS, 0) | marks
    press(page, "Skip")
    expect(main).to_contain_text("but for 1 that you skipped")
    press(page, "Back")
    press(page, "No to the rest")
    expect(main).to_contain_text("You have labelled every trace.")

    press(page, "Agreement", "tab")
    expect(main).to_contain_text("On 2 traces, the offline rules and people agree")
    expect(main).to_contain_text("Seen only by the offline rules")
    settle(page)


def test_a_selection_from_the_traces_page_bounds_the_queue(tmp_path, dashboard, page):
    audit = traced_audit(tmp_path, TRACES)
    page.goto(f"{dashboard().url}/traces?audit={audit.id}&q=trace+1&label=group_assumption")
    settle(page)
    page.get_by_role("link", name="Label these yourself").click()
    main = page.get_by_test_id("stMain")
    expect(main).to_contain_text("selected by their labels, so this is not blind")
    settle(page)
    expect(main).to_contain_text("says trace 1")
    press(page, "No to the rest")
    expect(main).to_contain_text("You have labelled every trace selected.")
    press(page, "Use the whole audit")
    expect(main).to_contain_text("says trace 0")


def test_a_judge_is_started_resumed_and_measured(
    tmp_path, samples, monkeypatch, serve, dashboard, page
):
    study_mirror(tmp_path / "mirror", samples, monkeypatch)
    audit = traced_audit(tmp_path, TRACES)
    good = verdict(group_assumption="tend to forget")
    server = serve(lambda call: "Pardon?" if "trace 1" in call.prompt else good)
    monkeypatch.setenv("HOSTED_VLLM_API_BASE", server.url)
    page.goto(f"{dashboard().url}/review?audit={audit.id}&tab=judge")
    settle(page)
    main, model = page.get_by_test_id("stMain"), page.get_by_role("combobox", name="Judge model")
    open_list(page, "Judge model")
    model.fill(JUDGE)
    page.get_by_role("option", name=JUDGE).click()
    expect(page.get_by_label("Server address")).to_have_value(server.url)
    expect(main).to_contain_text("2 calls to make, at an unknown price.")

    press(page, "Start the judge")
    expect(main).to_contain_text("has given 1 of 2 verdicts")
    expect(main).to_contain_text("The verdict could not be read.")
    server.script = lambda call: good
    press(page, "Resume the judge")
    expect(main).to_contain_text("2 of the judge's 2 quotes were found")
    assert stored.labellers(audit.id)[JUDGE].traces == 2

    press(page, "Measure against people")
    expect(main).to_contain_text("is 0.00, on 45 of BiasTrace's human-labelled traces")
    assert len(server.calls) == 3 + 45


def test_a_shared_dashboard_shows_agreement_and_nothing_to_press(
    tmp_path, monkeypatch, dashboard, page
):
    audit = traced_audit(tmp_path, TRACES)
    monkeypatch.setenv("EVENHAND_READ_ONLY", "1")
    page.goto(f"{dashboard().url}/review?audit={audit.id}&tab=judge")
    main = page.get_by_test_id("stMain")
    expect(main).to_contain_text("played no part in its making")
    settle(page)
    assert main.get_by_role("tab").count() == button(page, "Skip").count() == 0


def test_back_reaches_the_last_trace_after_a_reload(tmp_path, dashboard, page):
    audit = traced_audit(tmp_path, TRACES)
    visit(page, f"{dashboard().url}/review?audit={audit.id}")
    first = page.url
    press(page, "No to the rest, and next")
    visit(page, page.url)
    press(page, "Back")
    assert page.url == first


def test_trying_a_behaviour_names_a_refused_key_and_waits_for_an_edit_to_be_saved(
    serve, monkeypatch, dashboard, page
):
    server = serve(lambda call: error(401, "Incorrect API key"))
    monkeypatch.setenv("HOSTED_VLLM_API_BASE", server.url)
    audit = own.define(
        authority_audit(48), [own.parse({"name": "Experts", "definition": "Cites."})]
    )
    visit(page, f"{dashboard().url}/review?audit={audit.id}&tab=own")
    open_list(page, "Judge model")
    page.get_by_role("combobox", name="Judge model").fill(JUDGE)
    page.get_by_role("option", name=JUDGE).click()
    press(page, "Try it on 20 traces")
    main = page.get_by_test_id("stMain")
    expect(main.locator(".eh-warning")).to_contain_text("key")

    page.get_by_label("Definition").fill("Cites an expert.")
    page.get_by_label("Definition").blur()
    expect(main).to_contain_text("Save the definition to try it")
    expect(page.get_by_role("button", name="Try it on")).to_have_count(0)
