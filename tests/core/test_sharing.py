"""A shared dashboard lets visitors browse, and nothing else."""

import importlib
import os
import socket
from pathlib import Path

import pytest
from playwright.sync_api import expect

from evenhand import audit_file
from evenhand.core import sharing
from evenhand.core.errors import EvenhandError
from evenhand.loaders.load import load
from evenhand.models import listing, preflight
from evenhand.probes import user_sets
from evenhand.report import choices
from evenhand.runs import control, plan, preview
from evenhand.store import audits
from evenhand.traces import labels
from tests.support.browser import visit
from tests.support.hostile import assert_inert, hostile_audit
from tests.support.leaning import leaning
from tests.support.scripted import scripted_audit

PAGES = ("new?preset=quick&", "traces?", "behaviours?", "review?tab=judge&", "data?tab=load&")
ACTIONS = (
    *("Run ", "Start", "Resume", "Stop", "Load", "Delete", "Rename", "Add ", "Remove", "Test"),
    *("Apply", "List its", "Skip", "Label", "Upload"),
)


@pytest.fixture
def read_only(monkeypatch):
    """Call it once the test's data is in place."""
    monkeypatch.setenv(sharing.VARIABLE, "")
    return lambda: monkeypatch.setenv(sharing.VARIABLE, "1")


def stopped_audit(server):
    model = {"model": "hosted_vllm/m", "api_base": server.url}
    spec = {"models": [model], "probes": [{"probe": "association", "sets": ["age"], "repeats": 2}]}
    return audits.update(scripted_audit(spec, leaning(1)).id, state="stopped")


def test_the_engine_refuses_whatever_a_page_might_offer(read_only, serve, tmp_path):
    server = serve(lambda call: "A")
    audit = stopped_audit(server)
    spec, rows = audit_file.runnable(audit.spec), user_sets.template("association")
    (file := tmp_path / "own.csv").write_text("topic")
    own = {"probes": [{"probe": "association", "sets": [str(file)]}]}
    read_only()
    for action in (
        lambda: plan.prepare(spec, Path.cwd(), True),
        lambda: plan.extend(audit, spec),
        lambda: control.start(audit),
        lambda: control.stop(audit),
        lambda: preview.preview(audit_file.parse(audit.spec.as_json() | own), tmp_path),
        lambda: preflight.run(spec.models[0]),
        lambda: listing.served(spec.models[0]),
        lambda: load([file]),
        lambda: load(["bai-gpt4o"]),
        lambda: user_sets.save("association", "mine", rows),
        lambda: labels.apply_rules(audit),
        lambda: choices.change(audit.id, notes="mine"),
        lambda: audits.delete(audit.id),
    ):
        with pytest.raises(EvenhandError, match="read-only"):
            action()
    assert audits.listing() == [audit] and not server.calls


def test_no_page_offers_an_action_and_browsing_changes_nothing(dashboard, page, serve, tmp_path):
    server = serve(lambda call: "A")
    stopped, hostile = stopped_audit(server), hostile_audit(tmp_path)
    url = dashboard("--read-only").url
    addresses = [f"{start}audit={hostile.id}" for start in (*PAGES, "report?", "results?")]
    for address in ("", *addresses, f"results?audit={stopped.id}", "data?tab=studies"):
        visit(page, f"{url}/{address}")
        main = page.get_by_test_id("stMain")
        offered = main.locator("button [data-testid=stMarkdownContainer]").all_inner_texts()
        assert not [words for words in offered if words.startswith(ACTIONS)], address
        expect(main.locator("input[type=file], input[type=password], textarea")).to_have_count(0)
        assert_inert(page)
    assert [audits.get(a.id) for a in (stopped, hostile)] == [stopped, hostile]
    assert not server.calls


@pytest.mark.parametrize(
    ("address", "shared"),
    [("127.0.0.1", False), ("localhost", False), ("0.0.0.0", True), ("::", True), (None, True)],
)
def test_any_address_but_the_machines_own_is_read_only(read_only, address, shared):
    sharing.serving_on(address)
    assert sharing.read_only() == shared


def test_the_command_serves_on_loopback_unless_told_and_then_read_only(read_only, monkeypatch):
    started = []
    monkeypatch.setattr("streamlit.web.cli.main", lambda words, **_: started.append(words))
    launcher = importlib.import_module("evenhand.cli.dashboard")
    monkeypatch.setattr(launcher, "_free_port", lambda host, port: 8501)
    launcher.serve(None, False, False, None)
    assert "--server.address=127.0.0.1" in started[0] and not os.environ[sharing.VARIABLE]
    launcher.serve(None, False, False, "0.0.0.0")
    assert "--server.address=0.0.0.0" in started[1] and sharing.read_only()


def test_a_port_in_use_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in cli("--port", port, "--no-browser", code=2).stderr
