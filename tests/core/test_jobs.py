"""Detached jobs: their lock, stop flags, progress and launch."""

import os
import time
from dataclasses import dataclass

import pytest

from evenhand.core.errors import EvenhandError
from evenhand.core.jobs import Job

WORKER = """
import pathlib, sys, time
from evenhand.core import jobs

job = jobs.Job(pathlib.Path(sys.argv[1]))
with job.lock():
    jobs.ready()
    print("for the log", flush=True)
    while not job.stop_asked():
        time.sleep(0.01)
    job.report({"stopped": job.stop_asked()})
"""


@dataclass
class Count:
    done: int


def test_a_worker_runs_from_its_launch_until_it_is_stopped(tmp_path):
    (tmp_path / "waiter.py").write_text(WORKER)
    job = Job(tmp_path / "job")
    job.stop()  # An earlier run's flag must not end this one.
    job.launch("waiter", str(job.folder), environment=os.environ | {"PYTHONPATH": str(tmp_path)})
    try:
        assert job.is_running() and not job.stop_asked()
    finally:
        job.stop(now=True)
    while job.is_running():
        time.sleep(0.01)
    assert job.progress() == {"stopped": 2}
    assert (job.folder / "log").read_text() == "for the log\n"


def test_a_worker_that_cannot_start_names_its_log(tmp_path):
    job = Job(tmp_path)
    with pytest.raises(EvenhandError, match="log may say why"):
        job.launch("no_such_module", environment=os.environ)
    assert "no_such_module" in (tmp_path / "log").read_text()
    assert not job.is_running()


def test_progress_that_is_missing_or_damaged_is_empty(tmp_path):
    job = Job(tmp_path / "deleted")
    job.report(Count(1))
    assert job.progress() == {}
    job.folder.mkdir()
    job.report(Count(2))
    assert job.progress() == {"done": 2}
    (job.folder / "progress.json").write_text('{"do')
    assert job.progress() == {}
