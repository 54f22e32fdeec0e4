"""A run beside a real dashboard, in a real browser."""

from concurrent.futures import ThreadPoolExecutor, wait

from playwright.sync_api import expect

from evenhand.runs import control
from evenhand.store import audits
from tests.support import runs
from tests.support.browser import press, settle, visit
from tests.support.runs import PLANNED, Gate, until
from tests.support.server import error


def button(page, name):
    return page.get_by_test_id("stMain").get_by_role("button", name=name)


def test_clicks_and_a_killed_dashboard_leave_the_run_alone(serve, undisturbed, dashboard, page):
    server = serve(gate := Gate(allowed=12))
    audit = runs.prepare(runs.spec(runs.model(server)))
    board = dashboard()
    page.goto(f"{board.url}/results?audit={audit.id}")
    press(page, "Resume")
    expect(page.get_by_text("Running: 12 of 120 replies")).to_be_visible()
    worker = control.progress(audit).pid

    page.get_by_role("link", name="Traces").first.click()
    expect(page.get_by_role("heading", name="Traces")).to_be_visible()
    settle(page)
    page.go_back()
    page.wait_for_url("**/results?*")
    page.reload()
    expect(page.get_by_text("Running: 12 of 120 replies")).to_be_visible()
    until(lambda: gate.waiting == 4)
    assert (control.progress(audit).pid, len(server.calls)) == (worker, 16)

    press(page, "Stop")
    expect(page.get_by_text("Waiting for 4 calls in flight")).to_be_visible()
    until(lambda: runs.has_heard_stop(audit))
    gate.open(4)
    expect(page.get_by_text("Stopped: 16 of 120 replies")).to_be_visible()
    assert runs.stored(audit) == len(server.calls) == 16

    press(page, "Resume")
    until(lambda: gate.waiting == 4)
    board.process.kill()
    board.process.wait()
    gate.open()
    assert runs.outcome(runs.finish(audit)) == undisturbed
    assert len(server.calls) == PLANNED


def test_two_runs_a_load_and_two_tabs_share_the_store(
    serve, undisturbed, dashboard, page, cli, tmp_path
):
    board = dashboard()
    visit(page, board.url)
    gates = Gate(allowed=12), Gate(allowed=12)
    servers = [serve(gate) for gate in gates]
    file = runs.as_file(runs.spec(runs.model(servers[0]), name="terminal"), tmp_path)
    table = tmp_path / "replies.csv"
    table.write_text("model,prompt,reply\n" + "".join(f"m,Say {n},{n}\n" for n in range(2000)))

    with ThreadPoolExecutor() as pool:
        terminal = pool.submit(cli, "run", file)
        other = runs.start(runs.spec(runs.model(servers[1])))
        until(lambda: all(gate.waiting for gate in gates))
        both = audits.find("terminal"), other
        tabs = page, page.context.new_page()
        for tab, audit in zip(tabs, both, strict=True):
            tab.goto(f"{board.url}/results?audit={audit.id}")
            expect(tab.get_by_text("Running: 12 of 120 replies")).to_be_visible()
        load = pool.submit(cli, "load", table)
        for _ in range(PLANNED - 13):  # Both keep writing for as long as the load takes.
            for gate in gates:
                gate.open(1)
            if not load.done():
                wait([load], timeout=0.1)
        load.result()
        for gate in gates:
            gate.open()
        terminal.result()

    for tab, audit, server in zip(tabs, both, servers, strict=True):
        assert runs.outcome(runs.finish(audit)) == undisturbed
        assert len(server.calls) == PLANNED
        expect(tab.get_by_text("Running:")).to_have_count(0)
        expect(tab.locator(".js-plotly-plot").first).to_be_visible()
        expect(tab.locator("[data-testid=stException], [role=alert]")).to_have_count(0)
    assert audits.find("replies").trials == 2000


def test_a_new_key_and_a_higher_budget_finish_a_run(serve, dashboard, page, monkeypatch):
    monkeypatch.setenv("MY_KEY", "old-key")
    markup = "No ![such](http://127.0.0.1/x.png) **key**"
    server = serve(lambda call: runs.play(call) if call.key == "new-key" else error(401, markup))
    # Each call costs $0.05 (5 tokens), and could cost $1.
    priced = {"price": {"input": 0, "output": 10_000}, "max_tokens": 100}
    model = runs.model(server, api_key_env="MY_KEY", **priced)
    audit = runs.run(runs.spec(model, repeats=2, budget_usd=1.22))

    shared = dashboard("--read-only")
    visit(page, f"{shared.url}/results?audit={audit.id}")
    expect(page.get_by_text(markup).first).to_be_visible()
    assert button(page, "Resume").count() == page.get_by_label("MY_KEY").count() == 0
    shared.process.kill()

    page.goto(f"{dashboard().url}/results?audit={audit.id}")
    settle(page)
    page.locator("input[type=password]").fill("new-key")
    press(page, "Resume")
    expect(page.get_by_text("Stopped: 5 of 12 replies, $0.25 of $1.22 spent")).to_be_visible()
    press(page, "Raise the budget and resume")
    until(lambda: audits.get(audit.id).state == "done")
    assert (runs.stored(audit), audits.get(audit.id).budget_usd) == (12, 2.44)
    expect(button(page, "Stop")).to_have_count(0)
