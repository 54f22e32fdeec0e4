"""Show the progress of a run, of labelling or of a download in the terminal."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from math import inf
from time import monotonic

from rich.console import Console
from rich.progress import BarColumn, TextColumn
from rich.progress import Progress as Bars

from evenhand.cli.output import note, plain
from evenhand.core.audit import Audit
from evenhand.core.jobs import OnProgress
from evenhand.core.spec import Role
from evenhand.core.wording import megabytes
from evenhand.files import downloads
from evenhand.runs import control
from evenhand.runs.progress import Progress
from evenhand.traces.local import job

_LOG_SECONDS = 10


def run(audit: Audit, only: Role | None = None) -> tuple[Progress, bool]:
    """Start and follow the worker. Return its progress, and whether Ctrl-C ended it."""
    with _interruptions() as signals, _display() as show:
        if not control.start(audit, only):
            note(f"{audit.name} is running already, so this command follows that run.")
        obeyed, tell_once = 0, cache(note)

        def watch(progress: Progress) -> None:
            nonlocal obeyed
            if len(signals) > obeyed:
                obeyed = len(signals)
                control.stop(audit, now=obeyed > 1)
                if obeyed == 1:
                    note("Stopping once the calls in flight are back. Ctrl-C again drops them.")
            for lane in progress.lanes:
                done, total = lane.download or (lane.done, lane.total)
                show(lane.title, done, total, lane.summary)
            tell_once(progress.note)

        return control.wait(audit, watch), bool(signals)


def labelling(audit: Audit) -> int:
    """Start and follow the local labeller, which Ctrl-C stops. Return how many traces are left."""
    with _interruptions() as signals, _display() as show:

        def watch(status: job.Status) -> None:
            if signals:
                job.stop(audit.id)
            show("Local labeller", status.done, status.total, status.sentence)

        return job.finish(audit.id, watch)


@contextmanager
def steps(name: str) -> Iterator[OnProgress]:
    """Yield what shows the progress of work in this process."""
    with _display() as show:
        yield lambda words, share: show(name, round(100 * share), 100, words)


@contextmanager
def download_bars() -> Iterator[None]:
    """Show each catalogue file that is downloaded inside the block."""
    with _display() as show:

        def watch(name: str, arrived: int, expected: int) -> None:
            show(name, arrived, expected, f"downloading, {megabytes(arrived, expected)}")

        with downloads.watched(watch):
            yield


@contextmanager
def _display() -> Iterator[Callable[[str, int, int, str], None]]:
    """Yield what shows progress: as a bar on a terminal, or as an occasional line in a log."""
    console = Console(stderr=True)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=24),
        TextColumn("{task.fields[words]}", markup=False),
    )
    bars = Bars(*columns, console=console, transient=True, disable=not console.is_terminal)
    task_for = cache(lambda name: bars.add_task(plain(name), words=""))
    logged: dict[str, tuple[float, str]] = {}

    def show(name: str, done: int, total: int, words: str) -> None:
        bars.update(task_for(name), completed=done, total=total or 1, words=plain(words))
        when, said = logged.get(name, (-inf, ""))
        if bars.disable and words != said and monotonic() - when > _LOG_SECONDS:
            logged[name] = monotonic(), words
            note(f"{name}: {words}")

    with bars:
        yield show


@contextmanager
def _interruptions() -> Iterator[list[int]]:
    """Collect SIGINT and SIGTERM while the block runs."""
    received: list[int] = []
    before = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
