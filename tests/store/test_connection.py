"""Holding the database file, and letting go of it."""

import os
import subprocess
import sys

import duckdb
import pytest

from evenhand.store import audits, connection, labels


def another_process_can_write():
    script = "import duckdb, sys; duckdb.connect(sys.argv[1]).execute('CHECKPOINT')"
    return subprocess.run([sys.executable, "-c", script, connection.location()]).returncode == 0


@pytest.mark.parametrize("fault", [KeyboardInterrupt, ValueError])
def test_the_file_is_free_after_an_operation_however_it_ends(fault):
    audits.create("kept", "loaded")
    assert another_process_can_write()
    with pytest.raises(fault), connection.transaction():
        audits.create("lost", "loaded")
        raise fault
    assert another_process_can_write()
    assert [audit.name for audit in audits.listing()] == ["kept"]


def test_a_home_may_have_any_name(tmp_path, monkeypatch):
    monkeypatch.setenv("EVENHAND_HOME", str(tmp_path / "O'Neil; données"))
    audits.create("a", "loaded")
    assert [audit.name for audit in audits.listing()] == ["a"]
    assert (tmp_path / "O'Neil; données" / "evenhand.duckdb").is_file()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_forked_process_can_use_the_store():
    script = (
        "import os; from evenhand.store import audits; audits.create('parent', 'loaded')\n"
        "if not os.fork(): audits.create('child', 'loaded'); os._exit(0)\n"
        "os.wait(); audits.create('after', 'loaded')"
    )
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)
    assert {audit.name for audit in audits.listing()} == {"parent", "child", "after"}


def test_a_store_with_duckdbs_own_large_row_groups_is_read_and_written_whole():
    """A notebook writes such groups, and a released store may hold them."""
    audit, count = audits.create("a", "loaded"), 3 * connection.ROW_GROUP
    with duckdb.connect(connection.location()) as db:
        db.execute(
            "INSERT INTO labels SELECT ?, n::TEXT, 'rules', 'behaviours', '1', MAP {'x': n}, NULL"
            " FROM range(?) AS numbers(n)",
            [audit.id, count],
        )
    changed = range(count - 10_000, count + 10_000)
    labels.write(audit.id, [labels.Labels(str(n), "rules", "2", {"x": -1}) for n in changed])

    with duckdb.connect(connection.location(), read_only=True) as db:
        found = db.sql("SELECT trial::INT, marks['x'] FROM labels ORDER BY rowid").fetchall()
    assert found == [(n, -1 if n in changed else n) for n in range(count + 10_000)]


def test_a_worker_cannot_finish_between_a_look_at_its_state_and_at_its_lock(monkeypatch):
    audit, held = audits.create("a", "run", state="running"), []
    monkeypatch.setattr(audits, "is_live", lambda _: held.append(not another_process_can_write()))
    audits.get(audit.id)
    assert held == [True]
