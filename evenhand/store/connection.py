"""Open the database. DuckDB admits one process at a time, so connections are short."""

from __future__ import annotations

import os
import re
import shutil
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb
from filelock import FileLock

from evenhand.core import paths
from evenhand.core.errors import EvenhandError
from evenhand.store import schema

if TYPE_CHECKING:
    import pyarrow as pa

Connection = duckdb.DuckDBPyConnection
Parameters = Sequence[Any] | Mapping[str, Any]

QUERIES = Path(__file__).parent / "queries"

PATIENCE = 3.0
"""Seconds to wait for a program, such as a notebook, that holds the file without our lock."""

ROW_GROUP = 8192
"""DuckDB reads and rewrites long texts a row group at a time, and its own are 15 times as large."""


class StoreError(EvenhandError):
    """The database could not be opened or written. Trying again later may work."""


class _Held(threading.local):
    db: Connection | None = None
    writing = False


_held = _Held()


def location() -> Path:
    return paths.home() / "evenhand.duckdb"


@contextmanager
def connect() -> Iterator[Connection]:
    """Hold the store for one short operation. Calls nested in one thread share a connection."""
    if _held.db is not None:
        yield _held.db
        return
    path = location()
    try:
        with FileLock(f"{path}.lock").acquire(poll_interval=0.005), _up_to_date(path) as db:
            _held.db = db
            yield db
    except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
        raise StoreError(f"Could not use the database {path}: {error}") from error
    finally:
        _held.db = None


@contextmanager
def transaction() -> Iterator[Connection]:
    """Hold the store, and commit all that is written inside the block or none of it."""
    with connect() as db:
        if _held.writing:
            yield db
            return
        db.begin()
        _held.writing = True
        try:
            yield db
        except BaseException:
            with suppress(duckdb.Error):
                db.rollback()
            raise
        else:
            db.commit()
        finally:
            _held.writing = False


@contextmanager
def read_only() -> Iterator[Connection]:
    """Hold the store for SQL that is not ours, which can change nothing and read no other file."""
    with connect():  # Creates or upgrades it.
        path = location()
    with FileLock(f"{path}.lock").acquire(poll_interval=0.005), _start_engine(path) as db:
        _attach(db, path, "READ_ONLY")
        db.execute("USE evenhand")
        for setting in ("python_enable_replacements", "enable_external_access"):
            db.execute(f"SET {setting} = false")
        db.execute("SET lock_configuration = true")
        yield db


@cache
def sql(name: str) -> str:
    """Return a statement that is long enough to have its own file."""
    return (QUERIES / f"{name}.sql").read_text("utf-8")


def fetch(query: str, parameters: Parameters, **tables: pa.Table) -> list[tuple[Any, ...]]:
    """Return a query's rows. It may read `tables` by their names."""
    with _with_tables(tables) as db:
        return db.execute(query, parameters).fetchall()


def column(query: str, parameters: Parameters, **tables: pa.Table) -> list[Any]:
    """Return the values of a query of one column."""
    return [value for (value,) in fetch(query, parameters, **tables)]


def arrow(query: str, parameters: Parameters, **tables: pa.Table) -> pa.Table:
    """Return a query's rows as an Arrow table, for results that may be large."""
    with _with_tables(tables) as db:
        return db.sql(query, params=parameters).to_arrow_table()


def execute(statement: str, parameters: Parameters, **tables: pa.Table) -> None:
    """Change the store, as part of the open transaction if there is one."""
    with transaction():
        fetch(statement, parameters, **tables)


def is_held(message: str, path: Path) -> bool:
    """Return whether DuckDB's error, on Unix or Windows, says that another process has the file."""
    said = message.replace(str(path), "")
    return bool(re.search(r"\block\b|being used by another process|is already open in", said))


@contextmanager
def _with_tables(tables: Mapping[str, pa.Table]) -> Iterator[Connection]:
    with connect() as db:
        for name, table in tables.items():
            db.register(name, table)
        yield db
        for name in tables:
            db.unregister(name)


@contextmanager
def _up_to_date(path: Path) -> Iterator[Connection]:
    with _attached(path) as db:
        found, wanted = schema.version(db), len(schema.scripts())
        if found == wanted:
            yield db
            return
    if found > wanted:
        raise EvenhandError(
            f"{path} was written by a newer Evenhand (store version {found}; this one reads up to "
            f"{wanted}). It has not been changed. Upgrade Evenhand, or set EVENHAND_HOME to "
            "another folder."
        )
    if found:
        shutil.copy2(path, path.with_name(f"evenhand.v{found}.backup.duckdb"))
    with _attached(path) as db:
        try:
            schema.migrate(db)
        except duckdb.Error as error:
            raise StoreError(f"{path} could not be upgraded, and is as it was: {error}") from error
        yield db


@contextmanager
def _attached(path: Path) -> Iterator[Connection]:
    """Attach the file to a cached engine, which would take ten times as long to start."""
    engine, detached = _engine(path), False
    try:
        _attach(engine, path, f"ROW_GROUP_SIZE {ROW_GROUP}")
        with engine.cursor() as db:
            yield db.execute("USE evenhand")
        with suppress(duckdb.Error):  # What was committed is in DuckDB's log, even on a full disk.
            engine.execute("DETACH evenhand")
            detached = True
    finally:
        if not detached:
            _engine.cache_clear()
            engine.close()


def _start_engine(path: Path) -> Connection:
    limits = {"memory_limit": "768MB", "temp_directory": f"{path}.{os.getpid()}.tmp"}
    return duckdb.connect(config={"autoinstall_known_extensions": False, **limits})


_engine = lru_cache(maxsize=1)(_start_engine)
if hasattr(os, "register_at_fork"):  # An engine's threads do not survive a fork.
    os.register_at_fork(before=_engine.cache_clear)


def _attach(engine: Connection, path: Path, options: str) -> None:
    deadline, quoted = time.monotonic() + PATIENCE, str(path).replace("'", "''")
    while True:
        try:
            engine.execute(f"ATTACH '{quoted}' AS evenhand ({options})")
            return
        except (duckdb.IOException, duckdb.ResourceInUseException) as error:
            if isinstance(error, duckdb.IOException) and not is_held(str(error), path):
                raise
            if time.monotonic() > deadline:
                raise StoreError(
                    f"Another program, such as a notebook, has {path} open. Close its connection "
                    "and try again. A run in progress keeps its replies until then."
                ) from error
            time.sleep(0.1)
