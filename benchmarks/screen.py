"""What the dashboard's benchmarks share: a running dashboard, and Chromium."""

import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import httpx
from playwright.sync_api import Page, sync_playwright

PORT = 8599
URL = f"http://127.0.0.1:{PORT}"
POINTS = ".js-plotly-plot .scatterlayer .point"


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
def dashboard() -> Iterator[subprocess.Popen[bytes]]:
    command = [sys.executable, "-m", "evenhand", "--port", str(PORT), "--no-browser"]
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    try:
        with httpx.Client(trust_env=False) as client:
            while process.poll() is None:
                with suppress(httpx.HTTPError):
                    client.get(f"{URL}/_stcore/health").raise_for_status()
                    break
                time.sleep(0.02)
        yield process
    finally:
        process.kill()
        process.wait()
