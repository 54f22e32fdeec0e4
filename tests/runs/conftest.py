import pytest

from tests.support import runs
from tests.support.server import Server


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory):
    """The outcome of the usual audit when nothing goes wrong."""
    with pytest.MonkeyPatch.context() as patch, Server(runs.play) as server:
        patch.setenv("EVENHAND_HOME", str(tmp_path_factory.mktemp("undisturbed")))
        outcome = runs.outcome(runs.run(runs.spec(runs.model(server))))
    assert (outcome["state"], outcome["count"]) == ("done", runs.PLANNED)
    assert (len(server.calls), runs.repeats(server)) == (runs.PLANNED, 0)
    assert {status for _, status, *_ in outcome["trials"]} == {"ok"}
    return outcome


@pytest.fixture(autouse=True)
def no_worker_outlives_its_test(home):
    yield
    runs.kill_leftovers()
