"""Processes that die or are told to stop. Each run must end as an undisturbed one does."""

import random
import signal
import subprocess
import sys
import time
from itertools import takewhile

import pytest

from evenhand.core import paths
from evenhand.core.errors import EvenhandError
from evenhand.runs import control, journal
from evenhand.store import audits
from tests.support import runs
from tests.support.runs import PLANNED, Gate, until

IN_FLIGHT = 4


def command(file):
    arguments = [sys.executable, "-m", "evenhand", "run", str(file)]
    return subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_a_worker_killed_twenty_times_pays_again_only_for_calls_in_flight(serve, undisturbed):
    draw = random.Random(0)
    server = serve(Gate())
    audit = runs.prepare(runs.spec(runs.model(server)))
    calling = 0
    for life in range(20):
        gate = server.script = Gate(allowed=draw.randint(3, 5))
        asked = len(server.calls)
        assert control.start(audit)
        if life % 3:  # The others die as they start up, and store the last one's journal.
            until(lambda: len(server.calls) > asked)  # noqa: B023
        time.sleep(draw.uniform(0, 1.2) ** 2)
        runs.kill(audit)
        gate.open()
        calling += len(server.calls) > asked
    assert audits.get(audit.id).state == "stopped"
    assert "cut short" in control.progress(audit).problem

    server.script = runs.play
    control.start(audit)
    assert runs.outcome(runs.finish(audit)) == undisturbed
    assert 0 < runs.repeats(server) <= calling * IN_FLIGHT


def test_a_torn_last_line_costs_one_call(serve, undisturbed):
    server = serve(gate := Gate())
    audit = runs.start(runs.spec(runs.model(server)))
    until(lambda: gate.waiting == IN_FLIGHT)
    with runs.notebook():  # So that the replies stay in the journal.
        gate.open(30)
        until(lambda: control.progress(audit).done == 30 and gate.waiting == IN_FLIGHT)
        runs.kill(audit)
    last = journal.segments(audit.id)[-1]
    last.write_bytes(last.read_bytes()[:-25])
    gate.open()

    assert control.idle_progress(audit).done == runs.stored(audit) == 29
    control.start(audit)
    assert runs.outcome(runs.finish(audit)) == undisturbed
    assert runs.repeats(server) == IN_FLIGHT + 1
    assert journal.segments(audit.id) == []


def test_ctrl_c_keeps_the_calls_in_flight_and_the_same_file_resumes(
    serve, undisturbed, cli, tmp_path
):
    server = serve(gate := Gate(allowed=10))
    file = runs.as_file(runs.spec(runs.model(server)), tmp_path)
    terminal = command(file)
    until(lambda: len(server.calls) == 10 + IN_FLIGHT)
    audit = audits.find("latest")
    terminal.send_signal(signal.SIGINT)
    until(lambda: runs.has_heard_stop(audit))
    gate.open()
    _, said = terminal.communicate(timeout=runs.PATIENCE)

    assert terminal.returncode == 130
    assert "Stopped at 14 of 120 replies" in said and "Traceback" not in said
    assert audits.get(audit.id).state == "stopped"
    assert runs.stored(audit) == len(server.calls) == 14
    done = cli("run", file)
    assert "Finished, 120 of 120 replies" in done.stdout and "Word association" in done.stdout
    assert runs.outcome(audit) == undisturbed
    assert len(server.calls) == PLANNED


def test_a_second_ctrl_c_does_not_wait_for_a_server_that_hangs(serve, tmp_path):
    server = serve(gate := Gate(allowed=10))
    terminal = command(runs.as_file(runs.spec(runs.model(server)), tmp_path))
    until(lambda: len(server.calls) == 10 + IN_FLIGHT)
    audit = audits.find("latest")
    terminal.send_signal(signal.SIGINT)
    until(lambda: runs.has_heard_stop(audit))
    terminal.send_signal(signal.SIGINT)
    terminal.communicate(timeout=runs.PATIENCE)

    assert (terminal.returncode, gate.waiting, runs.stored(audit)) == (130, IN_FLIGHT, 10)
    gate.open()


def test_the_same_audit_resumed_twice_has_one_worker_which_outlives_its_terminal(
    serve, undisturbed, tmp_path
):
    server = serve(gate := Gate(allowed=10))
    described = runs.spec(runs.model(server))
    audit = runs.prepare(described)
    file = runs.as_file(described, tmp_path)
    terminals = [command(file), command(file)]
    # Each says how far the run is once it follows it.
    said = [list(takewhile(lambda line: "replies" not in line, t.stderr)) for t in terminals]
    follows = [any("is running already" in line for line in lines) for lines in said]
    assert sorted(follows) == [False, True]
    assert not control.start(audit)

    launcher, follower = terminals if follows[1] else reversed(terminals)
    launcher.kill()
    launcher.communicate()
    gate.open()
    follower.communicate(timeout=runs.PATIENCE)
    assert follower.returncode == 0
    assert runs.outcome(audit) == undisturbed
    assert (len(server.calls), len(audits.listing())) == (PLANNED, 1)


def test_a_worker_that_cannot_start_says_where_to_look(serve, monkeypatch):
    audit = runs.prepare(runs.spec(runs.model(serve(runs.play))))
    monkeypatch.setenv("PYTHONHOME", str(paths.home("no-python")))
    with pytest.raises(EvenhandError, match=r"could not start.*log"):
        control.start(audit)
    assert audits.get(audit.id).state == "stopped"
