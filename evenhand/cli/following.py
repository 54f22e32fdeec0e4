"""Show the progress of a run, of labelling or of a download in the terminal."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from time import monotonic

from rich.console import Console
from rich.progress import BarColumn, TaskID, TextColumn
from rich.progress import Progress as Bars

from evenhand.cli.output import note, plain
from evenhand.core.audit import Audit
from evenhand.core.spec import Role
from evenhand.core.wording import megabytes
from evenhand.files import downloads
from evenhand.runs import control
from evenhand.runs.progress import Progress
from evenhand.traces.local import job

_LOG_SECONDS = 10


def run(audit: Audit, only: Role | None = None) -> tuple[Progress, bool]:
    """Start and follow the worker. Return its progress, and whether Ctrl-C ended it."""
    with _interruptions() as signals, _display() as display:
        if not control.start(audit, only):
            note(f"{audit.name} is running already, so this command follows that run.")
        obeyed = 0

        def watch(progress: Progress) -> None:
            nonlocal obeyed
            if len(signals) > obeyed:
                obeyed = len(signals)
                control.stop(audit, now=obeyed > 1)
                if obeyed == 1:
                    note("Stopping once the calls in flight are back. Ctrl-C again drops them.")
            for lane in progress.lanes:
                done, total = lane.download or (lane.done, lane.total)
                display.show(lane.title, done, total, lane.summary)
            display.tell(progress.note)

        return control.wait(audit, watch), bool(signals)


def labelling(audit: Audit) -> int:
    """Start and follow the local labeller, which Ctrl-C stops. Return how many traces are left."""
    with _interruptions() as signals, _display() as display:

        def watch(status: job.Status) -> None:
            if signals:
                job.stop(audit.id)
            display.show("Local labeller", status.done, status.total, status.sentence)

        return job.finish(audit.id, watch)


@contextmanager
def download_bars() -> Iterator[None]:
    """Show each catalogue file that is downloaded inside the block."""
    with _display() as display:

        def watch(name: str, arrived: int, expected: int) -> None:
            display.show(name, arrived, expected, f"downloading, {megabytes(arrived, expected)}")

        with downloads.watched(watch):
            yield


class _Display:
    """Progress bars on a terminal, or an occasional line in a log."""

    def __init__(self, bars: Bars) -> None:
        self._bars = bars
        self._tasks: dict[str, TaskID] = {}
        self._logged: dict[str, tuple[float, str]] = {}
        self._told = {""}

    def show(self, name: str, done: int, total: int, words: str) -> None:
        if name not in self._tasks:
            self._tasks[name] = self._bars.add_task(plain(name), words="")
        self._bars.update(self._tasks[name], completed=done, total=total or 1, words=plain(words))
        when, said = self._logged.get(name, (-inf, ""))
        if self._bars.disable and words != said and monotonic() - when > _LOG_SECONDS:
            self._logged[name] = monotonic(), words
            note(f"{name}: {words}")

    def tell(self, news: str) -> None:
        if news not in self._told:
            self._told.add(news)
            note(news)


@contextmanager
def _display() -> Iterator[_Display]:
    console = Console(stderr=True)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=24),
        TextColumn("{task.fields[words]}", markup=False),
    )
    with Bars(*columns, console=console, transient=True, disable=not console.is_terminal) as bars:
        yield _Display(bars)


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
