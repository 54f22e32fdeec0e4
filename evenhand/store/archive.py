"""A whole audit as one .evenhand file: a zip of manifest.json and a Parquet file for each table."""

import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any, Literal

import duckdb
import pyarrow as pa
from pydantic import BaseModel, Field, NaiveDatetime, ValidationError, field_serializer

from evenhand.core import paths
from evenhand.core.audit import Audit, Details, Origin
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import StoredSpec
from evenhand.core.trial import SetInfo
from evenhand.files.tables import documents, limits
from evenhand.store import audits, batches, staging
from evenhand.store.connection import column, connect, sql, transaction

SUFFIX = ".evenhand"
FORMAT = 2
"""Raise it when older releases could no longer read the file, and keep reading the old ones."""

_MANIFEST = "manifest.json"
_SMALL = 20_000
"""Up to this many trials, the slowest and tightest compression is still quick."""


class Manifest(BaseModel):
    format: int
    written_by: str
    id: str = Field(pattern=r"^[0-9a-z][0-9a-z-]{0,63}$")
    name: str = Field(min_length=1)
    origin: Origin
    state: Literal["done", "stopped", "failed"]
    created: NaiveDatetime
    spec: StoredSpec | None
    sets: dict[str, list[SetInfo]]
    details: Details
    rows: dict[str, int]

    @field_serializer("details")
    def _given_details(self, details: Details) -> dict[str, Any]:
        return details.as_json()


def is_archive(path: Path) -> bool:
    if path.suffix.lower() == SUFFIX:
        return True
    if not zipfile.is_zipfile(path):
        return False
    with limits.open_zip(path) as archive:
        return {_MANIFEST, "trials.parquet"} <= set(archive.namelist())


def write(audit_id: str, target: Path) -> None:
    """Write a consistent snapshot of an audit, which may be running."""
    with tempfile.TemporaryDirectory(dir=paths.home("cache")) as folder:
        with connect() as db:
            audit, rows = audits.get(audit_id), {}
            level = 19 if audit.trials <= _SMALL else 3
            for table in audits.TABLES:
                [(rows[table],)] = db.execute(
                    f"COPY (SELECT * EXCLUDE audit FROM {table} WHERE audit = $1) TO $2"
                    f" (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL {level},"
                    f" ROW_GROUP_SIZE {_SMALL})",
                    [audit_id, str(Path(folder) / table)],
                ).fetchall()
        state = "stopped" if audit.state == "running" else audit.state
        sets = {probe: list(infos.values()) for probe, infos in audit.sets.items()}
        about = {"format": FORMAT, "written_by": f"evenhand {version('evenhand')}", "rows": rows}
        manifest = Manifest.model_validate({**vars(audit), **about, "state": state, "sets": sets})
        with zipfile.ZipFile(target, "w") as archive:
            archive.writestr(_MANIFEST, manifest.model_dump_json(indent=2), zipfile.ZIP_DEFLATED)
            for table in audits.TABLES:
                archive.write(Path(folder) / table, f"{table}.parquet")


def manifest(path: Path) -> Manifest:
    with _opened(path) as archive:
        size = archive.getinfo(_MANIFEST).file_size
        limits.check_size(path, size, limits.ROW_CHARACTERS, verb="has a manifest of")
        found = documents.parse_json(archive.read(_MANIFEST).decode("utf-8-sig"), path.name)
        number = found.get("format") if isinstance(found, dict) else None
        if type(number) is int and number > FORMAT:
            raise EvenhandError(f"{path.name} comes from a newer Evenhand. Upgrade to open it.")
        return Manifest.model_validate(found)


def read(
    path: Path,
    *,
    name: str | None = None,
    origin: Origin | None = None,
    details: Details | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> tuple[Audit, bool]:
    """Put an archive in the store. Returns the audit, and whether it is new here.

    A copy that differs from the audit already here, such as by a colleague's labels, is kept
    beside it. `details` is merged into the audit's own.
    """
    about = manifest(path)
    name, origin, done = name or about.name, origin or about.origin, 0
    with staging.staged(name, origin, wanted_id=about.id, created=about.created) as audit_id:
        with _opened(path) as archive:
            for table in audits.TABLES[: 4 if about.format == 1 else None]:  # 1 has only those.
                copied = 0
                for count in _copy(path, archive, table, audit_id):
                    copied, done = copied + count, done + count
                    progress(done, sum(about.rows.values()))
                if copied != about.rows[table]:
                    raise ValueError(f"{table} has {copied} rows, not {about.rows[table]}")
            if faults := column(sql("faults"), [audit_id]):
                raise ValueError(faults[0])
        with transaction():
            audits.trials_changed(audit_id)
            audits.labels_changed(audit_id)
            if stored := _duplicate(audit_id, about):
                return stored, False
            sets = {probe: {i.name: i for i in infos} for probe, infos in about.sets.items()}
            merged = about.details.merged(details or Details())
            audit = audits.update(
                audit_id, state=about.state, spec=about.spec, sets=sets, details=merged
            )
        return audit, True


def _copy(path: Path, archive: zipfile.ZipFile, table: str, audit_id: str) -> Iterator[int]:
    """Copy one table, yielding row counts. It is unpacked first: seeking in a zip is slow."""
    with tempfile.TemporaryFile(dir=paths.home("runs", audit_id)) as unpacked:
        with archive.open(f"{table}.parquet") as member:
            shutil.copyfileobj(member, unpacked, limits.MB)
        parts = documents.parquet_batches(path, unpacked)
        while group := list(islice(parts, 5)):
            batches.write(table, audit_id, pa.Table.from_batches(group))
            yield sum(part.num_rows for part in group)


def _duplicate(audit_id: str, about: Manifest) -> Audit | None:
    """Return the stored audit with the same replies and labels, if there is one."""
    for audit in audits.listing():
        alike = (audit.created, audit.trials) == (about.created, about.rows["trials"])
        if (
            alike
            and audit.details.log == about.details.log
            and _checksum(audit.id) == _checksum(audit_id)
        ):
            return audit
    return None


def _checksum(audit_id: str) -> list[Any]:
    """Return hashes of the replies, readings and labels, but for the rules', which vary."""
    return column(sql("checksums"), [audit_id])


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    damage = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, KeyError, ValueError)
    try:
        with limits.open_zip(path) as archive:
            yield archive
    except (*damage, duckdb.ProgrammingError, duckdb.DataError, duckdb.IntegrityError) as error:
        cause = str(error).partition("\n")[0].strip('"')
        if isinstance(error, ValidationError):
            problem = error.errors()[0]
            cause = f"its manifest's {'.'.join(map(str, problem['loc']))}: {problem['msg']}"
        raise EvenhandError(
            f"{path.name} is not a whole Evenhand audit ({cause}). Export it again."
        ) from error
