"""A real dashboard in a real browser."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest

from tests.support.needs import need

PATIENCE_MS = 120_000
_QUIET = ["--disable-gpu", "--disable-software-rasterizer", "--disable-quic"]
# Where the elements are, or false while Streamlit or Plotly has still to draw one.
_LAYOUT = """() => !document.querySelector(`
    [data-testid=stApp]:not([data-test-script-state=notRunning]),
    [data-testid=stSkeleton], [data-testid=stPlotlyChart]:not(:has(.main-svg))
`) && JSON.stringify(
    [...document.querySelectorAll("[data-testid=stElementContainer], .main-svg")]
        .map(element => element.getBoundingClientRect())
)"""


@dataclass
class Dashboard:
    url: str
    process: subprocess.Popen


class ScriptRuns:
    """Follows a page's WebSocket, to know whether a run that it has asked for is still to end.

    The page's own `notRunning` state cannot tell: it also holds between a click and the run.
    """

    def __init__(self, page):
        self.state = "idle"
        page.on("websocket", self._connected)

    def _connected(self, connection):
        self.state = "requested"
        connection.on("framesent", self._sent)
        connection.on("framereceived", self._received)

    def _sent(self, frame):
        from streamlit.proto.BackMsg_pb2 import BackMsg

        message = BackMsg.FromString(frame)
        if message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun:
            self.state = "requested"

    def _received(self, frame):
        from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

        message = ForwardMsg.FromString(frame)
        if message.HasField("new_session") and self.state == "requested":
            self.state = "running"
        elif message.HasField("script_finished") and self.state == "running":
            interrupted = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
            self.state = "requested" if interrupted else "idle"


@contextmanager
def reserved_port():
    """Bind a free port without listening, so that nobody is given it while a server starts."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        port = holder.getsockname()[1]
        if sys.platform != "linux":  # Only Linux lets the server bind beside it.
            holder.close()
        yield port


def start_dashboard(*flags, program=(sys.executable, "-m", "evenhand"), cwd=None):
    with reserved_port() as port:
        process = subprocess.Popen([*program, "--port", str(port), "--no-browser", *flags], cwd=cwd)
        url = f"http://127.0.0.1:{port}"
        while process.poll() is None:
            try:
                httpx.get(f"{url}/_stcore/health", trust_env=False).raise_for_status()
                return Dashboard(url, process)
            except httpx.HTTPError:
                time.sleep(0.1)
    raise AssertionError(f"the dashboard exited with {process.returncode}")


def frames_until(page, condition, what):
    """Check `condition` after each pair of frames that the browser draws, until it holds."""
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while True:
        page.evaluate("new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))")
        if condition():
            return
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.05)  # Leave the cores to the server between checks.


def settle(page):
    """Wait until every requested run has ended and is drawn, and check for no traceback."""
    page.wait_for_selector("[data-testid=stMain] h1, [data-testid=stException]")
    layouts = [None]

    def is_still():
        layouts.append(page.runs.state == "idle" and page.evaluate(_LAYOUT))
        return layouts[-1] and layouts[-1] == layouts[-2] and page.runs.state == "idle"

    frames_until(page, is_still, "the page to settle")
    errors = page.locator("[data-testid=stException]")
    assert errors.count() == 0, errors.first.inner_text()


def press(page, name, role="button", number=0):
    """Click a button, link or tab once the page is still, and wait for what follows."""
    settle(page)
    page.get_by_role(role, name=name).nth(number).click()
    settle(page)


def enter(page, label, value, number=0):
    settle(page)
    field = page.get_by_label(label, exact=True).and_(page.locator("input")).nth(number)
    field.fill(str(value))
    field.press("Enter")
    settle(page)


def visit(page, address):
    page.goto(address)
    settle(page)


def saved(page, button):
    """Press a button, and return the name and bytes of the file that it downloads."""
    settle(page)
    with page.expect_download() as started:
        button.click()
    return started.value.suggested_filename, Path(started.value.path()).read_bytes()


def click_point(page, number=0):
    """Click a point of the first chart as a mouse does: Plotly listens on a layer above it."""
    point = page.locator(".js-plotly-plot .scatterlayer .point").nth(number)
    point.wait_for(state="attached")
    settle(page)

    def is_hovered():  # Plotly drops a tooltip whenever it redraws.
        point.hover(force=True)
        return page.locator(".js-plotly-plot .hovertext").count()

    frames_until(page, is_hovered, "the point's tooltip")
    point.click(force=True)


def open_list(page, label, number=0):
    """Open a select box's list."""
    settle(page)
    box = page.get_by_role("combobox", name=label).nth(number)
    box.scroll_into_view_if_needed()
    settle(page)  # A scroll is reported with the next frame, and would close an open list.
    box.click()


def choose(page, label, option):
    """Pick an option of a select box."""
    open_list(page, label)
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
def chromium():
    """The path of the browser that draws charts and prints PDFs."""
    from evenhand.charts.chromium import find

    need(program := find(), "there is no Chromium")
    return program


@pytest.fixture
def page():
    """A Chromium page of 1280 by 800 pixels. `page.requested` lists every URL it asked for."""
    from playwright.sync_api import expect, sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    need(program, "Chromium is not on the PATH")
    expect.set_options(timeout=PATIENCE_MS)
    # Playwright runs an event loop while it is open, so it cannot outlive one test.
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET)
        context = browser.new_context(viewport={"width": 1280, "height": 800})
        context.set_default_timeout(PATIENCE_MS)
        context.on("page", lambda tab: setattr(tab, "runs", ScriptRuns(tab)))
        opened = context.new_page()
        opened.requested = []
        opened.on("request", lambda request: opened.requested.append(request.url))
        yield opened
        browser.close()
