"""What a release stored still opens, gives the same rows and resumes, under the same names.

These tests use only the public surface, so no change inside the engine should need to edit them.
A released value that proves wrong is listed in `comparison.CORRECTIONS`.
"""

import json
import lzma
from collections import Counter
from functools import cache
from pathlib import Path

import duckdb
import pytest

import evenhand
from tests.release import public
from tests.release.comparison import REMOVED, REPLACED, UPGRADED, Correction, differences
from tests.release.public import check_command, read_result
from tests.support.server import Answer, error

RELEASES = {name: Path(__file__).parent / name for name in ("6c541eb", "432f267")}
EXPECTED = {
    release: json.loads(lzma.decompress((folder / "expected.json.xz").read_bytes()))
    for release, folder in RELEASES.items()
}
INTERFACES = {
    release: json.loads((folder / "interface.json").read_text())
    for release, folder in RELEASES.items()
}


def each(recorded, part):
    """Parametrise a test over the entries in one part of every release's record."""
    return pytest.mark.parametrize(
        ("release", "name", "released"),
        [
            pytest.param(release, name, released, id=f"{release}-{name or 'dashboard'}")
            for release, parts in recorded.items()
            for name, released in parts.get(part, {}).items()
        ],
    )


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    @cache
    def unpack(release):
        folder = tmp_path_factory.mktemp(release)
        public.unpack_store(RELEASES[release], folder)
        return folder

    return unpack


@pytest.fixture
def store(home, unpacked, release, monkeypatch):
    """One copy of the release's store, shared by the tests that only read it."""
    monkeypatch.setenv("EVENHAND_HOME", str(unpacked(release)))
    monkeypatch.chdir(RELEASES[release])  # `plan` names an audit file.


def assert_as_released(results):
    """Check each command's rows and exit code against those that the release gave."""
    found = []
    for command, released in results.items():
        current = read_result(UPGRADED.get(command, command))
        changes = differences(command, released["rows"], current["rows"])
        if current["code"] != released["code"]:
            changes.insert(0, f"the exit code was {released['code']} and is {current['code']}")
        if changes:
            found += [f"{command}: {len(changes)} differences", *changes[:20]]
    assert not found, "\n".join(found)


def assert_takes_the_same_arguments(member, released):
    current = public.parameters(member)
    positional = [one for one in released if one["kind"] != "KEYWORD_ONLY"]
    assert current[: len(positional)] == positional
    assert [one for one in released if one not in current] == []
    added = [one for one in current if one not in released and not one["kind"].startswith("VAR")]
    assert [one["name"] for one in added if one["default"] is None] == []


def table_contents(home):
    """Return the rows of every table in the store, in no order."""
    with duckdb.connect(home / public.STORE, read_only=True) as db:
        tables = db.sql("SELECT schema_name, table_name FROM duckdb_tables()").fetchall()
        return {
            name: Counter(db.sql(f'SELECT t::TEXT FROM "{schema}"."{name}" t').fetchall())
            for schema, name in tables
        }


@each(EXPECTED, "store")
def test_the_released_store_gives_the_same_rows(store, release, name, released):
    assert_as_released({name: released})


@each(EXPECTED, "loaded")
@pytest.mark.slow
def test_a_released_export_loads_with_the_same_rows(home, release, name, released):
    check_command("load", RELEASES[release] / name)
    assert_as_released(released)


@each(EXPECTED, "resumed")
@pytest.mark.slow
def test_an_unfinished_audit_resumes_with_only_its_missing_calls(
    home, serve, monkeypatch, release, name, released
):
    answers = {call["request"]: Answer(**call["answer"]) for call in released["calls"]}
    unexpected = error(400, "The release did not make this call.")
    server = serve(lambda call: answers.get(public.request_key(call), unexpected))
    monkeypatch.setenv(public.SERVER_VARIABLE, server.url)
    public.unpack_store(RELEASES[release], home)

    done = public.run_command("run", RELEASES[release] / f"{name}.yaml")

    missing = Counter(call["request"] for call in released["calls"])
    assert Counter(map(public.request_key, server.calls)) == missing, done.stderr
    assert done.code == 0, done.stderr
    assert list(evenhand.audits()["name"]).count(name) == 1
    assert sorted(evenhand.trials(name)["trial_id"]) == released["trials"]
    assert_as_released(released["results"])


@pytest.mark.parametrize(
    ("release", "audit", "other"),
    [("6c541eb", "earlier", "loaded"), ("432f267", "hires", "ratings")],
)
def test_reading_a_finished_audit_changes_no_table(home, tmp_path, release, audit, other):
    public.unpack_store(RELEASES[release], home)
    for name in (audit, other):  # The first opening may upgrade the store and rescore.
        check_command("scores", name)
    before = table_contents(home)
    assert any(before.values())

    check_command("scores", audit)
    check_command("compare", audit, other)
    check_command("export", audit, "-o", tmp_path / "trials.csv")
    check_command("export", audit, "-o", tmp_path / "audit.evenhand")
    check_command("report", audit, "-o", tmp_path / "report.html")

    after = table_contents(home)
    assert [name for name in before | after if before.get(name) != after.get(name)] == []


@each(INTERFACES, "views")
def test_the_sql_views_keep_their_columns(store, release, name, released):
    assert released.items() <= public.view_columns(name).items()


@each(INTERFACES, "flags")
def test_the_commands_keep_their_flags(release, name, released):
    assert set(released) <= set(public.command_flags(name))


@each(INTERFACES, "api")
def test_the_api_keeps_its_names_and_arguments(release, name, released):
    assert name in evenhand.__all__
    assert_takes_the_same_arguments(getattr(evenhand, name), released)


@each(INTERFACES, "probekit")
def test_the_probe_kit_keeps_its_names_and_arguments(release, name, released):
    if name in REPLACED:
        assert name in (Path(__file__).parents[2] / "CHANGELOG.md").read_text("utf-8")
        return
    member = public.kit_member(name)
    if "attributes" in released:
        assert set(released["attributes"]) - REMOVED.get(name, set()) <= set(
            public.attributes(member)
        )
    if "parameters" in released:
        assert_takes_the_same_arguments(member, released["parameters"])


def test_the_comparison_allows_additions_and_listed_corrections_only():
    row = {"term": "overthinking", "p": 0.5}

    def count(current, *corrections):
        return len(differences("drivers seven", [row], current, corrections))

    assert count([{"term": "new", "p": 0.1}, row | {"p": 0.5000001, "new": 1}]) == 0
    assert count([]) == 1
    assert not differences("verdict", [row | {"sentence": "Old."}], [row | {"sentence": "New."}])
    assert differences("verdict", [row | {"sentence": "Old."}], [row])
    assert count([row | {"p": 0.50001}]) == 1
    assert count([row | {"p": None}]) == 1
    correction = Correction("drivers *", "p", "An example.")
    assert count([row | {"p": 0.6}], correction) == 0
    assert count([row | {"p": 0.6}], correction._replace(command="vote *")) == 1
    assert count([{"term": "overthinking"}], correction) == 1
