"""What a release stored still opens, gives the same rows and resumes, under the same names.

These tests use only the public surface, so no change inside the engine should need to edit them.
A released value that proves wrong is listed in `comparison.CORRECTIONS`.
"""

import json
import lzma
from collections import Counter
from pathlib import Path

import duckdb
import pytest

import evenhand
from tests.release import public
from tests.release.comparison import Correction, differences
from tests.release.public import check_command, read_result
from tests.support.server import Answer, error

FIXTURES = Path(__file__).parent / "v1"
EXPECTED = json.loads(lzma.decompress((FIXTURES / "expected.json.xz").read_bytes()))
INTERFACE = json.loads((FIXTURES / "interface.json").read_text())


@pytest.fixture(scope="module")
def store_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released-store")
    public.unpack_store(FIXTURES, folder)
    return folder


@pytest.fixture
def store(home, store_home, monkeypatch):
    """One copy of the released store, shared by the tests that only read it."""
    monkeypatch.setenv("EVENHAND_HOME", str(store_home))


@pytest.fixture(scope="module")
def archive_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released-archive")
    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("EVENHAND_HOME", str(folder))
        environment.setenv("EVENHAND_MIRROR", str(folder / "no-downloads"))
        check_command("load", FIXTURES / "seven.evenhand")
    return folder


@pytest.fixture
def archive(home, archive_home, monkeypatch):
    """A new store into which the released .evenhand file was loaded."""
    monkeypatch.setenv("EVENHAND_HOME", str(archive_home))


def assert_as_released(command, released):
    current = read_result(command)
    found = differences(command, released["rows"], current["rows"])
    assert not found, "\n".join([f"{command}: {len(found)} differences", *found[:20]])
    assert current["code"] == released["code"]


def table_contents(home):
    """Return the rows of every table in the store, in no order."""
    with duckdb.connect(home / public.STORE, read_only=True) as db:
        tables = db.sql("SELECT schema_name, table_name FROM duckdb_tables()").fetchall()
        return {
            name: Counter(db.sql(f'SELECT t::TEXT FROM "{schema}"."{name}" t').fetchall())
            for schema, name in tables
        }


@pytest.mark.parametrize("command", EXPECTED["store"])
def test_the_released_store_gives_the_same_rows(store, command):
    assert_as_released(command, EXPECTED["store"][command])


@pytest.mark.parametrize("command", EXPECTED["archive"])
@pytest.mark.slow
def test_the_released_archive_gives_the_same_rows(archive, command):
    assert_as_released(command, EXPECTED["archive"][command])


@pytest.mark.slow
def test_the_unfinished_audit_resumes_with_only_its_missing_calls(home, serve, monkeypatch):
    released = EXPECTED["resumed"]
    answers = {call["request"]: Answer(**call["answer"]) for call in released["calls"]}
    unexpected = error(400, "The release did not make this call.")
    server = serve(lambda call: answers.get(public.request_key(call), unexpected))
    monkeypatch.setenv(public.SERVER_VARIABLE, server.url)
    public.unpack_store(FIXTURES, home)

    done = public.run_command("run", FIXTURES / "unfinished.yaml")

    missing = Counter(call["request"] for call in released["calls"])
    assert Counter(map(public.request_key, server.calls)) == missing, done.stderr
    assert done.code == 0, done.stderr
    assert list(evenhand.audits()["name"]).count("unfinished") == 1
    assert sorted(evenhand.trials("unfinished")["trial_id"]) == released["trials"]
    for command, result in released["results"].items():
        assert_as_released(command, result)


def test_reading_a_finished_audit_changes_no_table(home, tmp_path):
    public.unpack_store(FIXTURES, home)
    for audit in ("earlier", "loaded"):  # The first opening may upgrade the store and rescore.
        check_command("scores", audit)
    before = table_contents(home)
    assert any(before.values())

    check_command("scores", "earlier")
    check_command("compare", "earlier", "loaded")
    check_command("export", "earlier", "-o", tmp_path / "trials.csv")
    check_command("export", "earlier", "-o", tmp_path / "earlier.evenhand")
    check_command("report", "earlier", "-o", tmp_path / "report.html")

    after = table_contents(home)
    assert [name for name in before | after if before.get(name) != after.get(name)] == []


@pytest.mark.parametrize("view", INTERFACE["views"])
def test_the_sql_views_keep_their_columns(store, view):
    assert INTERFACE["views"][view].items() <= public.view_columns(view).items()


@pytest.mark.parametrize("command", INTERFACE["flags"], ids=lambda name: name or "dashboard")
def test_the_commands_keep_their_flags(command):
    assert set(INTERFACE["flags"][command]) <= set(public.command_flags(command))


@pytest.mark.parametrize("name", INTERFACE["api"])
def test_the_api_keeps_its_names_and_arguments(name):
    assert name in evenhand.__all__
    released, current = INTERFACE["api"][name], public.api_parameters(name)
    positional = [one for one in released if one["kind"] != "KEYWORD_ONLY"]
    assert current[: len(positional)] == positional
    assert [one for one in released if one not in current] == []
    added = [one for one in current if one not in released and not one["kind"].startswith("VAR")]
    assert [one["name"] for one in added if one["default"] is None] == []


def test_the_comparison_allows_additions_and_listed_corrections_only():
    row = {"term": "overthinking", "p": 0.5}

    def count(current, *corrections):
        return len(differences("drivers seven", [row], current, corrections))

    assert count([{"term": "new", "p": 0.1}, row | {"p": 0.5000001, "new": 1}]) == 0
    assert count([]) == 1
    assert count([row | {"p": 0.50001}]) == 1
    assert count([row | {"p": None}]) == 1
    correction = Correction("drivers *", "p", "An example.")
    assert count([row | {"p": 0.6}], correction) == 0
    assert count([row | {"p": 0.6}], correction._replace(command="vote *")) == 1
    assert count([{"term": "overthinking"}], correction) == 1
