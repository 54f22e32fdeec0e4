"""Image and PDF rendering with an installed Chromium. None is ever downloaded."""

import asyncio
import base64
import tempfile
from collections.abc import Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from evenhand.charts.frame import Spec
from evenhand.core.errors import EvenhandError

T = TypeVar("T")

_SECONDS = 300
# One browser at a time, on its own thread, because a notebook already runs an event loop.
_QUEUE = ThreadPoolExecutor(max_workers=1, thread_name_prefix="chromium")


def find() -> str | None:
    """Return the path of Chrome, Chromium or Edge, if any. `BROWSER_PATH` overrides the search."""
    from choreographer.browsers.chromium import Chromium

    path = Chromium.find_browser(skip_local=False)
    return path if path and Path(path).is_file() else None


def job(figure: Spec, kind: str, scale: float) -> tuple[Spec, Spec]:
    """Return what `draw` takes to make an image of a figure, at its own size times `scale`."""
    size = {side: figure["layout"][side] for side in ("width", "height")}
    return figure, size | {"format": kind, "scale": scale}


def draw(jobs: Sequence[tuple[Spec, Spec]]) -> list[bytes]:
    """Return an image for each `job`."""

    async def render_all(path: str) -> list[bytes]:
        from kaleido import Kaleido

        # Left on, MathJax would be fetched from the internet.
        async with Kaleido(path=path, mathjax=False, timeout=_SECONDS) as kaleido:
            return [await kaleido.calc_fig(figure, opts=options) for figure, options in jobs]

    return _run(render_all(_require_browser()))


def print_to_pdf(page: bytes) -> bytes:
    """Return an HTML page as a PDF, once its promise `window.drawn` has resolved."""

    async def printed(path: str, url: str) -> bytes:
        from choreographer import Browser

        async with Browser(path=path) as browser:
            tab = await browser.create_tab("")
            loaded = tab.subscribe_once("Page.loadEventFired")
            await tab.send_command("Page.enable")
            await tab.send_command("Page.navigate", {"url": url})
            await loaded
            wait = {"expression": "window.drawn.then(() => true)", "awaitPromise": True}
            drawn = await tab.send_command("Runtime.evaluate", wait)
            if "exceptionDetails" in drawn["result"]:
                raise RuntimeError(drawn["result"]["result"].get("description"))
            options = ("printBackground", "preferCSSPageSize", "generateDocumentOutline")
            reply = await tab.send_command("Page.printToPDF", dict.fromkeys(options, True))
            return base64.b64decode(reply["result"]["data"])

    path = _require_browser()
    # A browser from a snap can read only folders in the user's home.
    parent = Path.home() if "snap" in path else None
    with tempfile.TemporaryDirectory(prefix="evenhand-", dir=parent) as folder:
        file = Path(folder) / "page.html"
        file.write_bytes(page)
        return _run(asyncio.wait_for(printed(path, file.as_uri()), _SECONDS))


def _require_browser() -> str:
    if path := find():
        return path
    raise EvenhandError(
        "Making this file needs Chrome, Chromium or Edge, and none was found. Install one, or "
        "set BROWSER_PATH. Or save as HTML, which any browser can print to PDF."
    )


def _run(work: Coroutine[Any, Any, T]) -> T:
    try:
        return _QUEUE.submit(asyncio.run, work).result()
    except Exception as error:
        cause = str(error) or type(error).__name__
        raise EvenhandError(
            f"The browser at {find()} could not make the file ({cause}). Save as HTML instead."
        ) from error
