"""How much an open Results page slows a run.

    python benchmarks/live_page.py [--trials 12800]

The run is that of throughput.py. Its rate is taken over the second half, by when the dashboard and
the browser have started.
"""

import argparse
import time
from contextlib import ExitStack

import loopback
from screen import POINTS, browser, dashboard

from evenhand.runs import control


def rate(trials: int, *, watched: bool) -> float:
    with ExitStack() as stack:
        origin = stack.enter_context(loopback.server(0.2))
        audit = stack.enter_context(loopback.running("hosted_vllm/qwen3", origin, trials))
        if watched:
            board = stack.enter_context(dashboard())
            page = stack.enter_context(browser())
            page.goto(f"{board.url}/results?audit={audit.id}")
            page.wait_for_selector(POINTS)
        while (done := control.progress(audit).done) < trials / 2:
            time.sleep(0.05)
        started = time.perf_counter()
        control.wait(audit)
        return (trials - done) / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=12_800)
    trials = parser.parse_args().trials
    alone, watched = (rate(trials, watched=watched) for watched in (False, True))
    print(f"Alone: {alone:.0f} calls/s. With a live page: {watched:.0f} calls/s.")
    print(f"Slower by {1 - watched / alone:.1%} (target: under 15%)")


if __name__ == "__main__":
    main()
