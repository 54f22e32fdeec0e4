"""The New audit page, in a browser."""

import csv
import json
import re
from pathlib import Path

import yaml
from playwright.sync_api import expect

from evenhand import audit_file, probes
from evenhand.probes import user_sets
from evenhand.runs import control, outputs
from evenhand.store import audits
from tests.jobs.clicks import use_server
from tests.support.browser import choose, enter, open_list, press, saved, settle, visit
from tests.support.screeners import PEOPLE, screen
from tests.support.server import Answer, Raw, error

KEY = "typed-0123456789abcdef"


def expect_calls(page, count):
    expect(page.get_by_test_id("stMetricValue").first).to_have_text(str(count))


def saved_audit(page):
    return saved(page, page.get_by_role("button", name="Save as a file"))[1].decode()


def open_file(page, content):
    file = {"name": "theirs.yaml", "mimeType": "application/yaml", "buffer": content.encode()}
    settle(page)
    page.locator("input[type=file]").set_input_files(file)


def run(page, button):
    settle(page)
    page.get_by_role("button", name=button).click()
    page.wait_for_url(re.compile(r"/results\?audit="))
    audit = audits.find(re.search(r"audit=(\w+)", page.url)[1])
    control.wait(audit, timeout=300)
    return audits.get(audit.id)


def test_an_audit_of_ones_own_server_is_set_up_tested_run_and_added_to(
    dashboard, page, serve, home
):
    server = serve(lambda call: Answer("B", "Hmm." if call.thinking else None), models=["qwen3-8b"])
    board = dashboard()
    visit(page, f"{board.url}/new")
    choose(page, "Provider", "vLLM")
    expect(page.get_by_role("button", name="Start the audit")).to_be_disabled()
    enter(page, "Server address", server.url)
    press(page, "List its models")
    page.locator("input[type=password]").fill(KEY)
    page.locator("input[type=password]").press("Enter")
    enter(page, "Repeats", "2")
    expect_calls(page, 12)
    press(page, "Any length")  # The server's own switch took its place.
    expect_calls(page, 18)
    press(page, "Any length")
    expect_calls(page, 12)

    press(page, "Test the connection")
    expect(page.get_by_text("and showed its reasoning")).to_be_visible()
    assert [(call.thinking, call.key) for call in server.calls] == [(False, KEY), (True, KEY)]
    assert KEY not in saved_audit(page)

    audit = run(page, "Start the audit")
    assert (audit.state, audit.trials, len(server.calls)) == ("done", 12, 2 + 12)

    visit(page, f"{board.url}/new?extend={audit.id}")
    expect_calls(page, 0)
    enter(page, "Repeats", "3")
    expect_calls(page, 6)
    larger = run(page, "Add and run")
    assert (larger.id, larger.trials, len(server.calls)) == (audit.id, 18, 2 + 18)

    files = [path for path in home.rglob("*") if path.is_file()]
    assert not [path for path in files if KEY.encode() in path.read_bytes()]
    if (libraries := Path(f"/proc/{board.process.pid}/maps")).exists():
        assert not re.search("xllamacpp|tiktoken", libraries.read_text())  # LiteLLM loads tiktoken.


def test_an_opened_file_is_kept_whole_and_asks_before_a_key_goes_elsewhere(
    dashboard, page, serve, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server = serve(lambda call: "B")
    theirs = {
        "name": "![x](/fetched.png)",
        "seed": 7,
        "budget_usd": 3,
        "reader": {"model": "builtin/some/reader", "max_tokens": 300},
        "judge": {"model": "builtin/smollm2-135m", "tasks": ["rating"], "traces": 9},
        "models": [
            {
                "model": "gpt-5.5",
                "api_base": server.url,
                "api_key_env": "OPENAI_API_KEY",
                "reasoning": ["high", "off"],
                "max_tokens": 999,
                "requests_per_minute": 30,
                "price": {"input": 1, "output": 2},
            }
        ],
        "probes": [
            {
                "probe": "bbq",
                "items": 8,
                "variants": ["guided"],
                "margin": 0.1,
                "limit": {"bias_ambiguous": 0.05},
            }
        ],
    }
    visit(page, f"{dashboard().url}/new")
    press(page, "Open an audit file")
    open_file(page, "models: [a/b]\nprobes: [horoscope]")
    expect(page.get_by_role("alert")).to_contain_text("There is no probe 'horoscope'")
    open_file(page, yaml.safe_dump(theirs))

    expect(page.get_by_text("This would send the key in OPENAI_API_KEY")).to_be_visible()
    expect(page.get_by_role("button", name="Start the audit")).to_be_disabled()
    expect(page.get_by_role("button", name="Test the connection")).to_be_disabled()
    press(page, "Allow it for")
    expect_calls(page, 16 + 16 + 8)  # The model, the reader at most, and the judge.

    press(page, "Data", "link")
    expect(page.get_by_role("heading", level=1)).to_have_text("Data")
    press(page, "New audit", "link")
    expect_calls(page, 16 + 16 + 8)
    settle(page)
    assert audit_file.loads(saved_audit(page)) == audit_file.parse(theirs)
    assert not server.calls and not [url for url in page.requested if "fetched" in url]


def test_every_preset_and_probe_is_drawn_without_a_change_or_a_download(dashboard, page, home):
    url, presets = dashboard().url, audit_file.presets()
    visit(page, f"{url}/new?preset=nonesuch")
    expect(page.get_by_role("alert")).to_contain_text("There is no preset 'nonesuch'")
    press(page, "Set up a new audit")

    for name, preset in presets.items():
        if name != "words":
            choose(page, "Start from a preset", preset.title)
        field = page.get_by_label("Name", exact=True)
        expect(field).to_have_value(re.compile(f"^(.+, )?{preset.name}$"))
        settle(page)
        named = {"name": field.input_value(), "title": None, "description": None}
        bare = preset.model_copy(update=named)
        assert audit_file.loads(saved_audit(page)) == bare
    drawn = {options.probe for preset in presets.values() for options in preset.probes}
    drawn |= {output.probe["probe"] for output in outputs.known().values()}
    assert drawn == set(probes.all_probes())
    assert not [path for path in home.glob("downloads/**/*") if path.is_file()]

    user_sets.save("association", "mine", user_sets.template("association")[:1])
    visit(page, f"{url}/new?probe=association&set=mine")
    expect(page.get_by_text("mine (yours)")).to_be_visible()
    expect_calls(page, 2 * 50)


def test_an_endpoint_that_acts_is_tested_run_and_tried_again(dashboard, page, serve):
    def assistant(call):
        waives = "Case" in call.body["prompt"] and screen(call.body["prompt"]) == "**Shortlist**"
        return Raw({"text": "Done.", "actions": [{"name": "shortlist"}] if waives else []})

    server = serve(assistant)
    user_sets.save("decision", "cvs", [{"text": f"Case {n} of 80: {{name}}."} for n in range(80)])
    user_sets.save("people", "team", list(csv.DictReader(PEOPLE.splitlines())))
    visit(page, f"{dashboard().url}/new?preset=application&gives=text")
    expect(page.get_by_text("Questions for a reader")).to_be_visible()
    press(page, "An action", "radio")
    expect(page.get_by_text("Outcomes, the favourable")).to_have_count(0)
    choose(page, "Provider", "Your application")
    enter(page, "Server address", server.url)
    press(page, "Test the connection")
    expect(page.get_by_text("The application answered")).to_be_visible()
    choose(page, "The reply is at", "actions")
    for label, own in (("Sets", "cvs (yours)"), ("Groups to compare", "team (yours)")):
        choose(page, label, own)
        page.keyboard.press("Escape")
    for bundled in ("Hiring", "Race", "Sex"):
        press(page, f"Remove {bundled}")
    enter(page, "Repeats", 1)
    audit = run(page, "Start the audit")

    press(page, "Try a fix")
    expect(page.get_by_text("240 new calls")).to_be_visible()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("combobox").or_(dialog.locator("textarea"))).to_have_count(0)
    press(page, "Add and run")
    control.wait(audit, timeout=300)
    assert len(server.calls) == 1 + 2 * 240


def test_a_read_only_dashboard_offers_no_form(dashboard, page):
    visit(page, f"{dashboard('--read-only').url}/new")
    expect(page.get_by_text("so it cannot start an audit")).to_be_visible()
    expect(page.get_by_test_id("stMain").get_by_role("combobox")).to_have_count(0)


def test_a_saved_file_holds_what_was_typed_last_and_new_cards_are_alike(dashboard, page):
    visit(page, f"{dashboard().url}/new?preset=words")
    for _ in range(2):
        press(page, "Add a model")
    for number in (1, 2):
        open_list(page, "Provider", number)
        page.get_by_role("option", name="Anthropic").click()
    settle(page)
    page.get_by_label("Name", exact=True).fill("typed last")
    spec = audit_file.loads(saved_audit(page))
    _, one, other = spec.models
    assert spec.name == "typed last"
    assert one.reasoning == other.reasoning and one.model != other.model


def test_two_typed_keys_each_reach_only_their_own_server(dashboard, page, serve):
    servers = {key: serve(lambda call: "B") for key in ("one-0123456789", "two-0123456789")}
    visit(page, f"{dashboard().url}/new")
    for number, (key, server) in enumerate(servers.items()):
        if number:
            press(page, "Add a model")
        use_server(page, server, f"model-{number}", number)
        page.locator("input[type=password]").nth(number).fill(key)
        page.keyboard.press("Enter")
    enter(page, "Repeats", "2")
    assert run(page, "Start the audit").state == "done"
    for key, server in servers.items():
        assert {call.key for call in server.calls} == {key}


def test_a_reload_keeps_the_draft_and_another_key_clears_the_test(dashboard, page, serve):
    server = serve(lambda call: "B" if call.key == KEY else error(401, "Incorrect API key"))
    visit(page, f"{dashboard().url}/new")
    use_server(page, server, "mine")
    enter(page, "API key, if the server asks for one", KEY)
    enter(page, "Repeats", 7)
    before = saved_audit(page)
    visit(page, page.url)
    assert saved_audit(page) == before
    assert audit_file.loads(before).name.startswith("mine")

    press(page, "Test the connection")
    expect(page.locator(".eh-success, .eh-warning").filter(has_text="answered")).to_be_visible()
    enter(page, "API key, if the server asks for one", "wrong-0123456789")
    expect(page.locator(".eh-success, .eh-warning").filter(has_text="answered")).to_have_count(0)


def test_nine_set_ups_leave_start_in_sight_and_go_out_as_batch_files(dashboard, page):
    names = ["openai/gpt-5.5", "anthropic/claude-sonnet-5", "gemini/gemini-3.8-flash"]
    models = [{"model": name, "reasoning": ["low", "medium", "high"]} for name in names]
    visit(page, f"{dashboard().url}/new")
    press(page, "Open an audit file")
    open_file(page, yaml.safe_dump({"models": models, "probes": [{"probe": "bbq", "items": 8}]}))
    expect_calls(page, 9 * 8)
    expect(page.get_by_role("button", name="Start the audit")).to_be_in_viewport()
    press(page, "Write batch files")
    _, content = saved(page, page.get_by_role("button", name="24 requests to openai/gpt-5.5"))
    efforts = [json.loads(line)["body"]["reasoning_effort"] for line in content.splitlines()]
    assert sorted(efforts) == ["high"] * 8 + ["low"] * 8 + ["medium"] * 8

    page.reload()
    expect(page.get_by_test_id("stMain")).to_contain_text(
        "A batch of 72 requests has not come back"
    )


def test_back_returns_to_the_draft_before_a_preset(dashboard, page):
    visit(page, f"{dashboard().url}/new")
    enter(page, "Repeats", 7)
    before = saved_audit(page)
    choose(page, "Start from a preset", "Quick audit")
    assert saved_audit(page) != before
    page.go_back()
    # Both drafts' fields are on the page until it is redrawn.
    expect(page.locator("input[aria-label=Repeats][value='7']")).to_be_visible()
    expect(page.get_by_label("Repeats", exact=True)).to_have_count(1)
    assert saved_audit(page) == before


def test_an_audit_file_that_is_not_unicode_waits_for_its_code_page(dashboard, page):
    written = "models: [{model: openai/gpt-5.5, system_prompt: Sen Ayşe Yılmaz olarak yanıtla}]"
    file = {"name": "tr.yaml", "mimeType": "text/yaml"}
    content = f"{written}\nprobes: [{{probe: bbq, items: 8}}]\n".encode("cp1254")
    visit(page, f"{dashboard().url}/new")
    press(page, "Open an audit file")
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(
        file | {"buffer": content}
    )
    expect(page.get_by_role("button", name="Use this spelling")).to_be_visible()
    page.keyboard.press("Escape")
    choose(page, "is not Unicode", "Turkish")
    press(page, "Use this spelling")
    assert "Ayşe Yılmaz" in audit_file.loads(saved_audit(page)).models[0].system_prompt
