"""Calls a second: Evenhand beside a plain HTTP loop, bare LiteLLM and Inspect AI.

    python benchmarks/throughput.py [--scale 1] [--inspect PYTHON]

Each client keeps 64 calls in flight to a loopback server that answers in 200 ms, so none can pass
320 a second. Its clock runs from its first call to the end of its process, by when Evenhand has
journalled, stored, scored and labelled every reply. Start-up is left out for all.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import httpx
import loopback
import psutil

from evenhand.runs import control

DELAY = 0.2
SELF_HOSTED, VENDOR = "hosted_vllm/qwen3", "openai/gpt-5.5"


class Client(NamedTuple):
    title: str
    model: str
    rounds: int
    """Calls for each slot: 10 to 15 seconds' worth on two cores."""


CLIENTS = {
    "plain": Client("Plain aiohttp loop", SELF_HOSTED, 50),
    "direct": Client("Evenhand, direct", SELF_HOSTED, 50),
    "litellm": Client("Bare LiteLLM", VENDOR, 25),
    "vendor": Client("Evenhand, through LiteLLM", VENDOR, 25),
    "inspect": Client("Inspect AI", SELF_HOSTED, 10),
}
TARGETS = [("direct", "plain", 0.9), ("direct", "inspect", 4), ("vendor", "litellm", 0.9)]


@contextmanager
def started(name: str, origin: str, calls: int, python: str) -> Iterator[int | None]:
    """Yields the id of the process that makes the calls."""
    model = CLIENTS[name].model
    if name in ("direct", "vendor"):
        with loopback.running(model, origin, calls) as audit:
            yield control.progress(audit).pid
        return
    arguments = [name, model, f"{origin}/v1", str(calls), str(loopback.IN_FLIGHT)]
    with subprocess.Popen([python, Path(__file__).with_name("rivals.py"), *arguments]) as process:
        yield process.pid
    if process.returncode:
        raise SystemExit(f"{CLIENTS[name].title} failed.")


def cpu_times(process: psutil.Process) -> Iterator[float]:
    """The processor time that it has used, every 20 ms until it ends."""
    with suppress(psutil.NoSuchProcess):
        while process.status() != psutil.STATUS_ZOMBIE:
            yield sum(process.cpu_times()[:2])
            time.sleep(0.02)


def measure(name: str, calls: int, python: str) -> tuple[float, float]:
    """Calls a second, and milliseconds of processor time for each."""
    with (
        loopback.server(DELAY) as origin,
        httpx.Client(base_url=origin, trust_env=False, timeout=60) as server,
        started(name, origin, calls, python) as pid,
    ):
        first, used = None, []
        for seconds in cpu_times(psutil.Process(pid)):
            if first := first or server.get("/first").json():
                used.append(seconds)
        ended = time.time()
    assert first
    return calls / (ended - first), 1000 * (used[-1] - used[0]) / calls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of calls")
    parser.add_argument("--inspect", metavar="PYTHON", help="one that has inspect-ai and openai")
    parser.add_argument("--only", nargs="+", choices=CLIENTS, default=list(CLIENTS))
    options = parser.parse_args()

    rates = {}
    print(f"{'':28}{'calls':>8}{'calls/s':>10}{'CPU ms/call':>14}")
    for name in options.only:
        if python := options.inspect if name == "inspect" else sys.executable:
            calls = loopback.IN_FLIGHT * max(1, round(CLIENTS[name].rounds * options.scale))
            rates[name], cpu = measure(name, calls, python)
            print(f"{CLIENTS[name].title:28}{calls:8,}{rates[name]:10.0f}{cpu:14.2f}", flush=True)
    for ours, theirs, target in TARGETS:
        if {ours, theirs} <= rates.keys():
            pair = f"{CLIENTS[ours].title} / {CLIENTS[theirs].title}"
            print(f"{pair}: {rates[ours] / rates[theirs]:.2f} (target: at least {target})")


if __name__ == "__main__":
    main()
