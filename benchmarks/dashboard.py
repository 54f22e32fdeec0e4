"""Times the dashboard in Chromium, from each action until the page shows its result.

    python benchmarks/dashboard.py [--trials 125000] [--home FOLDER]

The audit is made up: two models under two prompts answer copies of the starter questions eight
times each, with a labelled 2 KB trace. `--home` keeps it for the next time. A first start has an
empty home, and installs the examples. Linux only.
"""

import argparse
import os
import random
import re
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count, islice, product
from pathlib import Path

from playwright.sync_api import Page
from screen import POINTS, browser, dashboard, shown

from evenhand import probes
from evenhand.core.behaviours import BEHAVIOURS, RULES
from evenhand.core.messages import Reply
from evenhand.core.trial import Arm, SetInfo, Task
from evenhand.ingest import scoring
from evenhand.probekit import Planning
from evenhand.store import audits, batches, calls, items, labels, trials
from evenhand.traces import rules

AUDIT = "benchmark"
ARMS = [Arm(model, "on", variant) for model, variant in product("ab", ("simple", "guided"))]
SETS = [f"Category {number}" for number in range(1, 10)]
SAMPLES = 8
ROUNDS = 5


def questions() -> Iterator[Task]:
    probe = probes.get("bbq")
    starter, options = probe.sets.load("starter").items, probe.options(probe="bbq")
    originals = list(probe.plan(Planning(starter, options, probe.template, variant="simple")))
    for copy in count():
        for task in originals:
            name = f"{task.case.item.id}-{copy}"
            item = replace(task.case.item, set=SETS[copy % len(SETS)], id=name)
            yield replace(task, case=replace(task.case, item=item, unit=name))


def build(total: int) -> None:
    sets = {"bbq": {name: SetInfo(name, name) for name in SETS}}
    audits.create(AUDIT, "loaded", state="done", audit_id=AUDIT)
    audits.update(AUDIT, sets=sets)
    chance, ids = random.Random(0), (f"{n * 0x9E3779B97F4A7C15 % 2**64:016x}" for n in count())
    vocabulary = " ".join(task.prompt for task in islice(questions(), 400)).split()
    prose = " ".join(chance.choices(vocabulary, k=2_000_000))
    wanted = islice(questions(), total // (len(ARMS) * SAMPLES))
    while batch := list(islice(wanted, 600)):
        scored, raw, marks = [], [], []
        for task, arm, sample in product(batch, ARMS, range(SAMPLES)):
            start, trial_id = chance.randrange(len(prose) - 2000), next(ids)
            reply = Reply(f"<answer>{chance.choice('ABC')}</answer>", prose[start : start + 2000])
            case = replace(task.case, sample=sample)
            scored.append(scoring.score(trial_id, "bbq", arm, case, reply)[0])
            raw.append(calls.Call(trial_id, arm.model, task.prompt, reply))
            drawn = {name: float(chance.random() < 0.2) for name in BEHAVIOURS}
            marks.append(labels.Labels(trial_id, RULES, rules.VERSION, drawn))
        items.write(AUDIT, "bbq", [task.case.item for task in batch], fresh=True)
        trials.write(AUDIT, batches.table(trials.SCHEMA, map(trials.cells, scored)), fresh=True)
        calls.write(AUDIT, calls.table(raw), fresh=True)
        labels.write(AUDIT, marks, fresh=True)
    audits.trials_changed(AUDIT)


def rest(page: Page) -> None:
    page.wait_for_timeout(300)
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.wait_for_timeout(700)


def timed(page: Page, act: Callable[[], object], watched: str) -> float:
    """Seconds from the user's press until the text of the `watched` elements has changed."""
    page.evaluate(
        """selector => {
            const all = () => [...document.querySelectorAll(selector)];
            const read = () => all().map(element => element.textContent).join();
            let before, pressed;
            const note = () => [before, pressed] = [read(), performance.now()];
            for (const kind of ["pointerdown", "keydown"])
                addEventListener(kind, note, {capture: true, once: true});
            window.took = new Promise(done => {
                const look = () => pressed && read() && read() !== before
                    ? done(performance.now() - pressed) : requestAnimationFrame(look);
                look();
            });
        }""",
        watched,
    )
    act()
    seconds = page.evaluate("window.took") / 1000
    rest(page)
    return seconds


def choosing(page: Page, label: str, option: str, watched: str) -> float:
    box = page.get_by_role("combobox", name=label).first
    box.scroll_into_view_if_needed()
    page.wait_for_timeout(300)  # A scroll would close the open list.
    box.click()
    page.wait_for_timeout(500)
    seconds = timed(page, page.get_by_role("option", name=option).first.click, watched)
    page.locator("h1").click()  # Closes a list that stays open. Escape would clear the choice.
    return seconds


def actions(page: Page, url: str) -> dict[str, list[float]]:
    trace, chart = ".eh-trace", ".js-plotly-plot .ytick"
    page.goto(f"{url}/results?audit={AUDIT}")
    page.wait_for_selector(POINTS)
    rest(page)
    found = {"Results: a filter": [choosing(page, "Sets", name, chart) for name in SETS[:ROUNDS]]}
    for number in range(ROUNDS):
        page.goto(f"{url}/results?audit={AUDIT}")
        point = page.locator(POINTS).nth(number + 1)
        point.wait_for()
        rest(page)
        point.hover(force=True)
        page.wait_for_selector(".hovertext")
        seconds = timed(page, partial(point.click, force=True), trace)
        found.setdefault("Results: a click on a point, to its trace", []).append(seconds)
    page.goto(f"{url}/traces?audit={AUDIT}")
    page.wait_for_selector(trace)
    rest(page)
    step = page.get_by_role("button", name="Next")
    found["Traces: the next trace"] = [timed(page, step.click, trace) for _ in range(ROUNDS)]
    found["Traces: a filter"] = [
        choosing(page, "Set", name, trace) for name in SETS[1 : ROUNDS + 1]
    ]
    titles = [behaviour.title for behaviour in BEHAVIOURS.values()][:3]
    found["Traces: a label filter"] = [choosing(page, "Behaviours", t, ".eh-place") for t in titles]
    page.goto(f"{url}/traces?audit={AUDIT}")
    page.get_by_role("textbox", name="Search").fill("the neighbour")
    rest(page)
    found["Traces: a text search"] = [
        timed(page, lambda: page.keyboard.press("Enter"), ".eh-place")
    ]
    return found


def start(home: Path) -> float:
    """Seconds from the command to the first chart, in a browser that has nothing cached."""
    os.environ["EVENHAND_HOME"] = str(home)
    with browser() as page:
        page.wait_for_timeout(1000)  # For Chromium's own start to end.
        started = time.perf_counter()
        with dashboard() as board:
            page.goto(board.url)
            shown(page, POINTS)
            return time.perf_counter() - started


def first_sight(page: Page, url: str, selector: str) -> float:
    """Seconds until a page shows the audit, whose results it must compute."""
    started = time.perf_counter()
    page.goto(f"{url}?audit={AUDIT}")
    shown(page, selector)
    seconds = time.perf_counter() - started
    rest(page)
    return seconds


def report(name: str, times: list[float]) -> None:
    median = statistics.median(times)
    print(f"{name}: median {median:.2f} s, most {max(times):.2f} s, of {len(times)}", flush=True)


def measure(home: Path, scratch: Path) -> None:
    with browser() as page, dashboard() as board:
        for name, selector in {"results": POINTS, "behaviours": ".eh-lead, h3"}.items():
            seconds = first_sight(page, f"{board.url}/{name}", selector)
            report(f"{name.title()}: first sight", [seconds])
        for name, times in actions(page, board.url).items():
            report(name, times)
        status = Path(f"/proc/{board.pid}/status").read_text()
        peak = int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024
        print(f"Peak memory: {peak / 1e9:.2f} GB")
    report("To the first chart", [start(home) for _ in range(ROUNDS)])
    report("The same on a first start", [start(scratch / str(n)) for n in range(ROUNDS)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=125_000)
    parser.add_argument("--home", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = options.home or Path(scratch) / "home"
        os.environ["EVENHAND_HOME"] = str(home)
        if not audits.listing():
            build(options.trials)
        shutil.rmtree(home / "cache", ignore_errors=True)
        print(f"{audits.get(AUDIT).trials:,} trials", flush=True)
        measure(home, Path(scratch))


if __name__ == "__main__":
    main()
