"""The `evenhand` command, in a process of its own."""

import gc
import json
import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

# Importing these takes longer than most commands, so commands are forked from one process that
# has them. It holds nothing of Evenhand's.
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    ["pandas", "pytest", "sklearn.linear_model", "statsmodels.api", "statsmodels.stats.api"]
)


class Cli:
    """Runs a command, and checks its exit code unless `code` is None.

    With `cold`, it gets a new interpreter, for tests of what happens as Python starts.
    """

    def __call__(self, *arguments, code=0, cwd=None, timeout=900, cold=False):
        words = list(map(str, arguments))
        if cold:
            command = [sys.executable, "-m", "evenhand", *words]
            done = subprocess.run(command, capture_output=True, text=True, cwd=cwd, timeout=timeout)
        else:
            done = _run_forked(words, cwd or Path.cwd(), timeout)
        assert "Traceback" not in done.stderr, done.stderr
        assert code in (None, done.returncode), done.stdout + done.stderr
        return done

    def rows(self, *arguments):
        return json.loads(self(*arguments, "--format", "json").stdout)


def _run_forked(words, cwd, timeout):
    with tempfile.TemporaryDirectory() as folder:
        outputs = Path(folder, "stdout"), Path(folder, "stderr")
        process = _FORKS.Process(target=_main, args=(words, cwd, dict(os.environ), outputs))
        process.start()
        process.join(timeout)
        if process.is_alive():
            process.kill()
            raise subprocess.TimeoutExpired(words, timeout)
        texts = [path.read_text("utf-8") for path in outputs]
    return subprocess.CompletedProcess(words, process.exitcode, *texts)


def _main(words, cwd, environment, outputs):
    gc.freeze()  # A collection would copy every page of the parent's memory.
    for descriptor, path in enumerate(outputs, 1):
        with path.open("wb") as file:
            os.dup2(file.fileno(), descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:0] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    sys.argv = ["evenhand", *words]
    runpy.run_module("evenhand", run_name="__main__")


@pytest.fixture
def cli():
    return Cli()
