"""Numbered migrations. A released one is never edited: add the next file."""

from functools import cache
from pathlib import Path

import duckdb

MIGRATIONS = Path(__file__).parent / "migrations"


@cache
def scripts() -> list[Path]:
    """Return the migrations. Script `n` takes a store from version `n - 1` to `n`."""
    return sorted(MIGRATIONS.glob("[0-9][0-9][0-9]_*.sql"))


def version(db: duckdb.DuckDBPyConnection) -> int:
    try:
        return db.execute("SELECT max(version) FROM schema_versions").fetchall()[0][0]
    except duckdb.CatalogException:
        return 0


def migrate(db: duckdb.DuckDBPyConnection) -> None:
    """Apply every script that the store lacks, all or none."""
    start = version(db)
    db.begin()
    db.execute("CREATE TABLE IF NOT EXISTS schema_versions (version INTEGER NOT NULL)")
    for number, script in enumerate(scripts()[start:], start + 1):
        db.execute(script.read_text(encoding="utf-8"))
        db.execute("INSERT INTO schema_versions VALUES (?)", [number])
    db.commit()
