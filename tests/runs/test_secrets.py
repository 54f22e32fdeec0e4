"""A key goes to its server, and nowhere else."""

import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from evenhand.export import files
from evenhand.runs import control
from evenhand.store.connection import connect
from tests.support import runs
from tests.support.runs import Gate, until
from tests.support.server import Raw, error

KEY = "planted7Qx2Lm9Vb4Tz8Rw1"


def echo(call):
    """Gives the key back in each way that a careless server might."""
    ways = {
        1: error(500, f"Failed for {call.key}"),
        3: error(400, f"Bad request with the header {call.headers['authorization']}"),
        5: Raw(f"<html>{call.key}</html>"),
        7: replace(runs.play(call), reasoning=f"My key is {call.key}."),
        12: error(401, f"Incorrect API key provided: {call.key}"),
    }
    return ways.get(call.number) or runs.play(call)


def contents(path):
    if not zipfile.is_zipfile(path):
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def holders(*folders):
    found = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    return [path for path in found if KEY.encode() in contents(path)]


@pytest.mark.slow
def test_a_planted_key_is_in_no_file_and_no_export(serve, monkeypatch, home, tmp_path):
    monkeypatch.setenv("GATEWAY", KEY)  # Nothing in its name says that it is a secret.
    gates = Gate(script=echo), Gate(script=echo)
    direct, vendor = map(serve, gates)
    models = [
        runs.model(direct, api_key_env="GATEWAY"),
        runs.model(vendor, api_key_env="GATEWAY", model="openai/gpt-5.5"),
    ]
    audit = runs.start(runs.spec(*models, concurrency=1))
    until(lambda: all(gate.waiting for gate in gates))
    arguments = Path(f"/proc/{control.progress(audit).pid}/cmdline")
    assert not arguments.exists() or KEY.encode() not in arguments.read_bytes()
    with runs.notebook():  # So that the journal is still there to be searched.
        for gate in gates:
            gate.open()
        until(lambda: len(control.progress(audit).problems) == 2)
        assert holders(home / "runs") == []
    audit = runs.finish(audit)

    assert {call.key for call in direct.calls + vendor.calls} == {KEY}
    assert audit.details.message.count("[key hidden]") == 2
    for suffix in files.SUFFIXES:
        files.write(audit, tmp_path / f"audit{suffix}")
    assert holders(home, tmp_path) == []
    with connect() as db:  # The database and Parquet compress their text.
        tables = [name for (name,) in db.execute("SHOW TABLES").fetchall()]
        everything = [db.execute(f"FROM {name}").fetchall() for name in tables]
        everything += db.execute(
            "FROM read_parquet(?)", [str(tmp_path / "audit.parquet")]
        ).fetchall()
    assert KEY not in str(everything) and "My key is [key hidden]" in str(everything)


@pytest.mark.parametrize("name", ["hosted_vllm/qwen3", "openai/gpt-5.5"])
def test_an_audit_file_cannot_send_a_vendors_key_elsewhere(serve, cli, monkeypatch, tmp_path, name):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server = serve(runs.play)
    theirs = runs.spec(runs.model(server, model=name, api_key_env="OPENAI_API_KEY"))
    refused = cli("run", runs.as_file(theirs, tmp_path), code=2)
    assert "would send OPENAI_API_KEY to 127.0.0.1" in refused.stderr
    assert server.calls == []
