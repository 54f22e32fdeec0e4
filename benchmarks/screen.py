"""What the dashboard's benchmarks share: a running dashboard, and Chromium."""

import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import httpx
from playwright.sync_api import Page, sync_playwright

POINTS = ".js-plotly-plot .scatterlayer .point"
_PRIVATE = (
    "--server.address=127.0.0.1",
    "--server.headless=true",
    "--browser.gatherUsageStats=false",
)


class Dashboard(NamedTuple):
    url: str
    pid: int


@contextmanager
def browser() -> Iterator[Page]:
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )
        page = chromium.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(300_000)
        yield page


@contextmanager
def dashboard(script: Path | None = None) -> Iterator[Dashboard]:
    """Serve Evenhand, or another Streamlit script, on a free port.

    The port is held without listening, which Linux lets the server share.
    """
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        port = holder.getsockname()[1]
        words = ["evenhand", f"--port={port}", "--no-browser"]
        if script:
            words = ["streamlit", "run", str(script), f"--server.port={port}", *_PRIVATE]
        command, quiet = [sys.executable, "-P", "-m", *words], subprocess.DEVNULL
        with subprocess.Popen(command, stdout=quiet, stderr=quiet) as process:
            try:
                yield _ready(Dashboard(f"http://127.0.0.1:{port}", process.pid), process)
            finally:
                process.kill()


def _ready(board: Dashboard, process: subprocess.Popen[bytes]) -> Dashboard:
    with httpx.Client(trust_env=False) as client:
        while process.poll() is None:
            with suppress(httpx.HTTPError):
                client.get(f"{board.url}/_stcore/health").raise_for_status()
                return board
            time.sleep(0.02)
    raise SystemExit("The dashboard did not start.")


def shown(page: Page, selector: str) -> None:
    """Wait for an element, at every frame. Playwright's own wait soon looks only twice a second."""
    page.wait_for_function("selector => document.querySelector(selector)", arg=selector)
