"""A store that is held, shared or out of space."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from evenhand.runs import control, journal
from evenhand.store import audits
from tests.support import runs
from tests.support.runs import PLANNED, Gate, until


def test_a_run_goes_on_while_a_notebook_holds_the_database(serve, undisturbed):
    server = serve(gate := Gate(allowed=10))
    audit = runs.start(runs.spec(runs.model(server)))
    until(lambda: gate.waiting == 4)
    with runs.notebook():
        gate.open()
        until(lambda: control.progress(audit).done == PLANNED)
        until(lambda: "such as a notebook" in control.progress(audit).note)
        assert control.is_running(audit.id)
    assert runs.outcome(runs.finish(audit)) == undisturbed
    assert len(server.calls) == PLANNED


@pytest.mark.skipif(sys.platform != "linux", reason="limits the size of another process's files")
@pytest.mark.parametrize("room", [0, 8192], ids=["journal", "database"])
def test_a_write_that_fails_for_lack_of_space_loses_nothing(serve, undisturbed, room):
    """With no room every write fails. With a little, a reply is torn and DuckDB cannot commit."""
    from resource import RLIM_INFINITY, RLIMIT_FSIZE, prlimit

    server = serve(gate := Gate(allowed=10))
    audit = runs.start(runs.spec(runs.model(server)))
    until(lambda: runs.stored(audit) == 10 and gate.waiting == 4)
    worker = control.progress(audit).pid
    prlimit(worker, RLIMIT_FSIZE, (room, RLIM_INFINITY))
    gate.open()
    if room:
        until(lambda: control.progress(audit).note)
    else:
        until(lambda: len(journal.segments(audit.id)) > 4)
    prlimit(worker, RLIMIT_FSIZE, (RLIM_INFINITY, RLIM_INFINITY))

    halted = runs.finish(audit)
    assert halted.state == "failed" and "Free some space" in halted.details.message
    assert halted.trials == len(server.calls) < 30
    control.start(audit)
    assert runs.outcome(runs.finish(audit)) == undisturbed
    assert len(server.calls) == PLANNED


def test_readers_never_take_each_other_for_a_worker(serve, home):
    audit = runs.prepare(runs.spec(runs.model(serve(runs.play))))
    (home / "runs" / audit.id / "lock").touch()
    with ThreadPoolExecutor(4) as pool:
        assert not any(pool.map(audits.is_live, [audit.id] * 400))
