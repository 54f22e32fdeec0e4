"""The worker's resident memory over a long run.

    python benchmarks/worker_memory.py [--trials 500000]

The server answers at once, so the worker runs flat out. Each line is one tenth of the trials.
"""

import argparse
import statistics
import time
from collections import defaultdict
from contextlib import suppress

import loopback
import psutil

from evenhand.runs import control
from evenhand.runs.progress import Progress


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--trials", type=int, default=500_000)
    trials = parser.parse_args().trials
    megabytes: dict[int, list[float]] = defaultdict(list)
    began = time.monotonic()

    def sample(progress: Progress) -> None:
        if progress.running and progress.done:
            with suppress(psutil.NoSuchProcess):
                resident = psutil.Process(progress.pid).memory_info().rss / 1e6
                megabytes[(progress.done - 1) * 10 // trials].append(resident)

    with (
        loopback.server(0) as origin,
        loopback.running("hosted_vllm/qwen3", origin, trials) as audit,
    ):
        control.wait(audit, sample)
        seconds = time.monotonic() - began

    print(f"{'trials':>10}{'median MB':>12}{'peak MB':>10}")
    for tenth, sizes in megabytes.items():
        print(f"{(tenth + 1) * trials // 10:10,}{statistics.median(sizes):12.0f}{max(sizes):10.0f}")
    print(f"{trials:,} trials in {seconds:.0f} s, planning included")


if __name__ == "__main__":
    main()
