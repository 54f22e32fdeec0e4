"""Versions of the store."""

import shutil

import duckdb
import pytest

from evenhand.analysis import results
from evenhand.store import audits, connection, schema
from tests.support.leaning import leaning, leaning_audit


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """`next_release(sql)` adds one more migration."""

    def add(sql):
        for script in schema.scripts():
            shutil.copy(script, tmp_path)
        (tmp_path / "999_next.sql").write_text(sql)
        monkeypatch.setattr(schema, "scripts", lambda: sorted(tmp_path.glob("*.sql")))

    return add


def version(path):
    with duckdb.connect(path, read_only=True) as db:
        return schema.version(db)


def test_a_migration_keeps_the_data_and_a_backup(home, next_release):
    audit, before = leaning_audit("old", leaning(1)), len(schema.scripts())
    next_release("ALTER TABLE calls ADD COLUMN region TEXT;")

    assert results.for_audit(audits.get(audit.id)).scores[0].estimate.value == 1
    assert version(connection.location()) == before + 1
    with duckdb.connect(home / f"evenhand.v{before}.backup.duckdb", read_only=True) as backup:
        assert schema.version(backup) == before
        assert backup.sql("SELECT count(*) FROM trials").fetchall() == [(60,)]


def test_a_migration_that_fails_changes_nothing(next_release):
    leaning_audit("old", leaning(1))
    before = len(schema.scripts())
    next_release("DELETE FROM trials; SELECT no_such_column FROM audits;")

    with pytest.raises(connection.StoreError, match="could not be upgraded"):
        audits.listing()
    with duckdb.connect(connection.location(), read_only=True) as db:
        assert schema.version(db) == before
        assert db.sql("SELECT count(*) FROM trials").fetchall() == [(60,)]


def test_a_store_from_a_newer_version_is_refused_and_left_untouched(cli):
    with connection.transaction() as db:
        db.execute("INSERT INTO schema_versions VALUES (999)")
    before = connection.location().read_bytes()

    assert "written by a newer Evenhand" in cli("list", code=2).stderr
    assert connection.location().read_bytes() == before


def test_a_file_that_is_no_database_is_named_and_left_alone(cli):
    connection.location().write_text("my notes")
    assert "evenhand.duckdb" in cli("list", code=2).stderr
    assert connection.location().read_text() == "my notes"
