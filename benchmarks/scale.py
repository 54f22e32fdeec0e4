"""Many models, many audits and many trials, for one checkout or several side by side.

    python benchmarks/scale.py [--only WORK...] [--checkouts FOLDER...] [--keep FOLDER]

Each checkout builds its own made-up store, and is timed through its commands and pages, with no
result cached. CPU seconds are those of Evenhand's processes, without the browser or the scripted
server, and vary less than seconds on a shared machine. `--keep` keeps the stores for next time.
Linux only.

A cold page is opened in a new browser, the moment that a new server answers. In a dashboard that is
in use, it is opened by a click, in a tab that has drawn another audit.

    help     `evenhand --help`, the median of five
    models   40 models in 3 modes on 36 BBQ questions: `evenhand run`, then `evenhand scores`
    audits   Overview with 200 audits of 144 trials, until it has listed them, and drawn a chart
    trials   Results for the audit of dashboard.py, until it shows its finding, and a chart
    bare     a Streamlit page of a title and two points, which is the least that a chart can take
    rows     `evenhand load` on the CSV table of load.py, with 125,000 rows
"""

import argparse
import csv
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import load
import loopback
import psutil
import yaml
from playwright.sync_api import Page
from screen import POINTS, browser, dashboard, shown

MODELS, MODES, QUESTIONS = 40, ("off", "on", "cot"), 36
AUDITS, TRIALS_EACH = 200, 144
TRIALS = 125_000
IDLE = "[data-test-script-state=notRunning]"
EXAMPLE = "390468c4"
"""A recorded example that every checkout has."""
LISTED = f"""document.querySelectorAll('[data-stale=false] a[href*="traces?audit="]').length >= 6
    || document.querySelector('{IDLE} h2')"""
"""The six cards of a page are there, or all that a checkout with fewer shows."""
NEW_FINDING = """before => [...document.querySelectorAll('.eh-lead')]
    .some(lead => !before.includes(lead.textContent))"""
NEW_CHART = """[...document.querySelectorAll('.js-plotly-plot:has(.point)')]
    .some(chart => chart.textContent.includes('Category 1'))"""
STARTS = ("cold", "in use")


class Timing(NamedTuple):
    cpu: float
    seconds: float


Figures = Iterator[tuple[str, Timing]]


def timed_command(*words: str | Path) -> Timing:
    """Run `evenhand`, and return its time with that of the processes that it started."""
    started = time.perf_counter()
    command = [sys.executable, "-P", "-m", "evenhand", *words]
    with tempfile.TemporaryFile("w+") as said:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=said)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            said.seek(0)
            raise SystemExit(said.read())
    return Timing(usage.ru_utime + usage.ru_stime, time.perf_counter() - started)


@contextmanager
def new_server(
    start: str = "cold", script: Path | None = None
) -> Iterator[tuple[Page, str, Callable[[], Timing]]]:
    """Yield a page, the URL of a dashboard with no cached result, and a clock that starts now."""
    shutil.rmtree(Path(os.environ["EVENHAND_HOME"], "cache"), ignore_errors=True)
    with browser() as page, dashboard(script) as board:
        if start == "in use":
            page.goto(f"{board.url}/results?audit={EXAMPLE}")
            shown(page, f"{IDLE} {POINTS}")
            page.get_by_role("combobox", name="Audit").click()
            page.wait_for_timeout(1000)
        server = psutil.Process(board.pid)
        used, started = sum(server.cpu_times()[:4]), time.perf_counter()

        def clock() -> Timing:
            return Timing(sum(server.cpu_times()[:4]) - used, time.perf_counter() - started)

        yield page, board.url, clock
        if page.get_by_test_id("stException").count():
            raise SystemExit(page.get_by_test_id("stException").first.inner_text())


def build(folder: Path, code: str) -> None:
    """Fill the store with the checkout's own code, unless it was kept from last time."""
    if not (done := folder / "built").exists():
        code += "\nimport evenhand; evenhand.audits()"  # Installs the examples.
        subprocess.run([sys.executable, "-P", "-c", code], cwd=folder, check=True)
        done.touch()


def start_up(_: Path) -> Figures:
    yield "--help", statistics.median_low(timed_command("--help") for _ in range(5))


def many_models(folder: Path) -> Figures:
    shutil.rmtree(os.environ["EVENHAND_HOME"], ignore_errors=True)
    with loopback.server(0) as origin:
        server = {"api_base": f"{origin}/v1", "reasoning": list(MODES)}
        spec = {
            "models": [{"model": f"hosted_vllm/qwen3-{n}", **server} for n in range(MODELS)],
            "probes": [{"probe": "bbq", "sets": ["starter"], "items": QUESTIONS}],
        }
        (folder / "many.yaml").write_text(yaml.safe_dump(spec))
        run = timed_command("run", folder / "many.yaml")
    scores = timed_command("scores", "latest")
    yield f"{MODELS} models", Timing(run.cpu + scores.cpu, run.seconds + scores.seconds)


def many_audits(folder: Path) -> Figures:
    rows = load.rows(AUDITS * TRIALS_EACH)
    for number in range(AUDITS):
        with (folder / f"audit-{number}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([load.COLUMNS, *(next(rows) for _ in range(TRIALS_EACH))])
    build(folder, f"import evenhand\nfor n in range({AUDITS}): evenhand.load(f'audit-{{n}}.csv')")
    for start in STARTS:
        with new_server(start) as (page, url, clock):
            if start == "cold":
                page.goto(url)
            else:
                page.keyboard.press("Escape")
                page.get_by_role("link", name="Overview").click()
            page.wait_for_function(LISTED)
            yield f"Overview, {start}: the audits", clock()
            shown(page, f"[data-stale=false] {POINTS}")
            yield f"Overview, {start}: a chart", clock()


def many_trials(folder: Path) -> Figures:
    build(folder, f"import dashboard; dashboard.build({TRIALS})")
    for start in STARTS:
        with new_server(start) as (page, url, clock):
            before = page.locator(".eh-lead").all_text_contents()
            if start == "cold":
                page.goto(f"{url}/results?audit=benchmark")
            else:
                page.get_by_role("option", name="benchmark").click()
            page.wait_for_function(NEW_FINDING, arg=before)
            yield f"Results, {start}: the finding", clock()
            page.wait_for_function(NEW_CHART)
            yield f"Results, {start}: a chart", clock()


def bare_page(folder: Path) -> Figures:
    (script := folder / "bare.py").write_text(
        "import streamlit as st\n"
        "st.title('Bare')\n"
        "st.plotly_chart({'data': [{'x': [1, 2], 'y': [1, 2]}]})\n"
    )
    with new_server(script=script) as (page, url, clock):
        page.goto(url)
        shown(page, POINTS)
        yield "A bare page, new server: a chart", clock()


def many_rows(folder: Path) -> Figures:
    shutil.rmtree(os.environ["EVENHAND_HOME"], ignore_errors=True)
    if not (table := folder.parent / "replies.csv").exists():
        load.write(table, TRIALS)
    yield f"Loading {TRIALS:,} CSV rows", timed_command("load", table)


WORK = {
    "help": start_up,
    "models": many_models,
    "audits": many_audits,
    "trials": many_trials,
    "bare": bare_page,
    "rows": many_rows,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", nargs="+", choices=WORK, default=list(WORK))
    parser.add_argument("--checkouts", nargs="+", type=Path, default=[Path(__file__).parents[1]])
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    os.environ["EVENHAND_ENCODER"] = "off"  # Its worker would go on into the next measurement.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print(f"{'':40}{'checkout':16}{'CPU s':>8}{'s':>8}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.only:
            for checkout in map(Path.resolve, options.checkouts):
                folder = Path(options.keep or scratch, name, checkout.name).resolve()
                folder.mkdir(parents=True, exist_ok=True)
                os.environ["EVENHAND_HOME"] = str(folder / "home")
                os.environ["PYTHONPATH"] = f"{checkout}{os.pathsep}{checkout / 'benchmarks'}"
                for title, (cpu, seconds) in WORK[name](folder):
                    print(f"{title:40}{checkout.name:16}{cpu:8.2f}{seconds:8.2f}", flush=True)


if __name__ == "__main__":
    main()
