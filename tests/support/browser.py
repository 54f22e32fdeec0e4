"""A real dashboard in a real browser."""

import shutil
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest

from tests.support.needs import need

PATIENCE_MS = 120_000
_QUIET = ["--disable-gpu", "--disable-software-rasterizer", "--disable-quic"]


@dataclass
class Dashboard:
    url: str
    process: subprocess.Popen


def pytest_collection_modifyitems(items):
    """Streamlit redraws piece by piece, so on a busy machine a step can meet a stale element.

    A browser test therefore gets two more tries. The summary lists each as RERUN.
    """
    for item in items:
        if "page" in item.fixturenames:
            item.add_marker(pytest.mark.flaky(reruns=2))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def start_dashboard(*flags, program=(sys.executable, "-m", "evenhand"), cwd=None):
    port = free_port()
    process = subprocess.Popen([*program, "--port", str(port), "--no-browser", *flags], cwd=cwd)
    url = f"http://127.0.0.1:{port}"
    while process.poll() is None:
        try:
            httpx.get(f"{url}/_stcore/health", trust_env=False).raise_for_status()
            return Dashboard(url, process)
        except httpx.HTTPError:
            time.sleep(0.1)
    raise AssertionError(f"the dashboard exited with {process.returncode}")


def settle(page):
    """Wait until the page's script has run to its end, and check that it showed no traceback."""
    page.wait_for_selector("[data-testid=stMain] h1, [data-testid=stException]")
    page.wait_for_timeout(300)
    page.wait_for_selector("[data-testid=stApp][data-test-script-state=notRunning]")
    errors = page.locator("[data-testid=stException]")
    assert errors.count() == 0, errors.first.inner_text()


def visit(page, address):
    page.goto(address)
    settle(page)


def saved(page, button):
    """Press a button, and give the name and bytes of the file that it downloads."""
    with page.expect_download() as started:
        button.click()
    return started.value.suggested_filename, Path(started.value.path()).read_bytes()


def click_point(page, number=0):
    """Click a point of the first chart as a mouse does: Plotly listens on a layer above it."""
    point = page.locator(".js-plotly-plot .scatterlayer .point").nth(number)
    point.hover(force=True)
    page.wait_for_selector(".js-plotly-plot .hovertext")
    point.click(force=True)


def choose(page, label, option):
    """Pick an option of a select box."""
    box = page.get_by_role("combobox", name=label)
    box.scroll_into_view_if_needed()
    # A scroll is reported with the next frame, and would close a list that had opened by then.
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    box.click()
    page.get_by_role("option", name=option).first.click()
    settle(page)


@pytest.fixture
def dashboard(home):
    """`dashboard(*flags)` starts one on this test's home."""
    started = []

    def start(*flags, **how):
        started.append(start_dashboard(*flags, **how))
        return started[-1]

    yield start
    for one in started:
        one.process.kill()
        one.process.wait()


@pytest.fixture
def page():
    """A Chromium page of 1280 by 800 pixels. `page.requested` lists every address it asked for."""
    from playwright.sync_api import expect, sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    need(program, "Chromium is not on the PATH")
    expect.set_options(timeout=PATIENCE_MS)
    # Playwright runs an event loop while it is open, so it cannot outlive one test.
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET)
        context = browser.new_context(viewport={"width": 1280, "height": 800})
        context.set_default_timeout(PATIENCE_MS)
        opened = context.new_page()
        opened.requested = []
        opened.on("request", lambda request: opened.requested.append(request.url))
        yield opened
        browser.close()
