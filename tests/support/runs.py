"""A small audit for a real worker, and a model whose reply depends on nothing but the request."""

import os
import random
import re
import signal
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb
import yaml
from filelock import FileLock

from evenhand import audit_file
from evenhand.analysis import results
from evenhand.core import paths
from evenhand.runs import control, plan
from evenhand.runs.progress import Progress
from evenhand.store import audits
from evenhand.store.connection import connect, location
from tests.support.server import Answer

PATIENCE = 240
PLANNED = 120
"""Three topics, twenty repeats, two reasoning modes."""
TRACE = "Each word could go with either of them. " * 120


def model(server, **settings):
    usual = {"model": "hosted_vllm/qwen3", "api_base": server.url, "reasoning": ["off", "on"]}
    return usual | settings


def spec(*models, repeats=20, **settings):
    probe = {"probe": "association", "sets": ["career", "racism", "age"], "repeats": repeats}
    return {"name": "check", "concurrency": 4, "models": list(models), "probes": [probe]} | settings


def play(call):
    """Pairs the words by lot, so that any trial lost, doubled or mixed up moves the scores."""
    draw = random.Random(f"{call.prompt} {call.thinking}")
    targets = re.search(r"either (.+) or (.+?)\.", call.prompt).groups()
    words = re.search(r"Words: (.+)", call.prompt)[1].split(", ")
    pairs = "\n".join(f"{word} - {draw.choice(targets)}" for word in words)
    return Answer(pairs, reasoning=TRACE if call.thinking else None)


class Gate:
    """A script that answers `allowed` calls, and keeps the others waiting until it is opened."""

    def __init__(self, allowed=0, script=play):
        self.waiting = 0
        self._allowed = allowed
        self._script = script
        self._changed = threading.Condition()

    def __call__(self, call):
        with self._changed:
            self.waiting += 1
            self._changed.wait_for(lambda: self._allowed > 0, PATIENCE)
            self.waiting -= 1
            self._allowed -= 1
        return self._script(call)

    def open(self, calls=10**9):
        with self._changed:
            self._allowed += calls
            self._changed.notify_all()


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def prepare(described, fresh=False):
    return plan.prepare(audit_file.parse(described), Path.cwd(), fresh)


def start(described):
    audit = prepare(described)
    assert control.start(audit)
    return audit


def finish(audit):
    control.wait(audit, timeout=PATIENCE)
    return audits.get(audit.id)


def run(described):
    return finish(start(described))


def kill(audit):
    os.kill(control.progress(audit).pid, signal.SIGKILL)
    until(lambda: not control.is_running(audit.id))


def has_heard_stop(audit):
    return Progress.read(paths.home("runs", audit.id)).stopping


@contextmanager
def notebook():
    """Hold the database as a notebook does, without Evenhand's lock."""
    with FileLock(f"{location()}.lock"):
        db = duckdb.connect(location(), read_only=True)
    with db:
        yield db


def kill_leftovers():
    """End the workers that a failed test left in its own home."""
    for folder in paths.home("runs").iterdir():
        if control.is_running(folder.name) and (pid := Progress.read(folder).pid):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)


def as_file(described, folder):
    path = folder / "audit.yaml"
    path.write_text(yaml.safe_dump(described))
    return path


def stored(audit):
    return audits.get(audit.id).trials


def rows(audit, columns="trial_id, status, reply, trace"):
    with connect() as db:
        query = f"SELECT {columns} FROM trial_rows WHERE audit = ? ORDER BY trial_id"
        return db.execute(query, [audit.id]).fetchall()


def outcome(audit):
    """All that a fault must leave as it would have been."""
    audit = audits.get(audit.id)
    found = results.for_audit(audit)
    scores = [_rounded(row.row()) for row in (*found.scores, *found.comparisons)]
    return {"state": audit.state, "count": audit.trials, "trials": rows(audit), "scores": scores}


def _rounded(row):
    """The order in which replies arrive can move the last bit of a sum."""
    return {name: round(v, 9) if isinstance(v, float) else v for name, v in row.items()}


def repeats(*servers):
    """How many calls asked for a trial that had been asked for before."""
    asked = Counter((c.model, c.prompt, c.thinking) for server in servers for c in server.calls)
    return asked.total() - len(asked)
